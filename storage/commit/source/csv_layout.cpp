// Each likely delimiter splits the start of the file. One that reveals a row of the declared names
// wins, and that row is the header. Failing that, the declared types decide or, where there are
// none, the shape of the rows.
#include "storage/commit/source/csv_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "storage/commit/source/csv_shape.h"
#include "storage/commit/source/graph_learn.h"
#include "storage/model/cast_number.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

// Text often has spaces, so they come last, and part cells only where nothing else does.
constexpr std::string_view likely_delimiters = ",\t;| ";
constexpr std::size_t most_titles = 100;

struct Header {
  const CsvSample* sample = nullptr;
  std::size_t row = 0;
  std::vector<std::string> names;
  // Declared names found, whether it is no comment, and whether the rows below are as wide.
  std::tuple<std::size_t, bool, bool> merit;
};

class LayoutFinder {
 public:
  LayoutFinder(std::string_view start, std::size_t line, const std::string& path,
               const Request& request)
      : start_(start), path_(path), request_(request), options_(request.options) {
    std::string delimiters(likely_delimiters);
    // Excel's way to name the delimiter.
    const bool declares = start.size() > 5 && start.starts_with("sep=") && is_blank(start[5]);
    if (declares) delimiters = start[4];
    if (options_.delimiter) delimiters = *options_.delimiter;
    for (const char delimiter : delimiters) {
      samples_.emplace_back(start.substr(declares ? 5 : 0), line,
                            CsvDialect{delimiter, options_.quote.value_or('"')},
                            delimiter == ' ' && !options_.delimiter);
    }
  }

  CsvLayout find() const {
    if (options_.header != false) {
      if (std::optional<CsvLayout> layout = as_graph_learn()) return *std::move(layout);
      Header best;
      for (const CsvSample& sample : samples_) {
        Header header = find_header(sample);
        if (header.merit > best.merit) best = std::move(header);
      }
      if (best.sample != nullptr) return with_header(*best.sample, best.row, best.names);
    }
    const CsvSample& sample = choose_by_types();
    const std::vector<const SampleRow*> rows = sample.plain_rows();
    if (rows.empty()) {
      // A row such as #python,5 is no comment, and no file that holds one is empty.
      const auto is_comment = [](const SampleRow& row) {
        return is_comment_record(row.record.text);
      };
      if (std::ranges::all_of(sample.rows, is_comment)) {
        return {.data_start = static_cast<std::size_t>(sample.end - start_.begin())};
      }
      return without_header(sample);
    }
    const SampleRow* full = request_.wanted.is_undeclared ? first_full_row(sample) : nullptr;
    const SampleRow& first = full != nullptr ? *full : *rows[0];
    if (options_.header ? *options_.header : starts_with_header(sample, first)) {
      return with_header(sample, &first - sample.rows.data(), first.cells);
    }
    return without_header(sample);
  }

 private:
  std::optional<CsvLayout> as_graph_learn() const {
    const auto sample =
        std::ranges::find(samples_, '\t', [](auto& own) { return own.dialect.delimiter; });
    if (sample == samples_.end() || sample->rows.empty()) return std::nullopt;
    const SampleRow& header = sample->rows[0];
    std::optional<Mapping> mapping =
        map_graph_learn(request_, header.cells, sample->rows.back().cells, path_);
    if (!mapping) return std::nullopt;
    return CsvLayout{
        .dialect = {'\t', options_.quote.value_or('\0')},
        .names = header.cells,
        .mapping = *std::move(mapping),
        .data_start = static_cast<std::size_t>(header.record.text.end() - start_.begin())};
  }

