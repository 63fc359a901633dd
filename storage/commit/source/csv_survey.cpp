#include "storage/commit/source/csv_survey.h"

#include <hopyard/runtime.h>

#include <mutex>

#include "storage/commit/source/column_names.h"
#include "storage/commit/source/csv_records.h"
#include "storage/commit/source/files_module.h"
#include "storage/model/parallel.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr std::size_t first_piece = std::size_t{128} << 10;
constexpr std::size_t largest_piece = std::size_t{1} << 20;

// Visits the rows of a first piece, and then of more on all threads while goes_on() says so. Bad
// rows are left for the import to report.
void scan(CsvFile& file, const Request& request, FunctionRef<void(const CsvCells&)> visit,
          FunctionRef<bool()> goes_on) {
  std::atomic<bool> has_ended = false;
  std::atomic<std::uint64_t> rows = 0;
  std::size_t pieces = 1;
  std::size_t piece_bytes = first_piece;
  do {
    parallel_in_order(pieces, 1, [&](std::size_t, std::size_t, InTurn in_turn) {
      Array<char> piece;
      in_turn([&] { piece = file.text.take(piece_bytes, file.layout.dialect); });
      piece = file.without_padding(std::move(piece));
      if (piece.empty()) has_ended = true;
      for (std::string_view text(piece.data(), piece.size()); !text.empty();) {
        const std::unique_ptr<CsvCells> cells = file_formats().split_records(
            text, file.layout.dialect, file.width(), file.batch_rows(request));
        if (cells->bytes() == 0) return void(has_ended = true);
        visit(*cells);
        rows += cells->rows();
        text.remove_prefix(cells->bytes());
      }
    });
    Watched::check();
    if (pieces > 1) Watched::tell("inferring", rows, file.text.fraction());
    pieces = std::min<std::size_t>(4 * num_threads(), 16);
    piece_bytes = std::min(largest_piece, request.batch_bytes / 4);
  } while (!has_ended && goes_on());
}

}  // namespace

Survey survey_csv(CsvFile file, Heading heading, const Request& request, bool is_thorough) {
  Survey survey{std::move(heading), std::vector<Evidence>(file.width())};
  // Comments and repeated headers are rows only where the first column is text without them.
  std::vector<Evidence> doubtful(file.width());
  const auto is_doubtful = [&, &name = survey.names[0]](std::string_view cell) {
    return is_comment_record(cell) || cell == "#" || (!name.empty() && cell == name);
  };
  std::mutex mutex;
  const auto visit = [&](const CsvCells& cells) {
    Buffer<std::string_view> column(cells.rows());
    std::vector<std::size_t> doubtful_rows;
    for (std::size_t position = 0; position < file.width(); ++position) {
      cells.column(position, column);
      for (std::size_t row = 0; position == 0 && row < column.size(); ++row) {
        if (is_doubtful(column[row])) doubtful_rows.push_back(row);
      }
      Evidence of_doubtful, of_others;
      for (const std::size_t row : doubtful_rows) {
        const std::string_view cell = std::exchange(column[row], {});
        of_doubtful.add_text({&cell, 1}, request.cast);
      }
      of_others.add_text(column, request.cast);
      const std::lock_guard lock(mutex);
      doubtful[position].merge(of_doubtful);
      survey.columns[position].merge(of_others);
    }
  };
  scan(file, request, visit, [&] { return is_thorough; });
  const bool shows_point = std::ranges::any_of(survey.columns, &Evidence::shows_decimal_point);
  const bool are_rows = survey.columns[0].type().kind == Kind::string;
  for (std::size_t position = 0; position < file.width(); ++position) {
    if (are_rows) survey.columns[position].merge(doubtful[position]);
    if (shows_point) survey.columns[position].rule_out_decimal_comma();
    survey.columns[position].add_hint(HeaderName(survey.names[position]).type);
  }
  return survey;
}

Conventions settle_conventions(CsvFile file, const Request& request) {
  Conventions conventions = file.layout.conventions;
  std::mutex mutex;
  const auto visit = [&](const CsvCells& cells) {
    Buffer<std::string_view> column(cells.rows());
    const std::lock_guard lock(mutex);
    conventions.add(request, file.layout.mapping, file.width(), [&](std::size_t position) {
      cells.column(position, column);
      return std::span<const std::string_view>(column);
    });
  };
  scan(file, request, visit, [&] { return conventions.are_wanting(request.cast); });
  return conventions;
}

}  // namespace hopyard
