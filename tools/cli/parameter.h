// Values from the text of flags and shell commands.
#pragma once

#include <hopyard/column.h>

#include <charconv>
#include <optional>
#include <string_view>

namespace hopyard::cli {

template <class T>
std::optional<T> parse_number(std::string_view text) {
  T number{};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(std::to_address(text.begin()), end, number);
  return parsed.ptr == end && parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
}

/// The value that the text is in JSON, or else the text itself. Throws std::invalid_argument for
/// JSON that no parameter can hold.
Value parse_parameter(std::string_view text);

}  // namespace hopyard::cli
