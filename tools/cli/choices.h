// What Tab makes of several words. There is at least one.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace hopyard::cli {

/// In whole characters.
std::string_view common_start(std::span<const std::string> words);
/// The first hundred or so, in columns that fit the width and are read downwards.
std::string list_choices(std::span<const std::string> words, std::size_t width);

inline bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace hopyard::cli
