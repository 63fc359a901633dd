#include "tools/cli/choices.h"

#include <fmt/format.h>

#include <algorithm>

namespace hopyard::cli {
namespace {

constexpr std::size_t most_listed = 120;
constexpr std::size_t widest_list = 120;

}  // namespace

std::string_view common_start(std::span<const std::string> words) {
  const std::string& first = words[0];
  std::size_t size = first.size();
  for (const std::string& word : words) {
    size = std::min<std::size_t>(size, std::ranges::mismatch(first, word).in1 - first.begin());
  }
  while (size > 0 && !starts_character(first[size])) --size;
  return {first.data(), size};
}

std::string list_choices(std::span<const std::string> words, std::size_t width) {
  const std::span listed = words.first(std::min(words.size(), most_listed));
  // No word is wider than its bytes are many.
  const std::size_t column = std::ranges::max(listed, {}, &std::string::size).size() + 2;
  const std::size_t columns = std::max(std::min(width, widest_list) / column, 1UZ);
  const std::size_t rows = (listed.size() + columns - 1) / columns;
  std::string text;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = row; i < listed.size(); i += rows) {
      text += fmt::format("{:{}}", listed[i], i + rows < listed.size() ? column : 0);
    }
    text += '\n';
  }
  if (listed.size() == words.size()) return text;
  return fmt::format("{}and {} more\n", text, words.size() - listed.size());
}

}  // namespace hopyard::cli
