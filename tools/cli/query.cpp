#include <fmt/format.h>
#include <hopyard/error.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "tools/cli/commands.h"

namespace hopyard::cli {

std::string read_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      path == "-" ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* file = path == "-" ? stdin : opened.get();
  std::string text;
  std::array<char, 4096> block;
  while (file != nullptr && std::ferror(file) == 0) {
    if (std::feof(file) != 0) return text;
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
  }
  throw Error(ErrorCode::storage, fmt::format("cannot read {:?}: {}", path, std::strerror(errno)));
}

void run_query(const QueryCommand& command) {
  Connection connection(command.options);
  connection.run_script(
      [&] { connection.run(command.file ? read_file(*command.file) : command.text); });
}

}  // namespace hopyard::cli
