#include "storage/snapshot/folder.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <random>

#include "storage/model/fail.h"
#include "storage/snapshot/recovery.h"

namespace hopyard {
namespace {

constexpr std::string_view marker_start = "hopyard format ";
constexpr const char* marker_name = "/FORMAT";
// Written first and renamed last, so that a creation that was cut short can be told from a folder
// that holds someone's files.
constexpr const char* new_marker_name = "/FORMAT.new";
constexpr const char* store_name = "/store";
constexpr const char* base_name = "/base";

File must_open(const std::string& path) {
  std::optional<File> file = File::open(path);
  if (!file) fail(ErrorCode::storage, "{} has been removed", path);
  return *std::move(file);
}

void require_format(const std::string& path) {
  const std::optional<File> marker = File::open(path + marker_name);
  if (!marker && !File::open(path)) fail(ErrorCode::storage, "there is no database at {}", path);
  std::string text(marker ? std::min<std::size_t>(marker->status().size, 64) : 0, '\0');
  if (marker) marker->read(0, std::as_writable_bytes(std::span(text)));
  int version = 0;
  if (text.starts_with(marker_start)) {
    std::from_chars(text.data() + marker_start.size(), text.data() + text.size(), version);
  }
  if (version < 1) fail(ErrorCode::storage, "{} is not a Hopyard database", path);
  if (version > format_version) {
    fail(ErrorCode::storage, "{} has format {}, and this Hopyard reads up to {}; upgrade Hopyard",
         path, version, format_version);
  }
}

std::string absolute(const std::string& path) {
  if (path.empty() || path.contains('\0')) {
    fail(ErrorCode::argument, "{} is not a path", in_quotes(path));
  }
  std::error_code error;
  std::string whole = std::filesystem::absolute(path, error);
  if (error) fail(ErrorCode::storage, "cannot find {}: {}", path, error.message());
  while (whole.size() > 1 && whole.ends_with('/')) whole.pop_back();
  return whole;
}

void fill_folder(const std::string& path, FunctionRef<Catalog(Change&)> fill) {
  make_folder(path + store_name);
  Store store(path + store_name, Store::Mode::create);
  {
    Change change(store);
    Catalog catalog = fill(change);
    std::random_device random;
    catalog.identity = std::uint64_t{random()} << 32 | random();
    change.commit(catalog);
  }
  recover(Base(path + base_name), store);
  File marker = File::create(path + new_marker_name);
  const std::string text = std::string(marker_start) + std::to_string(format_version) + "\n";
  marker.write(std::as_bytes(std::span(text)));
  marker.sync();
  rename_file(path + new_marker_name, path + marker_name);
  sync_folder(path);
}

}  // namespace

Folder::Folder(const std::string& path, bool create, MemoryLimit limit)
    : path_(absolute(path)), limit_(limit) {
  if (create && !File::open(path_ + marker_name)) initialise();
  require_format(path_);
}

void Folder::initialise() const {
  make_folder(path_);
  if (std::error_code ignored; !std::filesystem::is_directory(path_, ignored)) return;
  const ExclusiveLock gate = enter();
  if (!list_folder(path_).empty() && !File::open(path_ + new_marker_name)) return;
  File::create(path_ + new_marker_name);
  sync_folder(path_);
  discard(store_path());
  discard(path_ + base_name);
  fill_folder(path_, [](Change&) { return Catalog(); });
}

void Folder::create(const std::string& path, FunctionRef<Catalog(Change&)> fill) {
  const std::string whole = absolute(path);
  make_folder(whole);
  const ExclusiveLock gate = ExclusiveLock::take(must_open(whole));
  if (!list_folder(whole).empty()) fail(ErrorCode::storage, "{} is not an empty folder", whole);
  try {
    fill_folder(whole, fill);
  } catch (...) {
    for (const char* name : {marker_name, new_marker_name, store_name, base_name})
      discard(whole + name);
    throw;
  }
}

std::string Folder::store_path() const { return path_ + store_name; }

Base Folder::base() const { return Base(path_ + base_name, limit_); }

ExclusiveLock Folder::enter() const { return ExclusiveLock::take(must_open(path_)); }

std::optional<ExclusiveLock> Folder::claim_store() const {
  return ExclusiveLock::try_take(must_open(path_ + marker_name));
}

}  // namespace hopyard
