#include "storage/commit/source/row_reader.h"

#include "storage/commit/source/convert.h"
#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {

RowReader::RowReader(OpenSource& source, const ImportOptions& options, const Wanted& wanted,
                     ImportReport& report)
    : source_(source), request_(options, wanted, source.limit()), report_(report) {
  open_part();
  if (!batches_) source.fail_empty();
}

void RowReader::open_part() {
  batches_.reset();
  while (!batches_ && next_part_ < source_.parts()) batches_ = source_.read(next_part_++, request_);
  if (!batches_) return;
  const Heading heading = batches_->heading();
  if (source_.parts() == 1) require_left_out(request_, heading);
  require_agreement(request_, first_heading_ ? *first_heading_ : first_heading_.emplace(heading),
                    heading);
  for (std::string& note : notes_on(request_, heading)) {
    if (!std::ranges::contains(report_.notes, note)) report_.notes.push_back(std::move(note));
  }
}

std::optional<RowBatch> RowReader::next() {
  const auto bad_row = [&](auto reason) { refuse(skips_bad_rows(), reason); };
  while (batches_) {
    Watched::check();
    Watched::tell("reading", rows_, batches_->fraction().transform([&](double of_part) {
      // Text is read ahead, and 1 is for the end.
      return std::min(source_.fraction(next_part_ - 1, rows_ == 0 ? 0 : of_part), 0.999);
    }));
    std::optional<RowBatch> batch = batches_->next(bad_row);
    if (!batch) {
      open_part();
    } else if (batch->size != 0) {
      rows_ += batch->size;
      return batch;
    }
  }
  Watched::tell("reading", rows_, 1);
  return std::nullopt;
}

void RowReader::refuse(bool skip, FunctionRef<std::string()> reason) {
  if (!skip) throw Error(ErrorCode::data, reason());
  ++report_.rows_skipped;
  if (report_.reasons.size() < ImportReport::max_reasons) report_.reasons.push_back(reason());
}

void RowReader::refuse_value(bool skip, RowBatch& batch, std::size_t row, std::size_t column,
                             std::string_view problem) {
  if (batch.is_rejected(row)) return;
  refuse(skip, [&] {
    std::optional<std::string> value;
    const std::optional<Column>& values = batch.columns[column];
    if (values && !values->is_null(row)) value = values->text(row);
    return describe_value(batches_->place(row), in_quotes(request_.columns[column].name), value,
                          problem);
  });
  mark_rejected(batch, row);
}

void RowReader::reject(RowBatch& batch, std::size_t row, std::size_t column,
                       std::string_view problem) {
  refuse_value(skips_bad_rows(), batch, row, column, problem);
}

void RowReader::skip(RowBatch& batch, std::size_t row, std::size_t column,
                     std::string_view problem) {
  refuse_value(true, batch, row, column, problem);
}

}  // namespace hopyard
