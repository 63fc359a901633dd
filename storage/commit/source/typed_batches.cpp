#include "storage/commit/source/typed_batches.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/model/columns.h"

namespace hopyard {

std::optional<RowBatch> TypedBatches::next(OnBadRow bad_row) {
  first_ += size_;
  size_ = 0;
  while (first_ == part_rows_) {
    const std::optional<std::size_t> rows = next_part();
    if (!rows) return std::nullopt;
    rows_before_ += std::exchange(part_rows_, *rows);
    first_ = 0;
  }
  Converted rows = convert_some();
  for (const Fault& fault : rows.faults) {
    bad_row([&] {
      return describe_fault(request_, fault, place(fault.row), names_[fault.position],
                            text(fault.position, first_ + fault.row));
    });
  }
  return std::move(rows.batch);
}

std::string TypedBatches::place(std::size_t row) {
  return fmt::format("{}row {}", place_prefix_, rows_before_ + first_ + row);
}

double TypedBatches::share_read() const {
  return part_rows_ == 0 ? 0
                         : static_cast<double>(first_ + size_) / static_cast<double>(part_rows_);
}

// How long strings are is known only once they are read, so a batch may take a second try.
Converted TypedBatches::convert_some() {
  for (size_ = std::min(batch_rows_, part_rows_ - first_);;) {
    Converted rows = convert(request_, mapping_, size_, [&](auto position, auto type, auto refuse) {
      return read(position, first_, size_, type, refuse);
    });
    std::size_t bytes = 1;
    for (const std::optional<Column>& column : rows.batch.columns) {
      if (column) bytes += byte_size(*column);
    }
    batch_rows_ =
        std::clamp<std::size_t>(size_ * request_.batch_bytes / bytes, 1, request_.batch_rows);
    if (bytes <= 2 * request_.batch_bytes || size_ == 1) return rows;
    size_ = batch_rows_;
  }
}

std::string shown_value(const Column& column, std::size_t row) {
  const auto [kind, dim] = column.type();
  // Column::text knows only the types that can be declared.
  const bool can_be_declared =
      dim == 0 ? kind != Kind::half : kind == Kind::float32 || kind == Kind::half;
  return can_be_declared ? column.text(row) : column.type().name();
}

}  // namespace hopyard
