#include "storage/model/fail.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace hopyard {
namespace {

constexpr std::size_t longest_shown = 60;
constexpr std::size_t most_listed = 12;

thread_local NameProbe* probe = nullptr;

// Edits from one name to the other, ignoring case, where swapping neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

void vfail(ErrorCode code, fmt::string_view format, fmt::format_args args) {
  throw Error(code, fmt::vformat(format, args));
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= longest_shown) return fmt::format("{:?}", text);
  std::size_t cut = longest_shown;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xC0) == 0x80) --cut;
  return fmt::format("{:?}...", text.substr(0, cut));
}

NameProbe::NameProbe(std::string_view name) : name_(name) { probe = this; }

NameProbe::~NameProbe() { probe = nullptr; }

bool NameProbe::is_on() { return probe != nullptr; }

void NameProbe::offer(std::string_view what, std::string_view name,
                      std::span<const std::string_view> known) {
  if (probe == nullptr || name != probe->name_) return;
  probe->offers.push_back({std::string(what), {known.begin(), known.end()}});
}

std::string no_such(std::string_view what, std::string_view name,
                    std::span<const std::string_view> known) {
  NameProbe::offer(what, name, known);
  std::string message = fmt::format("no {} {}", what, in_quotes(name));
  const std::string_view start = name.substr(0, longest_shown);
  const std::string_view* nearest = nullptr;
  std::size_t least = start.size() / 3 + 1;
  for (const std::string_view& candidate : known) {
    const std::size_t distance = edit_distance(start, candidate.substr(0, longest_shown));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  if (nearest != nullptr) return fmt::format("{}; did you mean {}?", message, in_quotes(*nearest));
  for (std::size_t i = 0; i < std::min(known.size(), most_listed); ++i) {
    message += (i == 0 ? "; choose from " : ", ") + in_quotes(known[i]);
  }
  return known.size() > most_listed ? message + ", ..." : message;
}

}  // namespace hopyard
