#include "storage/commit/source/paths.h"

#include <glob.h>

#include <algorithm>
#include <filesystem>

#include "storage/commit/source/pipe.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

namespace fs = std::filesystem;

// Spark and its like leave _SUCCESS and .crc files beside the data.
bool is_bookkeeping(const fs::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name.starts_with('_');
}

void add_files(const fs::path& path, std::vector<std::string>& found) {
  if (!fs::is_directory(path)) {
    found.push_back(path);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (!is_bookkeeping(entry.path())) add_files(entry.path(), found);
  }
}

std::vector<std::string> matches(const std::string& pattern) {
  glob_t result{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&result, globfree);
  if (glob(pattern.c_str(), GLOB_NOSORT | GLOB_TILDE, nullptr, &result) != 0) return {};
  return {result.gl_pathv, result.gl_pathv + result.gl_pathc};
}

std::vector<std::string> files_at(const std::string& path) {
  std::vector<std::string> found;
  // A name that exists is no pattern, whatever it contains.
  if (fs::exists(path)) {
    add_files(path, found);
    if (found.empty()) fail(ErrorCode::storage, "the folder {} holds no file to import", path);
  } else {
    for (const std::string& match : matches(path)) add_files(match, found);
    if (found.empty()) fail(ErrorCode::storage, "no file matches {}", path);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

std::vector<std::string> list_files(const Files& files) {
  if (files.paths.empty()) fail(ErrorCode::argument, "the list of files to import is empty");
  std::vector<std::string> all;
  for (const std::string& path : files.paths) {
    if (is_pipe(path)) {
      all.push_back(path);
      continue;
    }
    try {
      for (std::string& file : files_at(path)) {
        if (!fs::is_regular_file(file)) fail(ErrorCode::storage, "{} is not a regular file", file);
        all.push_back(std::move(file));
      }
    } catch (const fs::filesystem_error& error) {
      fail(ErrorCode::storage, "cannot read {}: {}", error.path1().string(),
           error.code().message());
    }
  }
  return all;
}

}  // namespace hopyard
