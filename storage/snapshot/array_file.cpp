#include "storage/snapshot/array_file.h"

#include <hopyard/error.h>
#include <xxhash.h>

#include <array>
#include <ctime>
#include <random>

namespace hopyard {
namespace {

// Writes of whole, aligned huge pages let the page cache hold the file in huge pages.
constexpr std::size_t write_size = std::size_t{2} << 20;
constexpr std::uint64_t least_synced_late = std::uint64_t{8} << 20;
constexpr std::array<char, 8> magic = {'H', 'Y', 'A', 'R', 'R', 'A', 'Y', '1'};

struct Trailer {
  std::uint64_t size;
  std::uint64_t checksum;
  std::int64_t modified;
  std::array<char, 8> magic;
};

thread_local int late_sync_scopes = 0;

// An unsynced file's time is a second before its trailer's, with these nanoseconds. After a loss of
// power no process has them.
std::int64_t own_nanoseconds() {
  static const std::int64_t own = 1 + std::random_device()() % 999'999'999;
  return own;
}

bool is_own_unsynced(const File::Status& status, const Trailer& trailer) {
  return status.modified_seconds == trailer.modified - 1 &&
         status.modified_nanoseconds == own_nanoseconds();
}

std::optional<Trailer> trailer_of(const File& file, const File::Status& status) {
  if (status.size < sizeof(Trailer)) return std::nullopt;
  Trailer trailer{};
  file.read(status.size - sizeof trailer, std::as_writable_bytes(std::span(&trailer, 1)));
  if (trailer.magic != magic || trailer.size != status.size - sizeof trailer) return std::nullopt;
  return trailer;
}

std::string partial_path(const std::string& path) { return path + ".partial"; }

// So that a copied database is checked only once. The time must not reach the disk before the data.
void trust(const File& file, const Trailer& trailer) try {
  file.sync();
  file.set_modified(trailer.modified);
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is checked again next time
}

std::optional<Bytes> map_checked(const File& file, bool trusts_time) {
  const File::Status status = file.status();
  const std::optional<Trailer> found = trailer_of(file, status);
  if (!found) return std::nullopt;
  const Trailer& trailer = *found;
  Bytes bytes = trailer.size == 0 ? Bytes() : file.map().slice(0, trailer.size);
  const bool has_own_time =
      status.modified_seconds == trailer.modified && status.modified_nanoseconds == 0;
  const bool is_trusted = has_own_time || is_own_unsynced(status, trailer);
  if (is_trusted && trusts_time) return bytes;
  if (XXH3_64bits(bytes.data(), bytes.size()) != trailer.checksum) {
    if (is_trusted) file.set_modified(trailer.modified + 1);
    return std::nullopt;
  }
  if (!has_own_time) trust(file, trailer);
  return bytes;
}

}  // namespace

LateSyncs::LateSyncs() { ++late_sync_scopes; }

LateSyncs::~LateSyncs() { --late_sync_scopes; }

void LateSyncs::catch_up(const std::string& folder) {
  const std::string prefix = folder + "/";
  for (const std::string& name : list_folder(folder)) {
    const std::optional<File> file = File::open(prefix + name);
    if (!file) continue;
    const File::Status status = file->status();
    if (status.modified_nanoseconds != own_nanoseconds()) continue;
    const std::optional<Trailer> trailer = trailer_of(*file, status);
    if (trailer && is_own_unsynced(status, *trailer)) trust(*file, *trailer);
  }
}

ArrayWriter::ArrayWriter(std::string path)
    : path_(std::move(path)),
      file_(File::create(partial_path(path_))),
      may_sync_late_(late_sync_scopes != 0),
      checksum_(XXH3_createState(), XXH3_freeState) {
  if (XXH3_64bits_reset(checksum_.get()) != XXH_OK) throw std::bad_alloc();
}

ArrayWriter::~ArrayWriter() {
  if (file_) discard(partial_path(path_));
}

void ArrayWriter::append_bytes(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto piece = bytes.first(std::min(bytes.size(), write_size - pending_.size()));
    bytes = bytes.subspan(piece.size());
    if (piece.size() == write_size) {
      write(piece);
      continue;
    }
    pending_.append(piece);
    if (pending_.size() == write_size) {
      write(pending_);
      pending_.resize(0);
    }
  }
}

void ArrayWriter::write(std::span<const std::byte> bytes) {
  XXH3_64bits_update(checksum_.get(), bytes.data(), bytes.size());
  may_sync_late_ ? file_->write_at(size_, bytes) : file_->write(bytes);
  size_ += bytes.size();
}

void ArrayWriter::finish() {
  write(pending_);
  // In the past, so that even a clock of whole seconds gives a later write another time.
  const Trailer trailer{size_, XXH3_64bits_digest(checksum_.get()), std::time(nullptr) - 4, magic};
  file_->write_at(size_, std::as_bytes(std::span(&trailer, 1)));
  if (may_sync_late_ && size_ >= least_synced_late) {
    file_->set_modified(trailer.modified - 1, own_nanoseconds());
  } else {
    file_->set_modified(trailer.modified);
    file_->sync();
  }
  rename_file(partial_path(path_), path_);
  file_.reset();
}

void write_array(const std::string& path, std::span<const std::byte> bytes) {
  ArrayWriter writer(path);
  writer.append(bytes);
  writer.finish();
}

std::optional<Bytes> map_array(const File& file) { return map_checked(file, true); }

bool verify_array(const File& file) { return map_checked(file, false).has_value(); }

std::optional<Bytes> map_array(const std::string& path) {
  const std::optional<File> file = File::open(path);
  return file ? map_array(*file) : std::nullopt;
}

}  // namespace hopyard