  Header find_header(const CsvSample& sample) const {
    Header best;
    std::size_t titles = 0;
    for (std::size_t i = 0; i < sample.rows.size() && titles <= most_titles; ++i) {
      const SampleRow& row = sample.rows[i];
      const bool at_top = titles == 0;
      if (!row.has_hash()) ++titles;
      std::vector<std::string> names = names_in(sample, row);
      const std::size_t matches = count_matches(request_, names);
      if (matches == 0 || is_prose(sample, row, matches) || is_data_with_a_name(names)) continue;
      const bool spans = rows_below_have(sample, i, names.size());
      if (row.has_hash() ? !at_top || !spans : !at_top && !spans) continue;
      Header header{&sample, i, std::move(names), {matches, !row.has_hash(), spans}};
      if (header.merit >= best.merit || !row.has_hash()) best = std::move(header);
      if (!row.has_hash()) break;
    }
    return best;
  }

  // NumPy and SNAP write the header as a comment.
  std::vector<std::string> names_in(const CsvSample& sample, const SampleRow& row) const {
    if (!row.has_hash()) return row.cells;
    std::vector<std::string> names = sample.split(row.record.text.substr(1));
    return count_matches(request_, names) >= count_matches(request_, row.cells) ? names : row.cells;
  }

  // Words that merely include a declared name.
  static bool is_prose(const CsvSample& sample, const SampleRow& row, std::size_t matches) {
    return sample.padded && (row.record.text.find_first_of(",\t;|") != std::string_view::npos ||
                             (row.has_hash() && 2 * matches < row.cells.size()));
  }

  // Where keys are mapped by position, one cell of a row may equal a name by chance.
  bool is_data_with_a_name(const std::vector<std::string>& cells) const {
    for (std::size_t key = 0; key < request_.keys; ++key) {
      if (name_sought(request_, key)) return false;
    }
    const Fit fit(request_, map_by_position(request_, cells.size()), cells);
    return !options_.header && fit.good > 0 && fit.bad == 0;
  }

  static bool rows_below_have(const CsvSample& sample, std::size_t row, std::size_t width) {
    const std::vector<const SampleRow*> below = sample.plain_rows(row + 1);
    const auto as_wide = [&](const SampleRow* other) { return other->cells.size() == width; };
    return below.empty() || as_wide(below[0]) ||
           2 * std::ranges::count_if(below, as_wide) >= std::ssize(below);
  }

  // How many of the first rows would be good data, and how many at least have the usual width.
  std::pair<std::size_t, std::size_t> merit_as_data(const CsvSample& sample) const {
    if (request_.wanted.is_undeclared) return merit_by_shape(sample, request_.cast);
    const std::size_t width = sample.usual_width();
    const Mapping mapping = map_by_position(request_, width);
    const bool names_with_spaces = sample.padded && request_.keys == 1 &&
                                   request_.columns[0].type.kind == Kind::string &&
                                   options_.columns.empty() && width > request_.wanted.declared();
    if (width < 2 || names_with_spaces) return {};
    std::pair<std::size_t, std::size_t> merit;
    for (const SampleRow* row : sample.plain_rows()) {
      if (row->cells.size() != width) continue;
      if (++merit.second > most_rows_judged) continue;
      if (Fit(request_, mapping, row->cells).bad == 0) ++merit.first;
    }
    return merit;
  }

  const CsvSample& choose_by_types() const {
    const CsvSample* best = &samples_[0];
    const CsvSample* rival = nullptr;
    std::pair<std::size_t, std::size_t> best_merit;
    for (const CsvSample& sample : samples_) {
      const auto merit = merit_as_data(sample);
      const bool has_rival =
          request_.wanted.is_undeclared ? best_merit >= merit : best_merit.first > 0;
      if (sample.padded && has_rival) continue;
      if (merit == best_merit && merit.first > 0) rival = &sample;
      if (merit > best_merit)
        std::tie(best, rival, best_merit) = std::tuple(&sample, nullptr, merit);
    }
    if (rival != nullptr) {
      fail(ErrorCode::data, "{}: either {} or {} may separate its cells; set the option delimiter",
           path_, in_quotes({&best->dialect.delimiter, 1}),
           in_quotes({&rival->dialect.delimiter, 1}));
    }
    return *best;
  }

