#include "storage/commit/import_edges.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "storage/commit/checked_reader.h"
#include "storage/commit/held_edges.h"
#include "storage/commit/new_nodes.h"
#include "storage/model/arrays.h"
#include "storage/snapshot/damage.h"

namespace hopyard {
namespace {

// Leaves room for the ids that the database assigns afterwards.
constexpr std::int64_t max_edge_id = std::int64_t{1} << 62;
constexpr const char* renumbering =
    "to number the edges anew, map edge_id to null in the option columns";

using Ends = std::array<Array<NodeIndex>, 2>;

class EdgeImport {
 public:
  EdgeImport(Draft& draft, PlannedImport& plan)
      : draft_(draft), plan_(plan), wanted_(plan.wanted(draft.catalog.schema)) {}

  ImportReport run() {
    apply_mode();
    while (std::optional<RowBatch> batch = reader_.next()) take(*batch);
    if (held_) write_held();
    declared_.label_names = labels_.names();
    write_created_nodes();
    return std::move(report_);
  }

 private:
  void apply_mode() {
    if (table_.rows == 0) return;
    if (!options_.mode) {
      fail(ErrorCode::argument,
           "{} has {} edges already; say mode = 'append' to add to them, or mode = 'replace'",
           in_quotes(declared_.name), table_.rows);
    }
    if (options_.mode == ImportMode::replace) draft_.clear(table_);
  }

  void take(RowBatch& batch) {
    const std::optional<Column>& ids = batch.columns[id_column_];
    if (has_ids_.value_or(ids.has_value()) != ids.has_value()) {
      fail(ErrorCode::data, "only some of the files have the column edge_id; {}", renumbering);
    }
    has_ids_ = ids.has_value();
    if (!held_ && (ids || options_.duplicates != Duplicates::keep)) {
      held_.emplace(table_.rows == 0 ? nullptr : draft_.graph.edges[type_].get(), declared_,
                    *has_ids_, draft_.space);
    }
    const Ends found = {find(0, *batch.columns[0]), find(1, *batch.columns[1])};
    const bool are_found =
        all_below<NodeIndex>(found[0], no_node) && all_below<NodeIndex>(found[1], no_node);
    for (std::size_t row = 0; !are_found && row < batch.size; ++row) {
      for (std::size_t end = 0; end < 2 && !batch.is_rejected(row); ++end) {
        if (found[end][row] == no_node) judge_missing(batch, row, end);
      }
    }
    if (ids) judge_ids(batch);

    const Array<NodeIndex> rows = accepted_rows(batch);
    const Ends ends = are_found && batch.rejected.empty() ? found : create_ends(batch, rows, found);
    RowGroup group{.src = ends[0], .dst = ends[1], .columns = reader_.pick(batch, rows, 2)};
    if (ids)
      group.ids = pick<std::int64_t, NodeIndex>(ids->values<std::int64_t>(), rows, padding_id);
    report_.rows_loaded += rows.size();
    held_ ? held_->add(group) : write(std::move(group));
  }

  Array<NodeIndex> find(std::size_t end, const Column& ids) const {
    Array<NodeIndex> found = draft_.graph.nodes[ends_[end]]->ids.find(ids);
    const auto created = created_.find(ends_[end]);
    if (created == created_.end() || all_below<NodeIndex>(found, no_node)) return found;
    return created->second.complete(ids, found);
  }

  // Rejects the row, unless its end is to be created.
  void judge_missing(RowBatch& batch, std::size_t row, std::size_t end) {
    const bool can_exist = !is_padding(*batch.columns[end], row);
    if (can_exist && plan_.creates_end(end)) return;
    const bool skips = options_.on_missing == OnMissing::skip;
    const std::string& problem = can_exist ? unknown_end_[end] : null_end_;
    skips ? reader_.rows().skip(batch, row, end, problem)
          : reader_.rows().reject(batch, row, end, problem);
  }

  std::string describe_unknown_end(std::string_view type) const {
    return fmt::format("no {} node has this id{}", in_quotes(type),
                       options_.on_missing == OnMissing::skip
                           ? ""
                           : "; import it first, or set on_missing to 'create' or 'skip'");
  }

