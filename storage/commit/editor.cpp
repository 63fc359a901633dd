#include "storage/commit/editor.h"

#include "storage/model/fail.h"
#include "storage/model/take.h"

namespace hopyard {

void Editor::run(const RowChange& change) {
  const auto has_type = [&](const std::vector<StoredTable>& tables) {
    return std::ranges::contains(tables, change.found->serial, &StoredTable::serial);
  };
  if (change.found && !has_type(catalog_.nodes) && !has_type(catalog_.edges)) return;
  const GivenRows rows = change.rows.as_of(catalog_.schema);
  if (rows.size > max_nodes_per_type) {
    fail(ErrorCode::limit, "{} rows are past the limit of {}", rows.size, max_nodes_per_type);
  }
  if (rows.size == 0) {
    if (rows.use == RowUse::add_edges) edge_ids.emplace_back();
    return;
  }
  switch (rows.use) {
    case RowUse::upsert_nodes:
      return upsert_nodes(rows, change);
    case RowUse::delete_nodes:
      return delete_nodes(rows, change);
    case RowUse::add_edges:
      return add_edges(rows, change.on_missing, change.duplicates);
    default:
      return change_edges(rows, change.on_missing);
  }
}

const Graph& Editor::graph() {
  if (std::exchange(is_stale_, false)) graph_ = live_.current();
  return graph_;
}

Array<NodeIndex> Editor::find_nodes(std::size_t type, const Column& ids) {
  require_sound_keys(generation_, catalog_.nodes[type].serial);
  return graph().nodes[type]->ids.find(ids);
}

const EdgeTable& Editor::searched_edges(std::size_t type) {
  require_sound_keys(generation_, catalog_.edges[type].serial);
  return *graph().edges[type];
}

void Editor::apply(Edit edit) {
  is_stale_ = true;
  live_.apply(edits.emplace_back(std::move(edit)));
}

std::vector<std::optional<Column>> Editor::pick(const GivenRows& rows, std::size_t first,
                                                std::span<const NodeIndex> picked) {
  const bool is_all = std::ranges::equal(picked, std::views::iota(std::size_t{0}, rows.size));
  std::vector<std::optional<Column>> columns;
  for (const std::optional<Column>& column : std::span(rows.columns).subspan(first)) {
    columns.push_back(column && !is_all ? take(*column, picked) : column);
  }
  return columns;
}

std::optional<Column> Editor::labels_of(const GivenRows& rows, const ElementType& type,
                                        std::span<const NodeIndex> picked) {
  const std::optional<std::size_t> at = type.find(Role::label);
  if (!at || type.columns[*at].type.kind != Kind::string) return std::nullopt;
  const std::optional<Column>& given =
      rows.columns[rows.columns.size() - type.columns.size() + *at];
  if (!given) return std::nullopt;
  NumberedValues labels(Kind::string);
  labels.add_all(take(*given, picked));
  if (byte_size(type.label_names) + byte_size(labels.values()) > LabelNames::max_bytes) {
    LabelNames(type).add(labels.values());  // Throws unless most are known.
  }
  return labels.copy();
}

std::string Editor::id_text(const Column& ids, std::size_t row) {
  if (ids.is_null(row)) return "null";
  return ids.type().kind == Kind::string ? in_quotes(ids.string(row)) : ids.text(row);
}

}  // namespace hopyard
