// The folder of array files that holds one table's columns, and the indexes built from them.
#pragma once

#include <memory>
#include <string>

#include "storage/graph/graph.h"
#include "storage/store/store.h"

namespace hopyard {

/// Creates the folder, durably, from the table as it is after `change`.
void write_table(const std::string& folder, Change& change, const StoredTable& table,
                 const RowLayout& layout);

/// The rows of one table, and where its indexes are kept.
struct TableArrays {
  RowGroup rows;
  std::shared_ptr<const IndexStore> indexes;
};

/// None if a file is missing or damaged. A table without rows needs no folder.
std::optional<TableArrays> map_table(const std::string& folder, const StoredTable& table,
                                     const RowLayout& layout, MemoryLimit limit);
/// In private memory, for where no file can be written.
TableArrays read_table(Change& change, const StoredTable& table, const RowLayout& layout);

std::shared_ptr<const NodeTable> make_table(const TableArrays& arrays, const StoredTable& table,
                                            const NodeType& type);
std::shared_ptr<const EdgeTable> make_table(const TableArrays& arrays, const StoredTable& table,
                                            const EdgeType& type);

}  // namespace hopyard
