// Graph-Learn's tables: under name:type headers, the id or the two ends, then any weight, label and
// timestamp, and then all other attributes in one cell, joined by colons.
#pragma once

#include "storage/commit/source/column_mapping.h"
#include "storage/model/buffer.h"

namespace hopyard {

/// The mapping of a tab-separated file that has this header and first row, if it is such a table.
/// The attributes of the last cell have the positions after it, in order.
std::optional<Mapping> map_graph_learn(const Request& request, std::span<const std::string> header,
                                       std::span<const std::string> row, std::string_view origin);

/// Takes the attributes out of the last cells of some rows, one after another.
class JoinedCells {
 public:
  JoinedCells(Buffer<std::string_view> cells, std::size_t attributes)
      : rest_(std::move(cells)), left_(attributes), is_alone_(attributes == 1) {}

  /// The text of the next attribute. Refuses rows that have too few parts, or too many.
  void next(DataType type, std::span<std::string_view> out, OnRefusal refuse);

 private:
  Buffer<std::string_view> rest_;  // Without an address where the cell is null.
  std::size_t left_;
  bool is_alone_;
};

}  // namespace hopyard
