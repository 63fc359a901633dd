#include "storage/commit/source/csv_sample.h"

#include <algorithm>
#include <map>

#include "storage/commit/source/files_module.h"
#include "storage/model/cast_number.h"

namespace hopyard {
namespace {

constexpr std::size_t most_rows = 500;

Verdict judge(std::string_view cell, DataType type, const CastOptions& options) {
  Verdict verdict = Verdict::null;
  const auto refuse = [&](std::size_t, Verdict refusal) { verdict = refusal; };
  return cast_text({&cell, 1}, type, options, refuse).is_null(0) ? verdict : Verdict::ok;
}

}  // namespace

std::size_t SampleRow::count_filled() const {
  return std::ranges::count_if(cells, [](const auto& cell) { return !trim(cell).empty(); });
}

CsvSample::CsvSample(std::string_view text, std::size_t first_line, CsvDialect dialect, bool padded)
    : dialect(dialect), padded(padded), end(text.data()) {
  for (const Record& record : list_records(text, dialect, first_line, most_rows)) {
    if (rows.empty()) quotes_all = record.text.starts_with(dialect.quote);
    if (!is_blank_record(record.text, dialect, quotes_all))
      rows.push_back({record, split(record.text)});
    end = record.text.end();
  }
  while (end != text.end() && (*end == '\n' || *end == '\r')) ++end;
}

std::vector<std::string> CsvSample::split(std::string_view record) const {
  return file_formats().split_record(padded ? without_padding(record, dialect) : record, dialect);
}

std::vector<const SampleRow*> CsvSample::plain_rows(std::size_t first) const {
  std::vector<const SampleRow*> plain;
  for (const SampleRow& row : std::span(rows).subspan(first)) {
    if (!row.has_hash()) plain.push_back(&row);
  }
  return plain;
}

std::size_t CsvSample::usual_width() const {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (const SampleRow* row : plain_rows()) {
    const std::size_t count = ++counts[row->cells.size()];
    if (count > counts[usual]) usual = row->cells.size();
  }
  return usual;
}

Fit::Fit(const Request& request, const Mapping& mapping, std::span<const std::string> cells) {
  for (std::size_t column = 0; column < request.wanted.declared(); ++column) {
    const std::optional<Positions>& from = mapping[column];
    const DataType type = request.columns[column].type;
    if (!from || from->first >= cells.size() || type.kind == Kind::string) continue;
    const Verdict verdict =
        judge(cells[from->first], from->count > 1 ? DataType{Kind::float64} : type, request.cast);
    if (verdict == Verdict::null) continue;
    // These want an option, and are data all the same.
    const bool is_data = verdict == Verdict::ok || verdict == Verdict::ambiguous_number ||
                         verdict == Verdict::ambiguous_date ||
                         verdict == Verdict::needs_time_format;
    ++(is_data ? good : bad);
    if (column < request.keys) ++(is_data ? good_keys : bad_keys);
  }
}

}  // namespace hopyard
