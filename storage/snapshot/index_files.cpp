#include "storage/snapshot/index_files.h"

#include <hopyard/error.h>

#include <deque>

#include "storage/model/parallel.h"
#include "storage/snapshot/array_file.h"
#include "storage/snapshot/damage.h"

namespace hopyard {
namespace {

std::string part_path(const std::string& stem, std::size_t part) {
  return stem + "." + std::to_string(part);
}

std::optional<std::vector<Bytes>> map_parts(const std::string& folder, const std::string& stem,
                                            std::size_t count) {
  std::vector<Bytes> parts;
  while (parts.size() < count) {
    const std::optional<File> file = File::open(part_path(stem, parts.size()));
    std::optional<Bytes> part = file ? map_array(*file) : std::nullopt;
    if (file && !part) mark_damaged(folder);
    if (!part) return std::nullopt;
    parts.push_back(*std::move(part));
  }
  return parts;
}

}  // namespace

std::vector<Bytes> IndexFiles::load(const std::string& name, std::size_t count,
                                    BuildIndex build) const {
  const std::string stem = folder_ + "/" + name;
  try {
    if (auto kept = map_parts(folder_, stem, count)) return *std::move(kept);
    const ExclusiveLock lock = ExclusiveLock::take(File::create(stem + ".lock"));
    if (auto kept = map_parts(folder_, stem, count)) return *std::move(kept);
    std::deque<ArrayWriter> parts;
    while (parts.size() < count) parts.emplace_back(part_path(stem, parts.size()));
    build({[&](std::size_t part, std::span<const std::byte> bytes) { parts[part].append(bytes); },
           workspace_in(folder_, limit_)});
    parallel_for(count, 1, [&](std::size_t part, std::size_t) { parts[part].finish(); });
    if (auto kept = map_parts(folder_, stem, count)) return *std::move(kept);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::storage) throw;
  }
  return build_privately(count, build);
}

}  // namespace hopyard
