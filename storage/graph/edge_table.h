#pragma once

#include <hopyard/column.h>

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "storage/graph/index_store.h"
#include "storage/graph/lazy.h"
#include "storage/graph/memo.h"
#include "storage/graph/rows.h"
#include "storage/model/bits.h"
#include "storage/model/buffer.h"
#include "storage/model/edge_ids.h"
#include "storage/model/stored_column.h"

namespace hopyard {

/// The node at one end of each edge.
struct EdgeEnds {
  EdgeEnds(Array<NodeIndex> base = {}, Array<NodeIndex> appended = {})
      : base(std::move(base)), appended(std::move(appended)) {}

  std::size_t size() const { return base.size() + appended.size(); }
  NodeIndex operator[](EdgeIndex edge) const {
    return edge < base.size() ? base[edge] : appended[edge - base.size()];
  }
  /// Shares the memory where it can.
  Array<NodeIndex> slice(EdgeIndex first, std::size_t count) const;
  /// no_node for an edge past the end.
  Array<NodeIndex> pick(std::span<const EdgeIndex> edges) const;

  Array<NodeIndex> base;
  Array<NodeIndex> appended;
};

/// The edges of one type, by EdgeIndex.
struct EdgeData {
  EdgeIds ids;
  EdgeEnds src;
  EdgeEnds dst;
  std::vector<StoredColumn> columns;
  std::optional<std::size_t> time_column;
  bool undirected = false;
  /// How many nodes of the two end types the rows cover. Later nodes have none of these edges.
  std::size_t src_nodes = 0;
  std::size_t dst_nodes = 0;
};

class RowVersions;

/// Edges, with rows that are built or loaded on first use. Thread-safe.
class EdgeTable {
 public:
  /// What has happened to the edges of a base, beyond what EdgeData says.
  struct Changes {
    std::shared_ptr<const EdgeTable> base;
    HistoryArrays removed;
    std::size_t removed_count = 0;
    /// Each removal, and each update that the order or the indexes of a row may depend on.
    Array<EdgeIndex> moved;
    std::shared_ptr<RowVersions> rows;
  };

  /// A base. Its data has no changes.
  explicit EdgeTable(EdgeData data, std::shared_ptr<const IndexStore> store = nullptr)
      : data_(std::move(data)), store_(std::move(store)), visible_count_(size()) {}
  EdgeTable(EdgeData data, Changes changes)
      : data_(std::move(data)),
        changes_(std::move(changes)),
        visible_count_(size() - changes_.removed_count) {}
  /// Those edges of `whole` whose bit is set, which must be visible in it. They keep their indexes.
  EdgeTable(const std::shared_ptr<const EdgeTable>& whole, Bitmap visible);

  /// The table that has the same base rows and no changes, and that keeps the indexes over them.
  const EdgeTable& base() const { return changes_.base ? *changes_.base : *this; }
  const Changes& changes() const { return changes_; }
  const EdgeData& data() const { return data_; }
  /// One more than the greatest EdgeIndex.
  std::size_t size() const { return data_.src.size(); }

  bool hides_edges() const { return visible_count_ != size(); }
  std::size_t visible_count() const { return visible_count_; }
  bool is_visible(EdgeIndex edge) const {
    return edge < size() && (visible_.empty() ? changes_.removed.view().find(edge) == nullptr
                                              : has_bit(visible_.data(), edge));
  }
  /// no_edge unless a visible edge has the id.
  EdgeIndex find(std::int64_t id) const {
    const EdgeIndex edge = data_.ids.view().index(id);
    return is_visible(edge) ? edge : no_edge;
  }
  Array<EdgeIndex> visible_edges() const;
  /// A Bitmap of them, to make another view from.
  Buffer<std::uint64_t> visible_bits() const;

  /// The visible edges from source to destination, or back. An undirected type has only the first.
  const Rows& rows(bool reverse) const {
    return rows_[reverse ? 1 : 0].get([&] { return load_rows(reverse); });
  }
  /// Puts the forward rows into the store. Unlike rows(), it stops at the caller's Watch, and so is
  /// for a table that no other thread has yet.
  void store_rows() const { load_rows(false); }

  /// Where indexes over the base rows are kept between processes; null if they are not.
  const std::shared_ptr<const IndexStore>& store() const { return store_; }
  const Memo& memo() const { return memo_; }

 private:
  friend class RowVersions;

  Rows load_rows(bool reverse) const;

  EdgeData data_;
  Changes changes_;
  mutable std::array<std::optional<AppendedRows>, 2> appended_rows_;  // RowVersions guards them.
  std::shared_ptr<const IndexStore> store_;
  std::shared_ptr<const EdgeTable> whole_;
  Bitmap visible_;
  std::size_t visible_count_ = 0;
  std::array<Lazy<Rows>, 2> rows_;
  Memo memo_;
};

}  // namespace hopyard
