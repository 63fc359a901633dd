#include "query/language/printable.h"

#include <fmt/format.h>

#include <algorithm>
#include <format>

namespace hopyard {

std::string printable(std::string_view text) {
  // fmt knows what is printable, but also adds quotes, and escapes quotes and backslashes.
  const std::string quoted = fmt::format("{:?}", text);
  std::string plain;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
    plain += quoted[i];
  }
  return plain;
}

// std::format measures by grapheme cluster, and fmt by code point.
std::size_t width_of(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text.size();
  // No character is wider than its bytes are many.
  return 2 * text.size() - std::formatted_size("{:{}}", text, text.size());
}

std::string shorten(std::string text, std::size_t width) {
  if (text.size() <= width || width_of(text) <= width) return text;
  return std::format("{:.{}}…", text, std::max(width, 1UZ) - 1);
}

}  // namespace hopyard
