#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "storage/commit/draft.h"
#include "storage/commit/spooled_rows.h"

namespace hopyard {

/// The edges of an import that cannot be written as they come, because some may be duplicates or
/// they bring their own ids. They wait in spools, behind those that the type has.
class HeldEdges {
 public:
  /// `existing` has no changes, and is null if there are no such edges.
  HeldEdges(const EdgeTable* existing, const EdgeType& declared, bool has_ids,
            const Workspace& space);

  /// For ids that are about to be added: calls refuse(i) for each that an edge has.
  void claim_ids(std::span<const std::int64_t> ids, FunctionRef<void(std::size_t)> refuse);
  void add(const RowGroup& group);

  /// Gives the number of added edges that are dropped. All ends are below `nodes`.
  std::uint64_t drop_duplicates(Duplicates duplicates, std::array<std::size_t, 2> nodes);

  /// Whether the existing edges must be written anew, for a table whose next id is this.
  bool disturbs_existing(std::int64_t next_id) const;
  /// Gives the edges that stay, in order of their ids. Added ones without any come last.
  void write(bool with_existing, FunctionRef<void(RowGroup)> use);

 private:
  void add_ends(const RowGroup& group);
  Csr order_by_id(std::size_t first) const;
  RowGroup gather(std::span<const EdgeIndex> rows) const;
  bool stays(EdgeIndex row) const { return dropped_.empty() || !has_bit(dropped_.data(), row); }

  const EdgeTable* existing_;
  const EdgeType& declared_;
  const bool has_ids_;
  const Workspace& space_;
  const std::size_t existing_rows_ = existing_ != nullptr ? existing_->size() : 0;

  std::unique_ptr<Spool> src_spool_ = space_.make_spool();
  std::unique_ptr<Spool> dst_spool_ = space_.make_spool();
  std::unique_ptr<Spool> id_spool_ = space_.make_spool();
  SpooledRows column_spool_{space_};
  std::size_t rows_ = 0;
  std::vector<std::size_t> batch_starts_ = {0};  // The existing edges are the first batch.
  std::size_t widest_row_ = 1;

  std::int64_t least_id_ = INT64_MAX;  // Of the added edges.
  std::int64_t greatest_id_ = -1;
  // Bits for 64 ids at a time, from when the added ones stop rising.
  std::optional<boost::unordered_flat_map<std::int64_t, std::uint64_t>> claimed_;

  Buffer<std::uint64_t> dropped_;
  bool drops_existing_ = false;

  // Once all have come.
  Array<NodeIndex> src_, dst_;
  Array<std::int64_t> ids_;
  std::vector<SpooledRows::Batch> batches_;
};

}  // namespace hopyard
