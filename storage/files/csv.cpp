// Arrow's CSV parser without its reader: cells stay text, so nothing is inferred, and the caller
// knows which bytes each row came from.
#include <arrow/csv/chunker.h>
#include <arrow/csv/parser.h>

#include "storage/files/check.h"
#include "storage/files/input.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

const std::string csv = "CSV";

arrow::csv::ParseOptions parse_options(CsvDialect dialect) {
  return {.delimiter = dialect.delimiter,
          .quoting = dialect.quote != 0,
          .quote_char = dialect.quote == 0 ? '"' : dialect.quote,
          .newlines_in_values = true};
}

class ParsedCells final : public CsvCells {
 public:
  ParsedCells(std::string_view text, CsvDialect dialect, std::size_t width, std::size_t most_rows)
      : parser_(memory_pool(), noting_misshapen(parse_options(dialect)),
                static_cast<std::int32_t>(width), 0, static_cast<std::int32_t>(most_rows)) {
    check(parser_.Parse(text, &bytes_), csv);
  }

  std::size_t bytes() const override { return bytes_; }
  std::size_t rows() const override { return parser_.num_rows(); }
  std::span<const std::size_t> misshapen() const override { return misshapen_; }

  void column(std::size_t position, std::span<std::string_view> out) const override {
    std::string_view* cell = out.data();
    const auto keep = [&](const std::uint8_t* data, std::uint32_t size, bool quoted) {
      *cell++ = {size == 0 && !quoted ? nullptr : reinterpret_cast<const char*>(data), size};
      return arrow::Status::OK();
    };
    check(parser_.VisitColumn(static_cast<std::int32_t>(position), keep), csv);
  }

 private:
  arrow::csv::ParseOptions noting_misshapen(arrow::csv::ParseOptions options) {
    options.invalid_row_handler = [this](const arrow::csv::InvalidRow& row) {
      misshapen_.push_back(row.number);
      return arrow::csv::InvalidRowResult::Skip;
    };
    return options;
  }

  std::vector<std::size_t> misshapen_;
  std::uint32_t bytes_ = 0;
  arrow::csv::BlockParser parser_;
};

}  // namespace

std::size_t whole_records(std::string_view text, CsvDialect dialect) {
  std::shared_ptr<arrow::Buffer> whole, partial;
  check(arrow::csv::MakeChunker(parse_options(dialect))
            ->Process(std::make_shared<arrow::Buffer>(text), &whole, &partial),
        csv);
  return whole->size();
}

std::size_t first_record(std::string_view text, CsvDialect dialect) {
  std::int64_t left = 1;
  std::shared_ptr<arrow::Buffer> rest;
  const arrow::Status status =
      arrow::csv::MakeChunker(parse_options(dialect))
          ->ProcessSkip(std::make_shared<arrow::Buffer>(std::string_view()),
                        std::make_shared<arrow::Buffer>(text), false, &left, &rest);
  return status.ok() && left == 0 ? text.size() - rest->size() : 0;
}

std::unique_ptr<CsvCells> split_records(std::string_view text, CsvDialect dialect,
                                        std::size_t width, std::size_t most_rows) {
  return std::make_unique<ParsedCells>(text, dialect, width, most_rows);
}

std::vector<std::string> split_record(std::string_view text, CsvDialect dialect) {
  arrow::csv::BlockParser parser(memory_pool(), parse_options(dialect), -1, -1, 1);
  std::uint32_t bytes = 0;
  std::vector<std::string> cells;
  if (text.find_first_not_of("\r\n") == std::string_view::npos) return cells;
  check(parser.ParseFinal(text, &bytes), csv);
  const auto keep = [&](const std::uint8_t* data, std::uint32_t size, bool) {
    cells.emplace_back(reinterpret_cast<const char*>(data), size);
    return arrow::Status::OK();
  };
  if (parser.num_rows() == 1) check(parser.VisitLastRow(keep), csv);
  return cells;
}

}  // namespace hopyard
