#pragma once

#include <span>

#include "storage/graph/index_store.h"
#include "storage/graph/rows.h"

namespace hopyard {

/// Edges in order of EdgeIndex.
struct EdgeList {
  std::span<const NodeIndex> from;
  std::span<const NodeIndex> to;
  std::span<const std::int64_t> times;  ///< Empty without a TIME.
  EdgeIndex first = 0;                  ///< The index of the first of them.
  bool undirected = false;              ///< Then each is also in the row of `to`, but a loop once.
};

/// A row for each of `nodes` nodes, in order of (time, index), from the store or else built.
Csr load_csr(const EdgeList& edges, std::size_t nodes,
             const std::shared_ptr<const IndexStore>& store, const std::string& name);
/// The same for this process alone. Apart from its longest row, it keeps to the memory limit.
Csr build_csr(const EdgeList& edges, std::size_t nodes, const Workspace& space = {});

}  // namespace hopyard
