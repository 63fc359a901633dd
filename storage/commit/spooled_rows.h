#pragma once

#include <hopyard/column.h>

#include "storage/model/workspace.h"

namespace hopyard {

/// Batches of columns that are put aside, to be read in any order once all have come.
class SpooledRows {
 public:
  using Batch = std::vector<Column>;

  explicit SpooledRows(const Workspace& space) : space_(space) {}

  std::size_t size() const { return batches_.size(); }
  void add(std::span<const Column> batch);
  std::vector<Batch> read() const;

 private:
  struct Extent {
    std::size_t first;
    std::size_t size;
  };
  struct Placed {
    DataType type;
    std::size_t rows;
    Extent values, offsets, valid;
  };

  Extent put(const Bytes& bytes);

  const Workspace& space_;
  std::unique_ptr<Spool> spool_;
  std::size_t size_ = 0;
  std::vector<std::vector<Placed>> batches_;
};

}  // namespace hopyard
