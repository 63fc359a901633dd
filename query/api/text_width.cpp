// std::format measures by grapheme cluster, and fmt by code point.
#include "query/api/text_width.h"

#include <algorithm>
#include <format>

namespace hopyard {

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
