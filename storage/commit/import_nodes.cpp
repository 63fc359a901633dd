#include "storage/commit/import_nodes.h"

#include <xxhash.h>

#include "storage/commit/checked_reader.h"
#include "storage/commit/new_nodes.h"
#include "storage/commit/spooled_rows.h"
#include "storage/model/parallel.h"
#include "storage/model/take.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

// Stands for each row's values, so that a repeated id can be compared with a row long since
// written.
Buffer<std::uint64_t> fingerprints(const RowBatch& batch, std::size_t columns) {
  Buffer<std::uint64_t> hashes(batch.size, 0);
  parallel_for(batch.size, 2048, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 1; i < columns; ++i) {
      for (std::size_t row = begin; row < end; ++row) {
        const std::optional<Column>& column = batch.columns[i];
        if (!column || column->is_null(row)) continue;
        const std::span<const std::byte> value = row_bytes(*column, row);
        hashes[row] = XXH3_64bits_withSeed(value.data(), value.size(), hashes[row] + i);
      }
    }
  });
  return hashes;
}

// For the column that a matrix would fill only because it has its shape.
void require_empty(const Column& values, const ColumnDef& column) {
  if (std::ranges::count(values.valid(), 0) == std::ssize(values)) return;
  fail(ErrorCode::data,
       "the matrix suits only the column {0}, which has values already; to replace them, say "
       "columns "
       "= {{{1}: '0:{2}'}}, or else add a column with the file's name",
       in_quotes(column.name), column.name, std::max(column.type.dim, 1U));
}

// New values for nodes that exist, which wait in a spool.
class Updates {
 public:
  explicit Updates(const Workspace& space) : values_(space) {}

  std::size_t size() const { return places_.size(); }

  // Gives the fingerprint of the node's first row.
  std::uint64_t add(NodeIndex node, NodeIndex row, std::uint64_t fingerprint) {
    const Place place{fingerprint, static_cast<std::uint32_t>(values_.size()),
                      static_cast<NodeIndex>(rows_.size())};
    const auto [entry, is_first] = places_.try_emplace(node, place);
    if (is_first) rows_.push_back(row);
    return entry->second.fingerprint;
  }

  // After the add() of its rows. A column that it lacks is spooled without rows.
  void end_batch(const RowBatch& batch, std::size_t columns) {
    if (rows_.empty()) return;
    std::vector<Column> values;
    for (const std::optional<Column>& given : std::span(batch.columns).first(columns).subspan(1)) {
      values.push_back(!given ? Column()
                       : rows_.size() == batch.size
                           ? *given
                           : take(*given, std::span<const NodeIndex>(rows_)));
    }
    values_.add(values);
    rows_.resize(0);
  }

  // `before` is the table without the nodes that the import has added.
  void apply(Draft& draft, std::size_t type, const StoredTable& before) const {
    if (places_.empty()) return;
    const std::vector<SpooledRows::Batch> batches = values_.read();
    StoredTable& table = draft.catalog.nodes[type];
    // Only another id tells the table from what an earlier import of this commit made of it.
    const bool moves = before.changed == draft.catalog.version;
    const StoredTable scanned = moves ? table : before;
    if (moves) table.id = draft.catalog.next_table++;
    draft.change.scan(scanned, RowLayout(draft.catalog.schema.nodes[type]), [&](RowGroup group) {
      Watched::check();
      if (update(group, batches) || moves) draft.change.put(table.id, group);
    });
    if (moves) draft.change.drop(scanned.id);
    table.changed = draft.catalog.version;
  }

 private:
  struct Place {
    std::uint64_t fingerprint;
    std::uint32_t batch;
    NodeIndex row;
  };

  // False if none of its nodes has any.
  bool update(RowGroup& group, std::span<const SpooledRows::Batch> batches) const {
    std::vector<const Place*> places(group.size());
    for (std::size_t row = 0; row < places.size(); ++row) {
      const auto found = places_.find(static_cast<NodeIndex>(group.first + row));
      if (found != places_.end()) places[row] = &found->second;
    }
    bool has_changed = false;
    for (std::size_t i = 0; i + 1 < group.columns.size(); ++i) {
      const auto is_given = [&](const Place* own) {
        return own != nullptr && batches[own->batch][i].size() != 0;
      };
      if (std::ranges::none_of(places, is_given)) continue;
      Column& column = group.columns[i + 1];
      ColumnBuilder merged(column.type());
      for (std::size_t row = 0; const Place* own : places) {
        is_given(own) ? merged.append(batches[own->batch][i], own->row)
                      : merged.append(column, row);
        ++row;
      }
      column = merged.finish();
      has_changed = true;
    }
    return has_changed;
  }

  boost::unordered_flat_map<NodeIndex, Place> places_;
  Buffer<NodeIndex> rows_;  // Of the current batch.
  SpooledRows values_;
};

}  // namespace

ImportReport draft_nodes(Draft& draft, PlannedImport& plan) {
  const Wanted wanted = plan.wanted(draft.catalog.schema);
  const std::size_t type = draft.catalog.schema.node_type(plan.type());
  NodeType& declared = draft.catalog.schema.nodes[type];
  const IdIndex& existing = draft.graph.nodes[type]->ids;
  const StoredTable before = draft.catalog.nodes[type];
  ImportReport report;
  CheckedReader reader(plan.source, plan.options, wanted, RowUse::upsert_nodes, declared.name,
                       report);
  LabelNames labels(declared);
  NewNodes added(draft.graph, type);
  Buffer<std::uint64_t> added_fingerprints;
  Updates updates(draft.space);
  bool has_implied_ids = false;

  while (std::optional<RowBatch> batch = reader.next()) {
    if (batch->guessed_column && !has_implied_ids) {
      require_empty(draft.graph.nodes[type]->columns[*batch->guessed_column - 1].base(),
                    wanted.columns[*batch->guessed_column]);
    }
    has_implied_ids = batch->has_implied_ids;
    const Column& ids = *batch->columns[0];
    const Array<NodeIndex> found = existing.find(ids);
    const Buffer<std::uint64_t> hashes = fingerprints(*batch, wanted.declared());
    Buffer<NodeIndex> appended;
    for (NodeIndex row = 0; row < batch->size; ++row) {
      added.expect(ids, row + 16);
      if (batch->is_rejected(row)) continue;
      std::uint64_t first_seen = hashes[row];
      if (found[row] != no_node) {
        first_seen = updates.add(found[row], row, hashes[row]);
      } else if (const std::size_t at = added.add(ids, row) - before.rows;
                 at < added_fingerprints.size()) {
        first_seen = added_fingerprints[at];
      } else {
        added_fingerprints.push_back(hashes[row]);
        appended.push_back(row);
      }
      if (first_seen != hashes[row]) {
        reader.rows().reject(*batch, row, 0, "an earlier row has this id with other values");
      }
    }
    const Array<NodeIndex> kept = accepted_rows(*batch);
    report.rows_loaded += kept.size();
    reader.note_labels(*batch, kept, labels);
    updates.end_batch(*batch, wanted.declared());
    draft.append(draft.catalog.nodes[type], {.columns = reader.pick(*batch, appended, 0)});
  }
  if (has_implied_ids && added.size() != 0 && updates.size() < existing.count()) {
    fail(ErrorCode::data,
         "the matrix has no ids, so its rows stand for the nodes 0, 1, 2 and so on, but {} has "
         "other "
         "ids; import a table of the ids and the matrix",
         in_quotes(declared.name));
  }
  declared.label_names = labels.names();
  updates.apply(draft, type, before);
  return report;
}

}  // namespace hopyard
