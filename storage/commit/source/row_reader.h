#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "storage/commit/source/open_source.h"

namespace hopyard {

/// Reads an import's source as the columns of one type.
class RowReader {
 public:
  /// The arguments outlive the reader. Skipped rows are counted and listed in `report`.
  RowReader(OpenSource& source, const ImportOptions& options, const Wanted& wanted,
            ImportReport& report);
  RowReader(const RowReader&) = delete;
  RowReader& operator=(const RowReader&) = delete;

  /// The next rows, or none at the end. A row that cannot be converted is rejected.
  std::optional<RowBatch> next();

  /// Rejects a row of the latest batch for the value in a wanted column. Throws ErrorCode::data
  /// with the file, line, column, value and `problem`, unless bad rows are to be skipped.
  void reject(RowBatch& batch, std::size_t row, std::size_t column, std::string_view problem);
  /// As reject, but always skips.
  void skip(RowBatch& batch, std::size_t row, std::size_t column, std::string_view problem);

 private:
  void open_part();
  void refuse(bool skip, FunctionRef<std::string()> reason);
  void refuse_value(bool skip, RowBatch& batch, std::size_t row, std::size_t column,
                    std::string_view problem);
  bool skips_bad_rows() const { return request_.options.on_error == OnError::skip; }

  OpenSource& source_;
  Request request_;
  ImportReport& report_;
  std::unique_ptr<PartReader> batches_;  // Null at the end.
  std::optional<Heading> first_heading_;
  std::size_t next_part_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace hopyard
