// A .npy file is a magic number, a version, the length of a header, that header as a Python
// dictionary, and then the items.
#include <arrow/buffer.h>

#include <array>
#include <cstring>
#include <regex>

#include "storage/files/check.h"
#include "storage/files/input.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = 1024;
// NumPy's names for the types of items, and Arrow's.
constexpr auto item_types =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"|b1", "b"},
                                                                  {"|i1", "c"},
                                                                  {"|u1", "C"},
                                                                  {"<i2", "s"},
                                                                  {"<u2", "S"},
                                                                  {"<i4", "i"},
                                                                  {"<u4", "I"},
                                                                  {"<i8", "l"},
                                                                  {"<u8", "L"},
                                                                  {"<f2", "e"},
                                                                  {"<f4", "f"},
                                                                  {"<f8", "g"}});

}  // namespace

NpyArray open_npy(const InputFile& file) {
  const auto refuse = [&](const std::string& reason) {
    throw Error(ErrorCode::data, "cannot read " + file.name + ": " + reason);
  };
  if (!magic_number(file).starts_with(magic)) refuse("it is no .npy file");
  const auto input = open_input(file, /*mapped=*/true);
  const auto buffer = check(input->Read(check(input->GetSize(), file.name)), file.name);
  const std::string_view bytes(*buffer);
  if (bytes.size() < 12) refuse("it is cut short");
  const std::size_t length_size = bytes[6] == 1 ? 2 : 4;
  std::size_t length = 0;
  std::memcpy(&length, &bytes[8], length_size);
  const std::size_t start = 8 + length_size + length;
  if (start > bytes.size()) refuse("it is cut short");

  const std::string header(bytes.substr(start - length, std::min(length, longest_header)));
  std::smatch found;
  const auto has = [&](const char* pattern) {
    return std::regex_search(header, found, std::regex(pattern));
  };
  has(R"('descr':\s*'([^']*)')");
  const auto* type =
      std::ranges::find(item_types, found.str(1), [](auto own) { return own.first; });
  if (type == item_types.end()) {
    refuse("its items are not little-endian integers, floats or booleans; convert it with astype");
  }
  NpyArray array{.arrow_format = std::string(type->second),
                 .item_size = static_cast<std::size_t>(type->first[2] - '0')};
  if (!has(R"('shape':\s*\((\d{1,18}),\s*(\d{0,18})\))")) {
    refuse("its array has neither one dimension nor two; reshape it");
  }
  array.rows = std::stoull(found.str(1));
  array.is_flat = found.length(2) == 0;
  if (!array.is_flat) array.columns = std::stoull(found.str(2));
  if (has(R"('fortran_order':\s*True)")) {
    array.column_step = array.rows;
  } else {
    array.row_step = array.columns;
  }
  const auto size = static_cast<unsigned __int128>(array.rows) * array.columns * array.item_size;
  if (size > bytes.size() - start) refuse("it is cut short");
  if (size < bytes.size() - start) refuse("more follows its array; save one array to a file");
  if (start % array.item_size != 0) refuse("its header is damaged");
  array.items = Bytes(std::as_bytes(std::span(bytes.substr(start))), buffer);
  return array;
}

}  // namespace hopyard
