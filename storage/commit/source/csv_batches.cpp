// Pieces of the file are read in turn, and parsed and converted side by side. Lines are matched to
// rows only in a piece where something is amiss.
#include <fmt/format.h>
#include <hopyard/runtime.h>

#include <algorithm>
#include <deque>

#include "storage/commit/source/batches.h"
#include "storage/commit/source/convert.h"
#include "storage/commit/source/csv_records.h"
#include "storage/commit/source/csv_survey.h"
#include "storage/commit/source/files_module.h"
#include "storage/commit/source/graph_learn.h"
#include "storage/model/cast_number.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"

namespace hopyard {
namespace {

constexpr std::size_t smallest_piece = std::size_t{4} << 10;
constexpr std::size_t most_pieces_at_once = 16;

struct Piece {
  Array<char> bytes;
  std::size_t parsed = 0;  // The bytes of `rows`. Any others hold more rows than one batch may.
  std::size_t lines = 0;
  Converted rows;
  std::vector<std::size_t> misshapen;
  bool stray_quote = false;

  std::string_view text() const { return {bytes.data(), parsed}; }
};

class CsvBatches final : public PartReader {
 public:
  CsvBatches(const InputFile& input, const Request& request, CsvFile file,
             std::function<Conventions()> elsewhere)
      : input_(input),
        request_(request),
        file_(std::move(file)),
        elsewhere_(std::move(elsewhere)) {}

  Heading heading() const override { return {path_, layout_.names, layout_.mapping}; }

  std::optional<double> fraction() const override { return file_.text.fraction(); }
  Survey survey(bool is_thorough) override {
    Heading own = heading();
    return survey_csv(std::move(file_), std::move(own), request_, is_thorough);
  }

  std::optional<RowBatch> next(OnBadRow bad_row) override {
    if (!cast_) start();
    line_ += latest_.lines;
    if (const Array<char>& bytes = latest_.bytes; latest_.parsed < bytes.size()) {
      latest_ = parse(bytes.slice(latest_.parsed, bytes.size() - latest_.parsed));
    } else {
      if (ready_.empty()) read_ahead();
      latest_ = std::move(ready_.front());
      ready_.pop_front();
    }
    row_lines_.clear();
    if (latest_.bytes.empty()) return std::nullopt;
    if (latest_.parsed == 0)
      fail_endless(path_, line_, {latest_.bytes.data(), latest_.bytes.size()});
    if (needs_review()) review(bad_row);
    return std::move(latest_.rows.batch);
  }

  std::string place(std::size_t row) override {
    if (row_lines_.empty()) {
      for_each_record([&](const Record& record, bool misshapen) {
        if (!misshapen) row_lines_.push_back(record.line);
      });
    }
    return place_of(row_lines_[row]);
  }

 private:
  std::size_t width() const { return layout_.names.size(); }
  std::string place_of(std::size_t line) const { return fmt::format("{} line {}", path_, line); }

  void start() {
    Conventions conventions = layout_.conventions;
    if (conventions.are_wanting(request_.cast)) {
      if (auto again = CsvFile::open(input_, request_))
        conventions = settle_conventions(*std::move(again), request_);
    }
    if (conventions.are_wanting(request_.cast)) conventions.add(elsewhere_());
    cast_ = conventions.applied_to(request_.cast);
    // A file with commas between its cells seldom has them in its numbers, unless they are lists.
    if (layout_.dialect.delimiter == ',' && conventions.makes_thousands_of_points() &&
        !request_.options.decimal) {
      fail(ErrorCode::data,
           "{} has numbers such as 1,5 and numbers such as 1.250; set the option decimal to '.' or "
           "','",
           path_);
    }
    for (const auto& [column, evidence] : request_.wanted.guesses) {
      const std::optional<Positions>& from = layout_.mapping[column];
      if (from && from->count == 1) guesses_.emplace(from->first, &evidence);
    }
    const std::string_view sample = file_.text.sample();
    size_pieces(sample.size(), count_lines(sample));
  }

  // Aims a little low, as the rows past a batch's limit are parsed on one thread.
  void size_pieces(std::size_t bytes, std::size_t rows) {
    if (rows == 0) return;
    piece_bytes_ =
        std::clamp(bytes * batch_rows_ / rows * 15 / 16, smallest_piece, request_.batch_bytes / 4);
  }

  void read_ahead() {
    ready_.resize(std::min<std::size_t>(4 * num_threads(), most_pieces_at_once));
    parallel_in_order(ready_.size(), 1, [&](std::size_t i, std::size_t, InTurn in_turn) {
      Array<char> bytes;
      in_turn([&] { bytes = file_.text.take(piece_bytes_, layout_.dialect); });
      if (!bytes.empty()) ready_[i] = parse(file_.without_padding(std::move(bytes)));
    });
    size_pieces(ready_.back().parsed, ready_.back().rows.batch.size);
  }