  // Judges a first row that lacks the declared names.
  bool starts_with_header(const CsvSample& sample, const SampleRow& row) const {
    bool keys_named = false;
    for (std::size_t column = 0; column < request_.columns.size(); ++column) {
      if (!name_sought(request_, column)) continue;
      if (request_.given(column) != nullptr) fail_for_names(sample, row);
      keys_named |= column < request_.keys;
    }
    if (request_.wanted.is_undeclared) {
      const std::optional<bool> is_header = stands_out(sample, row, request_.cast);
      return is_header ? *is_header : fail_header_or_row(row);
    }
    const Fit fit(request_, map_by_position(request_, row.cells.size()), row.cells);
    if (fit.good_keys > 0 || (fit.good > 0 && fit.bad_keys == 0)) return false;
    if (keys_named &&
        !(row.cells.size() == sample.usual_width() && names_keys(request_, row.cells))) {
      fail_for_names(sample, row);
    }
    return (fit.good == 0 && fit.bad_keys == request_.keys) || fail_header_or_row(row);
  }

  [[noreturn]] bool fail_header_or_row(const SampleRow& row) const {
    fail(ErrorCode::data, "{} line {}: {} may be a header or a row; set the option header", path_,
         row.record.line, in_quotes(trim(row.record.text)));
  }

  // Lists the likeliest header's names: those of the first full row, under any titles.
  [[noreturn]] void fail_for_names(const CsvSample& sample, const SampleRow& first) const {
    const SampleRow* full = first_full_row(sample);
    const SampleRow& row = full == nullptr ? first : *full;
    if (&row != &first &&
        Fit(request_, map_by_position(request_, row.cells.size()), row.cells).good_keys > 0) {
      fail(
          ErrorCode::data,
          "{} line {}: {} is neither a row nor a header with the declared names; if it is a title, "
          "start it with \"# \", or set header = false and on_error = 'skip'",
          path_, first.record.line, in_quotes(trim(first.record.text)));
    }
    const std::string origin = fmt::format("{} line {}", path_, row.record.line);
    map_by_name(request_, row.cells, origin, ", or set header = false if this line is data");
    fail(ErrorCode::data,
         "{} names the columns, but the rows below it have another number of cells", origin);
  }

  void find_conventions(CsvLayout& layout, std::vector<const SampleRow*> rows) const {
    std::erase_if(rows, [&](auto* row) { return row->cells.size() != layout.names.size(); });
    std::vector<std::string_view> cells(rows.size());
    layout.conventions.add(request_, layout.mapping, layout.names.size(), [&](std::size_t at) {
      std::ranges::transform(rows, cells.begin(),
                             [&](auto* row) { return std::string_view(row->cells[at]); });
      return std::span<const std::string_view>(cells);
    });
  }

  CsvLayout with_header(const CsvSample& sample, std::size_t at,
                        std::vector<std::string> names) const {
    const SampleRow& header = sample.rows[at];
    CsvLayout layout{.dialect = sample.dialect, .padded = sample.padded || is_padded(names)};
    if (layout.padded && !header.has_hash()) {
      names = sample.split(without_padding(header.record.text, sample.dialect));
    }
    layout.mapping = map_by_name(request_, names, path_);
    layout.names = std::move(names);
    layout.data_start = header.record.text.end() - start_.begin();
    layout.quotes_all = sample.quotes_all;
    find_conventions(layout, sample.plain_rows(at + 1));
    for (const SampleRow& row : std::span(sample.rows).first(at)) {
      if (options_.header || row.has_hash() || !could_be_data(layout, row)) continue;
      fail(ErrorCode::data,
           "{} line {} looks like a row, but line {} like the header; set the option header to "
           "true to pass over the lines above it, or to false to read every line as a row",
           path_, row.record.line, header.record.line);
    }
    return layout;
  }

