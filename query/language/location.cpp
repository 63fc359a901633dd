#include "query/language/location.h"

#include <fmt/format.h>

#include <algorithm>

#include "query/language/printable.h"

namespace hopyard {
namespace {

constexpr std::size_t shown_each_side = 60;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::string shown(std::string_view part) {
  std::string spaced(part);
  std::ranges::replace(spaced, '\t', ' ');
  return printable(spaced);
}

}  // namespace

Error LocatedError::shown_in(std::string_view text) const {
  std::string_view before = text.substr(0, offset_);
  std::string_view after = text.substr(before.size());
  const auto line = std::ranges::count(before, '\n') + 1;
  before.remove_prefix(before.rfind('\n') + 1);  // npos + 1 is 0.
  after = after.substr(0, after.find_first_of("\r\n"));
  const auto column = std::ranges::count_if(before, starts_character) + 1;

  std::size_t first = before.size() - std::min(before.size(), shown_each_side);
  while (first < before.size() && !starts_character(before[first])) ++first;
  std::size_t last = std::min(after.size(), shown_each_side);
  while (last > 0 && last < after.size() && !starts_character(after[last])) --last;
  const std::string left = (first > 0 ? "..." : "") + shown(before.substr(first));
  const std::string right = shown(after.substr(0, last)) + (last < after.size() ? "..." : "");
  return {code(), fmt::format("{}\nat line {}, column {}:\n  {}{}\n  {:>{}}", what(), line, column,
                              left, right, '^', width_of(left) + 1)};
}

}  // namespace hopyard
