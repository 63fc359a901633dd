#include "tools/cli/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "tools/cli/parameter.h"

namespace hopyard::cli {
namespace {

using namespace std::string_view_literals;

constexpr std::array formats = {"table"sv, "csv"sv, "json"sv, "dot"sv};  // In the order of Format.
constexpr std::array off_or_on = {"off"sv, "on"sv};
constexpr std::array all = {"all"sv};
constexpr std::array off = {"off"sv};

std::size_t position(std::string_view word, std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  throw std::invalid_argument(fmt::format("choose from {}", fmt::join(words, ", ")));
}

// Absent for the word that means no limit.
template <class T>
std::optional<T> parse_limit(std::string_view text, std::string_view none) {
  const std::optional<T> number = parse_number<T>(text);
  if (text == none || (number > 0 && number <= 1'000'000'000)) return number;
  throw std::invalid_argument(fmt::format("expected {}, or a number above 0 and up to 10^9", none));
}

constexpr std::array<Setting, 4> settings = {{
    {"format", formats,
     [](Settings& own, std::string_view text) { own.format = Format(position(text, formats)); },
     [](const Settings& own) { return std::string(formats[std::to_underlying(own.format)]); }},
    {"rows", all,
     [](Settings& own, std::string_view text) {
       own.max_rows = parse_limit<std::size_t>(text, "all").value_or(SIZE_MAX);
     },
     [](const Settings& own) {
       return own.max_rows == SIZE_MAX ? "all" : fmt::to_string(own.max_rows);
     }},
    {"timeout", off,
     [](Settings& own, std::string_view text) {
       own.timeout = decltype(own.timeout)(parse_limit<double>(text, "off"));
     },
     [](const Settings& own) {
       return own.timeout ? fmt::to_string(own.timeout->count()) : "off";
     }},
    {"timing", off_or_on,
     [](Settings& own, std::string_view text) { own.timing = position(text, off_or_on) == 1; },
     [](const Settings& own) { return std::string(off_or_on[own.timing ? 1 : 0]); }},
}};

}  // namespace

std::span<const Setting> all_settings() { return settings; }

const Setting* find_setting(std::string_view name) {
  const auto found = std::ranges::find(settings, name, &Setting::name);
  return found == settings.end() ? nullptr : &*found;
}

}  // namespace hopyard::cli