  CsvLayout without_header(const CsvSample& sample) const {
    const std::vector<const SampleRow*> rows = sample.plain_rows();
    const SampleRow& typical = rows.empty() ? sample.rows.back() : *rows[0];
    const std::size_t width = rows.empty() ? typical.cells.size() : sample.usual_width();
    CsvLayout layout{.dialect = sample.dialect,
                     .padded = sample.padded || is_padded(typical.cells),
                     .names = std::vector<std::string>(width),
                     .mapping = map_by_position(request_, width)};
    require_complete(request_, layout.mapping, width, path_);
    if (request_.keys == 2 && rows.size() == 2 && width > most_edge_columns &&
        options_.columns.empty() && request_.columns.size() <= most_edge_columns) {
      fail(ErrorCode::data,
           "{} has two long rows, as an edge_index does; write it with a row for each edge", path_);
    }
    layout.quotes_all = sample.quotes_all;
    find_conventions(layout, rows);
    layout.data_start = sample.rows[0].record.text.begin() - start_.begin();
    for (const SampleRow& row : sample.rows) {
      // A first cell such as #python is data where text may stand.
      if (!row.has_hash() || (!is_comment_record(row.record.text) && could_be_data(layout, row))) {
        break;
      }
      layout.data_start = row.record.text.end() - start_.begin();
    }
    return layout;
  }

  // A title fills one cell; a row has its keys, and converts.
  bool could_be_data(const CsvLayout& layout, const SampleRow& row) const {
    if (row.cells.size() != layout.names.size()) return false;
    if (request_.wanted.is_undeclared) return row.count_filled() >= std::min(2UZ, row.cells.size());
    const Fit fit(request_, layout.mapping, row.cells);
    if (fit.good > 0 && (fit.bad_keys == 0 || row.has_hash())) return true;
    return fit.bad == 0 && row.count_filled() >= std::min<std::size_t>(2, row.cells.size());
  }

  // As in "id, name, city".
  static bool is_padded(std::span<const std::string> cells) {
    const auto spaced = [](const std::string& cell) { return cell.starts_with(' '); };
    return cells.size() > 1 && std::ranges::all_of(cells.subspan(1), spaced);
  }

  std::string_view start_;
  const std::string& path_;
  const Request& request_;
  const ImportOptions& options_;
  std::vector<CsvSample> samples_;
};

// Some delimiter would split each of these, and wrongly.
void refuse_other_formats(std::string_view line, const std::string& path,
                          const ImportOptions& options) {
  const auto refuse_if = [&](bool is_it, std::string_view advice) {
    if (is_it) fail(ErrorCode::data, "{} {}", path, advice);
  };
  refuse_if(line.contains('\0'),
            "is neither UTF-8 text, Parquet, Arrow nor .npy; if it is text, set the option "
            "encoding, such as 'utf-16le'");
  if (options.delimiter) return;
  const std::size_t digits = std::ranges::find_if_not(line, is_digit) - line.begin();
  refuse_if(digits != 0 && line.substr(digits).starts_with("::"),
            "has :: between its cells; make tabs of them, as sed 's/::/\\t/g' does");
  refuse_if(line.starts_with("%%MatrixMarket"),
            "is a Matrix Market file; remove the lines down to that of its sizes, and import it as "
            "undirected if it is symmetric");
  refuse_if(line.starts_with("{\"") || line.starts_with("[{") || line == "{" || line == "[",
            "is JSON; convert it to CSV or Parquet");
  refuse_if(line.ends_with('}') && line.contains(" {'") &&
                !line.substr(0, line.find(" {'")).contains(','),
            "has NetworkX's dictionaries; write it with data=False, or with a list of keys");
}

}  // namespace

CsvLayout find_layout(std::string_view start, std::size_t line, const std::string& path,
                      const Request& request) {
  refuse_other_formats(start.substr(0, start.find_first_of("\r\n")), path, request.options);
  return LayoutFinder(start, line, path, request).find();
}

}  // namespace hopyard