  void judge_ids(RowBatch& batch) {
    const Column& column = *batch.columns[id_column_];
    const Array<std::int64_t> ids = column.values<std::int64_t>();
    const auto reject = [&](std::size_t row, std::string_view problem) {
      reader_.rows().reject(batch, row, id_column_, fmt::format("{}; {}", problem, renumbering));
    };
    for (std::size_t row = 0; row < batch.size; ++row) {
      if (column.is_null(row) || ids[row] < 0 || ids[row] > max_edge_id)
        reject(row, "an edge_id is from 0 to 2^62");
    }
    const Array<NodeIndex> rows = accepted_rows(batch);
    held_->claim_ids(pick<std::int64_t, NodeIndex>(ids, rows, padding_id),
                     [&](std::size_t i) { reject(rows[i], "another edge has this id"); });
  }

  // Nodes are numbered as they first appear.
  Ends create_ends(const RowBatch& batch, std::span<const NodeIndex> rows, const Ends& found) {
    std::array<NewNodes*, 2> created{};
    std::array<Buffer<NodeIndex>, 2> nodes;
    for (std::size_t end = 0; end < 2; ++end) {
      created[end] = &created_.try_emplace(ends_[end], draft_.graph, ends_[end]).first->second;
      nodes[end].resize(rows.size());
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t end = 0; end < 2; ++end) {
        const NodeIndex node = found[end][rows[i]];
        nodes[end][i] = node != no_node ? node : created[end]->add(*batch.columns[end], rows[i]);
      }
    }
    return {nodes[0].finish(), nodes[1].finish()};
  }

  void write(RowGroup group) {
    const std::optional<std::size_t> label = declared_.find(Role::label);
    if (label && group.columns[*label].type().kind == Kind::string)
      labels_.add(group.columns[*label]);
    draft_.append(table_, std::move(group));
  }

  void write_held() {
    if (options_.duplicates != Duplicates::keep) {
      const auto count = [&](std::size_t type) {
        return draft_.graph.nodes[type]->size() +
               (created_.contains(type) ? created_.at(type).size() : 0);
      };
      const std::uint64_t dropped =
          held_->drop_duplicates(options_.duplicates, {count(ends_[0]), count(ends_[1])});
      report_.rows_loaded -= dropped;
      report_.rows_skipped += dropped;
      if (dropped != 0 && report_.reasons.size() < ImportReport::max_reasons) {
        report_.reasons.push_back(fmt::format("{} rows repeat the ends of another edge", dropped));
      }
    }
    const bool rewrites = held_->disturbs_existing(static_cast<std::int64_t>(table_.next));
    if (rewrites) {
      require_sound(draft_.generation(), table_.serial);
      draft_.clear(table_);
    }
    held_->write(rewrites, [&](RowGroup group) { write(std::move(group)); });
  }

  void write_created_nodes() {
    for (const auto& [type, nodes] : created_) {
      const Column ids = nodes.ids();
      report_.nodes_created += ids.size();
      const RowLayout layout(draft_.catalog.schema.nodes[type]);
      std::size_t width = 1;
      for (const DataType column : layout.types) width += column.width();
      const std::size_t step = std::clamp(max_chunk_bytes / width, 1UZ, max_chunk_rows);
      for (std::size_t first = 0; first < ids.size(); first += step) {
        RowGroup group{.columns = {ids.slice(first, std::min(step, ids.size() - first))}};
        for (const DataType column : std::span(layout.types).subspan(1)) {
          group.columns.push_back(null_column(column, group.size()));
        }
        draft_.append(draft_.catalog.nodes[type], std::move(group));
      }
    }
  }

  Draft& draft_;
  PlannedImport& plan_;
  const Wanted wanted_;
  const ImportOptions& options_ = plan_.options;
  const std::size_t id_column_ = wanted_.declared();
  const std::size_t type_ = draft_.catalog.schema.edge_type(plan_.type());
  EdgeType& declared_ = draft_.catalog.schema.edges[type_];
  StoredTable& table_ = draft_.catalog.edges[type_];
  const std::array<std::size_t, 2> ends_ = {draft_.catalog.schema.node_type(declared_.src_type),
                                            draft_.catalog.schema.node_type(declared_.dst_type)};
  const std::array<std::string, 2> unknown_end_ = {describe_unknown_end(declared_.src_type),
                                                   describe_unknown_end(declared_.dst_type)};
  const std::string null_end_ = "the end of an edge cannot be null or -1";
  ImportReport report_;
  CheckedReader reader_{plan_.source,      options_,       wanted_,
                        RowUse::add_edges, declared_.name, report_};
  LabelNames labels_{declared_};
  std::map<std::size_t, NewNodes> created_;
  std::optional<bool> has_ids_;
  std::optional<HeldEdges> held_;
};

}  // namespace

ImportReport draft_edges(Draft& draft, PlannedImport& plan) {
  return EdgeImport(draft, plan).run();
}

}  // namespace hopyard
