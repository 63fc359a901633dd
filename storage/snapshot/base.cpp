#include "storage/snapshot/base.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "storage/model/fail.h"
#include "storage/snapshot/array_file.h"
#include "storage/store/records.h"

namespace hopyard {
namespace {

// The greatest N of the names that are N followed by `suffix`; 0 if there is none.
std::uint64_t greatest(const std::vector<std::string>& names, std::string_view suffix) {
  std::uint64_t found = 0;
  for (const std::string& name : names) {
    std::uint64_t number = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), number).ptr == suffix) {
      found = std::max(found, number);
    }
  }
  return found;
}

std::optional<Manifest> read_manifest(const File& file) {
  const std::optional<Bytes> record = map_array(file);
  if (!record) return std::nullopt;
  return decode_manifest(*record);
}

}  // namespace

std::string Base::manifest_path(std::uint64_t number) const {
  return fmt::format("{}/{}.manifest", folder_, number);
}

std::string Base::pending_path(std::uint64_t number) const {
  return fmt::format("{}/{}.pending", folder_, number);
}

Base::Latest Base::latest(const SharedGeneration& known) const {
  // A listing may miss a manifest that is being renamed, and a listed one may be retired before it
  // is locked. Each means that a newer one has come, so only the same failure twice is final.
  for (std::uint64_t failed = UINT64_MAX;;) {
    const std::vector<std::string> names = list_folder(folder_);
    const std::uint64_t number = greatest(names, ".manifest");
    const bool pending = greatest(names, ".pending") > number;
    if (known && known->file && known->number == number && !known->file->status().unlinked) {
      return {known, pending};
    }
    SharedGeneration generation = open(number, known.get());
    if (generation || std::exchange(failed, number) == number) return {generation, pending};
  }
}

SharedGeneration Base::open(std::uint64_t number, const Generation* known) const {
  const auto generation =
      std::make_shared<Generation>(folder_, number, File::open(manifest_path(number)));
  if (!generation->file) return nullptr;
  generation->file->lock_shared();
  std::optional<Manifest> manifest = read_manifest(*generation->file);
  if (!manifest || generation->file->status().unlinked) return nullptr;
  generation->manifest = *std::move(manifest);
  generation->limit = limit_;
  generation->share_tables(known);
  generation->map_tables();
  return generation;
}

std::shared_ptr<Generation> Base::prepare(const Catalog& catalog, Change& change,
                                          const Generation* previous) const {
  make_folder(folder_);
  const std::uint64_t last = std::max(greatest(list_folder(folder_), ".manifest"),
                                      previous != nullptr && previous->file ? previous->number : 0);
  auto generation =
      std::make_shared<Generation>(folder_, last + 1, std::nullopt, Manifest{catalog});
  generation->limit = limit_;
  generation->share_tables(previous);
  generation->write_tables(change);
  for (const auto& edges : generation->graph.edges) edges->rows(false);
  return generation;
}

void Base::stage(Generation& generation, TailWriter& tail) const {
  tail.show();
  tail.settle();
  const std::string path = pending_path(generation.number);
  write_array(path, encode_manifest(generation.manifest));
  sync_folder(folder_);
  generation.file = File::open(path);
  if (!generation.file) fail(ErrorCode::storage, "{} has been removed", path);
  generation.file->lock_shared();
}

void Base::publish(std::uint64_t number) const {
  rename_file(pending_path(number), manifest_path(number));
  sync_folder(folder_);
}

void Base::publish_staged(const Catalog& catalog) const {
  const std::uint64_t staged = greatest(list_folder(folder_), ".pending");
  const std::optional<File> file = File::open(pending_path(staged));
  const std::optional<Manifest> manifest = file ? read_manifest(*file) : std::nullopt;
  if (manifest && manifest->catalog.age() == catalog.age()) publish(staged);
}

bool Base::retire() const noexcept try {
  const std::vector<std::string> names = list_folder(folder_);
  const std::string newest = fmt::format("{}.manifest", greatest(names, ".manifest"));
  std::set<std::string> used;
  std::size_t generations = 0;
  for (const std::string& name : names) {
    if (!name.ends_with(".manifest")) continue;
    const std::string path = folder_ + "/" + name;
    if (std::optional<File> file = File::open(path); file && name != newest) {
      if (const auto lock = ExclusiveLock::try_take(*std::move(file))) discard(path);
    }
    if (const std::optional<File> file = File::open(path)) {
      ++generations;
      used.insert({name, name.substr(0, name.find('.')) + ".tail"});
      if (const std::optional<Manifest> manifest = read_manifest(*file)) {
        used.insert(manifest->folders.begin(), manifest->folders.end());
      }
    }
  }
  for (const std::string& name : names) {
    if (!used.contains(name)) discard(folder_ + "/" + name);
  }
  return generations > 1;
} catch (const std::exception&) {
  return true;  // What is left only wastes space, until the next commit or open tries again.
}

}  // namespace hopyard
