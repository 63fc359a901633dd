#pragma once

#include <hopyard/column.h>

#include <memory>
#include <span>

#include "storage/graph/index_store.h"
#include "storage/model/buffer.h"
#include "storage/model/column_view.h"
#include "storage/model/edge_ids.h"
#include "storage/model/memory_limit.h"
#include "storage/model/numbering.h"
#include "storage/model/placement.h"

namespace hopyard {

inline bool is_padding(const Column& ids, std::size_t row) {
  return ids.is_null(row) ||
         (ids.type().kind == Kind::int64 &&
          reinterpret_cast<const std::int64_t*>(ids.bytes().data())[row] == padding_id);
}

/// Open addressing. A slot holds the low half of an id's hash above its row.
struct IdSlots {
  static constexpr std::uint64_t empty = ~std::uint64_t{0};

  const std::uint64_t* slots = nullptr;
  std::uint64_t mask = 0;
  std::uint64_t rows = 0;

  HOPYARD_PORTABLE std::uint64_t home(std::uint64_t hash) const {
    return (hash >> 32 | hash << 32) & mask;
  }

  /// The first row that has the hash and that `accept` takes.
  template <class Accept>
  HOPYARD_PORTABLE NodeIndex probe(std::uint64_t hash, Accept accept) const {
    std::uint64_t at = home(hash);
    for (std::uint64_t tried = 0; tried <= mask; ++tried) {
      const std::uint64_t slot = read_shared(slots[at]);
      if (slot == empty) break;
      const auto row = static_cast<NodeIndex>(slot);
      if (slot >> 32 == (hash & UINT32_MAX) && row < rows && accept(row)) return row;
      at = (at + 1) & mask;
    }
    return no_node;
  }
};

/// Of a row of an INT or STRING column, as IdSlots takes it.
std::uint64_t id_hash(const Column& ids, std::size_t row);

/// Puts a row into slots that have room, and that no other thread reads.
inline void add_slot(std::span<std::uint64_t> slots, std::uint64_t hash, std::size_t row) {
  const IdSlots table{slots.data(), slots.size() - 1};
  std::size_t at = table.home(hash);
  while (slots[at] != IdSlots::empty) at = (at + 1) & table.mask;
  slots[at] = hash << 32 | row;
}

/// The slots of distinct ids, with room for `room` of them.
Buffer<std::uint64_t> hash_ids(const Column& ids, std::size_t room);

/// Writes the row in `known` of each id, or no_node. Without slots, `known` must be consecutive.
void find_ids(const Column& known, std::span<const std::uint64_t> slots, const Column& ids,
              NodeIndex* rows);

/// An index of INT ids, for kernels that take one id at a time.
struct IntegerIdView {
  IdSlots table;  ///< Of the base. Without slots if its ids are consecutive.
  std::int64_t first = 0;
  IdSlots appended;
  ColumnView::Part base_ids;  ///< Empty if they are consecutive.
  ColumnView::Part appended_ids;
  HistoryView deleted;

  HOPYARD_PORTABLE NodeIndex find(std::int64_t wanted) const {
    const auto has_it = [&](NodeIndex row) {
      return id(row) == wanted && deleted.find(row) == nullptr;
    };
    NodeIndex row = no_node;
    if (table.slots != nullptr) {
      row = table.probe(mix(wanted), has_it);
    } else if (const auto at = static_cast<std::uint64_t>(wanted) - first; at < table.rows) {
      row = has_it(at) ? static_cast<NodeIndex>(at) : no_node;
    }
    return row != no_node || appended.slots == nullptr ? row : appended.probe(mix(wanted), has_it);
  }
  /// padding_id for a row past the end.
  HOPYARD_PORTABLE std::int64_t id(std::uint64_t row) const {
    if (row < table.rows && table.slots == nullptr) return first + static_cast<std::int64_t>(row);
    const auto* own = row < table.rows ? base_ids.find<std::int64_t>(row)
                                       : appended_ids.find<std::int64_t>(row - table.rows);
    return own != nullptr ? *own : std::int64_t{padding_id};
  }
};

/// Maps distinct INT or STRING ids to their rows and back. Consecutive integers need no table. The
/// id of a deleted node is null, and that is the only update that an id gets.
class IdIndex {
 public:
  explicit IdIndex(Column ids, const std::shared_ptr<const IndexStore>& store = nullptr);
  /// `ids` are those of `base` with changes, and `appended` has the IdSlots of the added ones.
  IdIndex(const IdIndex& base, StoredColumn ids, Array<std::uint64_t> appended, std::size_t count)
      : ids_(std::move(ids)), slots_(base.slots_), appended_(std::move(appended)), count_(count) {}

  const StoredColumn& ids() const { return ids_; }
  std::size_t size() const { return ids_.size(); }
  /// Of the rows that are no holes.
  std::size_t count() const { return count_; }
  bool has(std::uint64_t row) const {
    return row < size() && (count_ == size() || !ids_.is_null(row));
  }
  Array<NodeIndex> rows() const;

  /// The row of each id, which must be of this index's kind; no_node for a null or unknown one.
  Array<NodeIndex> find(const Column& ids) const;
  /// The id of each row, which is no hole; for padding, null with padding_id in its slot.
  Column ids_of(std::span<const NodeIndex> rows, MemoryLimit limit = {}) const;
  IntegerIdView integer_view(const Placement& place) const;

 private:
  void find_in_changes(const Column& ids, NodeIndex* rows) const;

  StoredColumn ids_;
  Array<std::uint64_t> slots_;  // Of IdSlots; empty if the base's ids are consecutive.
  Array<std::uint64_t> appended_;
  std::size_t count_;
};

/// An INT column, with null and padding_id for padding.
Column ids_of_edges(const EdgeIds& ids, std::span<const EdgeIndex> edges);

}  // namespace hopyard
