#pragma once

#include "storage/commit/source/batches.h"
#include "storage/commit/source/convert.h"

namespace hopyard {

/// A source whose columns have types already. Cuts its parts, which may be of any size, into
/// batches.
class TypedBatches : public PartReader {
 public:
  std::optional<RowBatch> next(OnBadRow bad_row) override;
  std::string place(std::size_t row) final;
  Heading heading() const final { return {origin_, names_, mapping_}; }

 protected:
  /// A survey looks at so many rows, where values do not decide the type.
  static constexpr std::size_t surveyed_rows = 65536;

  TypedBatches(const Request& request, std::string origin, bool is_file)
      : origin_(std::move(origin)),
        request_(request),
        place_prefix_(is_file ? origin_ + " " : "") {}

  const Request& request() const { return request_; }
  /// Of the current part.
  double share_read() const;

  const std::string origin_;
  std::vector<std::string> names_;
  Mapping mapping_;

 private:
  /// Moves on to the next part, and gives its number of rows.
  virtual std::optional<std::size_t> next_part() = 0;
  virtual Column read(std::size_t position, std::size_t first, std::size_t count, DataType type,
                      OnRefusal refuse) = 0;
  virtual std::string text(std::size_t position, std::size_t row) = 0;

  Converted convert_some();

  const Request& request_;
  std::string place_prefix_;
  std::size_t batch_rows_ = request_.batch_rows;
  std::size_t rows_before_ = 0;  // In earlier parts.
  std::size_t part_rows_ = 0;
  std::size_t first_ = 0;  // Of the latest batch, within its part.
  std::size_t size_ = 0;
};

/// A row of any column, as a message shows it.
std::string shown_value(const Column& column, std::size_t row);

}  // namespace hopyard