  Piece parse(Array<char> bytes) const {
    const std::unique_ptr<CsvCells> cells = file_formats().split_records(
        {bytes.data(), bytes.size()}, layout_.dialect, width(), batch_rows_);
    Piece piece{.bytes = std::move(bytes), .parsed = cells->bytes()};
    piece.lines = count_lines(piece.text());
    piece.misshapen.assign(cells->misshapen().begin(), cells->misshapen().end());
    piece.stray_quote = has_stray_quote(piece.text(), layout_.dialect);
    Buffer<std::string_view> column(cells->rows());
    std::optional<JoinedCells> joined;
    const auto read = [&](std::size_t position, DataType type, OnRefusal refuse) {
      if (position == width()) {
        Buffer<std::string_view> last(cells->rows());
        cells->column(width() - 1, last);
        joined.emplace(std::move(last), positions_used(layout_.mapping).back() + 1 - width());
      }
      position < width() ? cells->column(position, column) : joined->next(type, column, refuse);
      for (auto [guess, end] = guesses_.equal_range(position); guess != end; ++guess) {
        if (!guess->second->allows(column, request_.cast)) throw GuessFailed();
      }
      return cast_text(column, type, *cast_, refuse);
    };
    piece.rows = convert(request_, layout_.mapping, cells->rows(), read);
    return piece;
  }

  template <class Use>
  void for_each_record(Use use) const {
    auto misshapen = latest_.misshapen.begin();
    std::size_t number = 0;
    for (const Record& record : list_records(latest_.text(), layout_.dialect, line_)) {
      const bool is_misshapen = misshapen != latest_.misshapen.end() && *misshapen == number;
      use(record, is_misshapen);
      if (is_misshapen) ++misshapen;
      ++number;
    }
  }

  const Column& first_key() const { return *latest_.rows.batch.columns[0]; }

  // A blank row shows as a null or blank key.
  bool lacks_key(std::size_t row) const {
    return first_key().is_null(row) ||
           (first_key().type().kind == Kind::string && trim(first_key().string(row)).empty());
  }

  bool needs_review() const {
    if (latest_.stray_quote || !latest_.misshapen.empty() || !latest_.rows.faults.empty())
      return true;
    if (first_key().type().kind != Kind::string) return !first_key().valid().empty();
    for (std::size_t row = 0; row < first_key().size(); ++row) {
      if (lacks_key(row)) return true;
    }
    return false;
  }

  // Passes over blank rows and comments, and reports the bad rows in the order of their lines.
  void review(OnBadRow bad_row) {
    RowBatch& batch = latest_.rows.batch;
    const std::vector<Fault>& faults = latest_.rows.faults;
    auto next_fault = faults.begin();
    std::size_t next_row = 0;
    for_each_record([&](const Record& record, bool misshapen) {
      const std::size_t row = misshapen ? SIZE_MAX : next_row++;
      const Fault* fault =
          next_fault != faults.end() && next_fault->row == row ? &*next_fault++ : nullptr;
      const bool stray = latest_.stray_quote && has_stray_quote(record.text, layout_.dialect);
      // Skipping this would skip an unknown number of rows.
      if (stray && count_lines(record.text) > 1) fail_endless(path_, record.line, record.text);
      const bool bad = misshapen || stray || fault != nullptr;
      const bool blank = (bad || lacks_key(row)) &&
                         is_blank_record(record.text, layout_.dialect, layout_.quotes_all);
      if (!bad && !blank) return;
      if (!misshapen) mark_rejected(batch, row);
      if (blank || is_comment(record, misshapen, fault)) return;
      bad_row([&] { return stray ? describe_stray(record) : describe(record, fault); });
    });
  }

  // Among the rows, only a line that cannot be one is a comment.
  bool is_comment(const Record& record, bool misshapen, const Fault* fault) const {
    return is_comment_record(record.text) && count_lines(record.text) == 1 &&
           (misshapen || (fault != nullptr && fault->position == 0));
  }

  std::string describe_stray(const Record& record) const {
    return fmt::format(
        "{}: text follows a closing quote in {}; double the quotes inside a quoted cell, or set "
        "quote = '' if quotes are plain text here",
        place_of(record.line), in_quotes(trim(record.text)));
  }

  // Without a fault, the record has the wrong number of cells.
  std::string describe(const Record& record, const Fault* fault) const {
    const std::vector<std::string> cells =
        file_formats().split_record(record.text, layout_.dialect);
    if (fault != nullptr) {
      const std::size_t at = std::min(fault->position, width() - 1);
      return describe_fault(request_, *fault, place_of(record.line), layout_.names[at], cells[at]);
    }
    return fmt::format("{}: expected {} cell{} separated by {}, but found {} in {}",
                       place_of(record.line), width(), width() == 1 ? "" : "s",
                       in_quotes({&layout_.dialect.delimiter, 1}), cells.size(),
                       in_quotes(trim(record.text)));
  }

  const InputFile& input_;
  const Request& request_;
  CsvFile file_;
  std::function<Conventions()> elsewhere_;
  const std::string& path_ = input_.name;
  const CsvLayout& layout_ = file_.layout;
  std::optional<CastOptions> cast_;                      // Once reading has started.
  std::multimap<std::size_t, const Evidence*> guesses_;  // By position.
  std::size_t batch_rows_ = file_.batch_rows(request_);
  std::size_t piece_bytes_ = request_.batch_bytes / 4;
  std::deque<Piece> ready_;
  Piece latest_;
  std::size_t line_ = file_.line;       // Where latest_ starts.
  std::vector<std::size_t> row_lines_;  // Of latest_, once asked for.
};

}  // namespace

std::unique_ptr<PartReader> read_csv(const InputFile& input, const Request& request,
                                     std::function<Conventions()> elsewhere) {
  std::optional<CsvFile> file = CsvFile::open(input, request);
  return file ? std::make_unique<CsvBatches>(input, request, *std::move(file), std::move(elsewhere))
              : nullptr;
}

}  // namespace hopyard
