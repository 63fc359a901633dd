#include "storage/commit/source/csv_file.h"

#include "storage/commit/source/csv_records.h"
#include "storage/model/cast_number.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

// Python's names for encodings that iconv spells otherwise. UTF-8 needs no decoding.
std::string iconv_name(const std::string& encoding) {
  for (const std::string_view utf8 : {"utf-8", "utf8", "utf-8-sig"}) {
    if (equal_ignoring_case(encoding, utf8)) return {};
  }
  return equal_ignoring_case(encoding, "latin-1") ? "latin1" : encoding;
}

}  // namespace

std::optional<CsvFile> CsvFile::open(const InputFile& file, const Request& request) {
  CsvText text(file, iconv_name(request.options.encoding.value_or("")));
  for (std::size_t line = 1;;) {
    const std::string_view sample = text.sample();
    if (sample.empty()) return std::nullopt;
    CsvLayout layout = find_layout(sample, line, file.name, request);
    if (layout.names.empty() && layout.data_start == 0) fail_endless(file.name, line, sample);
    line += count_lines(sample.substr(0, layout.data_start));
    text.skip(layout.data_start);
    if (!layout.names.empty()) return CsvFile{std::move(text), std::move(layout), line};
  }
}

std::size_t CsvFile::batch_rows(const Request& request) const {
  // The parser takes four bytes for each cell, used or not.
  return std::clamp<std::size_t>(request.batch_bytes / 4 / width(), 1, request.batch_rows);
}

Array<char> CsvFile::without_padding(Array<char> piece) const {
  if (!layout.padded) return piece;
  const auto plain = std::make_shared<std::string>(
      hopyard::without_padding({piece.data(), piece.size()}, layout.dialect));
  return Array<char>(*plain, plain);
}

void fail_endless(const std::string& path, std::size_t line, std::string_view text) {
  if (count_lines(text) == 0) {
    fail(ErrorCode::limit, "{} line {} is longer than {} MiB", path, line,
         CsvText::longest_record >> 20);
  }
  fail(ErrorCode::data,
       "{} line {}: a quote is never closed in {}; if quotes are plain text here, set quote = ''",
       path, line, in_quotes(text.substr(0, text.find_first_of("\r\n"))));
}

}  // namespace hopyard
