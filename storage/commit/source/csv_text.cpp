#include "storage/commit/source/csv_text.h"

#include "storage/commit/source/csv_records.h"
#include "storage/commit/source/files_module.h"

namespace hopyard {
namespace {

constexpr std::size_t sample_bytes = std::size_t{512} << 10;
constexpr std::size_t sample_lines = 8;

}  // namespace

CsvText::CsvText(const InputFile& file, const std::string& encoding)
    : stream_(file_formats().open_text(file, encoding)) {}

std::string_view CsvText::sample() {
  for (std::size_t bytes = sample_bytes;; bytes *= 2) {
    const std::string_view text = fill(bytes);
    if (text.size() < bytes || bytes >= longest_record || count_lines(text) >= sample_lines) {
      // Its LF may be the next byte.
      return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
    }
  }
}

void CsvText::skip(std::size_t bytes) { held_ = held_.slice(bytes, held_.size() - bytes); }

Array<char> CsvText::take(std::size_t bytes, CsvDialect dialect) {
  std::size_t length = 0;
  for (; length == 0; bytes *= 2) {
    std::string_view text = fill(bytes);
    if (text.size() < bytes || bytes >= 2 * longest_record) {
      length = text.size();
      break;
    }
    // Its LF may be the next byte.
    if (text.ends_with('\r')) text.remove_suffix(1);
    const bool quoted = dialect.quote != 0 && text.contains(dialect.quote);
    length = quoted ? file_formats().whole_records(text, dialect) : text.find_last_of("\r\n") + 1;
  }
  const Array<char> piece = held_.slice(0, length);
  skip(length);
  return piece;
}

std::string_view CsvText::fill(std::size_t bytes) {
  if (stream_ && held_.size() < bytes) {
    Buffer<char> text(bytes);
    std::ranges::copy(held_, text.data());
    text.resize(held_.size() + stream_->read(std::span(text).subspan(held_.size())));
    if (text.size() < bytes) {
      stream_.reset();
      if (!text.empty() && text[text.size() - 1] != '\n') text.push_back('\n');
    }
    held_ = text.finish();
  }
  return {held_.data(), std::min(bytes, held_.size())};
}

}  // namespace hopyard
