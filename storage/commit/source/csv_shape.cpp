#include "storage/commit/source/csv_shape.h"

#include <algorithm>

#include "storage/model/cast_number.h"

namespace hopyard {
namespace {

constexpr std::size_t most_columns_judged = 100;

bool is_typed(std::string_view cell, const CastOptions& cast) {
  Evidence evidence;
  evidence.add_text({&cell, 1}, cast);
  // Also 007 and digits past 64 bits, which no header has either.
  return evidence.type().kind != Kind::string ||
         (!cell.empty() && std::ranges::all_of(cell, is_digit));
}

// As in pandas' header 0,1,2, or in country,2019,2020.
bool counts_up(std::span<const std::string> cells) {
  std::int64_t first = 0;
  if (cells.size() < 3 || parse_integer(cells[1], {}, &first) != Verdict::ok) return false;
  const bool has_name = !std::ranges::all_of(cells[0], is_digit) || cells[0].empty();
  const bool is_usual = has_name ? first == 0 || (first > 1900 && first < 2100)
                                 : cells[0] == "0" && first == 1 && cells.size() > 3;
  return is_usual && std::ranges::all_of(cells.subspan(1), [&](auto& cell) {
           return cell == std::to_string(first++);
         });
}

}  // namespace

std::pair<std::size_t, std::size_t> merit_by_shape(const CsvSample& sample,
                                                   const CastOptions& cast) {
  const std::size_t width = sample.usual_width();
  if (width < 2) return {};
  const std::size_t judged = std::min(width, most_columns_judged);
  std::size_t rows = 0;
  std::size_t typed = 0;
  for (const SampleRow* row : sample.plain_rows()) {
    if (row->cells.size() != width || ++rows > most_rows_judged) continue;
    typed += std::ranges::count_if(std::span(row->cells).first(judged),
                                   [&](const std::string& cell) { return is_typed(cell, cast); });
  }
  return {rows, typed * most_columns_judged / judged};
}

const SampleRow* first_full_row(const CsvSample& sample) {
  const std::size_t width = sample.usual_width();
  for (const SampleRow* row : sample.plain_rows()) {
    // pandas leaves the name of its index empty.
    const std::size_t filled = row->count_filled() + (width > 1 && row->cells[0].empty() ? 1 : 0);
    if (row->cells.size() == width && 2 * filled > width) return row;
  }
  return nullptr;
}

std::optional<bool> stands_out(const CsvSample& sample, const SampleRow& row,
                               const CastOptions& cast) {
  std::vector<const SampleRow*> below = sample.plain_rows(&row - sample.rows.data() + 1);
  std::erase_if(below, [&](auto* other) { return other->cells.size() != row.cells.size(); });
  below.resize(std::min(below.size(), most_rows_judged));
  bool has_name = false;
  bool has_value = false;
  for (std::size_t at = 0; at < std::min(row.cells.size(), most_columns_judged); ++at) {
    const auto is_null = [&](const SampleRow* own) {
      return means_null(trim(own->cells[at]), cast);
    };
    const auto typed =
        std::ranges::count_if(below, [&](auto* own) { return is_typed(own->cells[at], cast); });
    if (is_typed(row.cells[at], cast)) {
      has_value = true;
    } else if (!is_null(&row) && typed > 0 &&
               typed + std::ranges::count_if(below, is_null) == std::ssize(below)) {
      has_name = true;
    }
  }
  if (counts_up(row.cells)) return std::nullopt;
  return has_name == has_value ? std::nullopt : std::optional(has_name);
}

}  // namespace hopyard
