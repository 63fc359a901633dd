#include "storage/commit/source/row_reader.h"

#include "storage/commit/source/batches.h"
#include "storage/commit/source/convert.h"
#include "storage/commit/source/files_module.h"
#include "storage/commit/source/paths.h"
#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {

struct RowReader::State {
  Request request;
  ImportReport& report;
  std::unique_ptr<Batches> batches;
  std::vector<std::string> paths;
  std::size_t next_path = 0;

  // Passes over empty files, which a parallel export may leave among the others.
  void open_next_file() {
    batches.reset();
    while (!batches && next_path < paths.size()) {
      const std::string& path = paths[next_path++];
      const std::optional<std::string>& format = request.options.format;
      const bool parquet = format ? format == "parquet"
                                  : path.ends_with(".parquet") || file_formats().is_parquet(path);
      batches = parquet ? read_parquet(path, request) : read_csv(path, request);
    }
  }

  void refuse(bool skip, FunctionRef<std::string()> reason) {
    if (!skip) throw Error(ErrorCode::data, reason());
    ++report.rows_skipped;
    if (report.reasons.size() < ImportReport::max_reasons) report.reasons.push_back(reason());
  }

  void refuse_value(bool skip, RowBatch& batch, std::size_t row, std::size_t column,
                    std::string_view problem) {
    if (batch.is_rejected(row)) return;
    refuse(skip, [&] {
      std::optional<std::string> value;
      const std::optional<Column>& values = batch.columns[column];
      if (values && !values->is_null(row)) value = values->text(row);
      return describe_value(batches->place(row), in_quotes(request.wanted[column].name), value,
                            problem);
    });
    mark_rejected(batch, row);
  }

  bool skips_bad_rows() const { return request.options.on_error == OnError::skip; }
};

RowReader::RowReader(const Source& source, const ImportOptions& options,
                     std::span<const ColumnDef> wanted, std::size_t keys, ImportReport& report)
    : state_(std::make_unique<State>(Request(options, wanted, keys), report)) {
  State& state = *state_;
  if (const auto* table = std::get_if<Table>(&source.content())) {
    state.batches = read_table(*table, state.request);
  } else if (const auto* stream = std::get_if<ArrowArrayStream*>(&source.content())) {
    state.batches = read_stream(**stream, state.request);
  } else {
    state.paths = list_files(std::get<Files>(source.content()));
    state.open_next_file();
    // A failed export must not pass for a table without rows, and replace a full one.
    if (!state.batches) {
      fail(ErrorCode::data, "{} is empty: it has neither a header nor a row", state.paths[0]);
    }
  }
}

RowReader::~RowReader() = default;

std::optional<RowBatch> RowReader::next() {
  State& state = *state_;
  const auto bad_row = [&](auto reason) { state.refuse(state.skips_bad_rows(), reason); };
  while (state.batches) {
    Watched::check();
    std::optional<RowBatch> batch = state.batches->next(bad_row);
    if (!batch) {
      state.open_next_file();
    } else if (batch->size != 0) {
      return batch;
    }
  }
  return std::nullopt;
}

void RowReader::reject(RowBatch& batch, std::size_t row, std::size_t column,
                       std::string_view problem) {
  state_->refuse_value(state_->skips_bad_rows(), batch, row, column, problem);
}

void RowReader::skip(RowBatch& batch, std::size_t row, std::size_t column,
                     std::string_view problem) {
  state_->refuse_value(true, batch, row, column, problem);
}

}  // namespace hopyard
