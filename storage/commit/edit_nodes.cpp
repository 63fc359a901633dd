#include "storage/commit/editor.h"
#include "storage/commit/new_nodes.h"
#include "storage/model/arrays.h"

namespace hopyard {

Array<NodeIndex> Editor::find_given(std::size_t type, const Column& ids, const RowChange& change) {
  Array<NodeIndex> now = find_nodes(type, ids);
  if (!change.found) return now;
  return tabulate<NodeIndex>(now.size(), [&, &then = change.found->nodes](std::size_t row) {
    return now[row] == then[row] ? now[row] : no_node;
  });
}

void Editor::upsert_nodes(const GivenRows& rows, const RowChange& change) {
  const Graph& before = graph();
  const std::size_t type = before.schema.node_type(rows.type);
  const Column& ids = *rows.columns[0];
  const Array<NodeIndex> existing = find_given(type, ids, change);
  NewNodes added(before, type);
  Buffer<NodeIndex> appended;
  Buffer<NodeIndex> updated;
  Buffer<std::uint64_t> nodes;
  for (NodeIndex row = 0; row < rows.size; ++row) {
    if (existing[row] == no_node && change.found) continue;
    const NodeIndex node = existing[row] != no_node ? existing[row] : added.add(ids, row);
    if (node == before.nodes[type]->size() + appended.size()) {
      appended.push_back(row);
    } else {
      updated.push_back(row);
      nodes.push_back(node);
    }
  }
  const std::uint32_t serial = catalog_.nodes[type].serial;
  const Array<NodeIndex> taken =
      appended.empty() ? Array<NodeIndex>(updated) : count_up<NodeIndex>(rows.size);
  const std::optional<Column> labels = labels_of(rows, before.schema.nodes[type], taken);
  if (!appended.empty())
    apply({.type = serial, .columns = pick(rows, 0, appended), .labels = labels});
  std::vector<std::optional<Column>> values = pick(rows, 0, updated);
  values[0].reset();
  if (updated.empty() || std::ranges::none_of(values, &std::optional<Column>::has_value)) return;
  apply({.type = serial,
         .action = Edit::Action::update,
         .keys = nodes.finish(),
         .columns = std::move(values),
         .labels = appended.empty() ? labels : std::nullopt});
}

void Editor::delete_nodes(const GivenRows& rows, const RowChange& change) {
  const std::size_t type = graph().schema.node_type(rows.type);
  const Column& ids = *rows.columns[0];
  const Array<NodeIndex> found = find_given(type, ids, change);
  Buffer<NodeIndex> nodes;
  for (std::size_t row = 0; row < rows.size; ++row) {
    if (found[row] != no_node) {
      nodes.push_back(found[row]);
    } else if (change.on_missing != OnMissing::skip) {
      fail(ErrorCode::unknown_id, "no {} node has the id {} (at position {})", in_quotes(rows.type),
           id_text(ids, row), row);
    }
  }
  std::ranges::sort(nodes);
  nodes.resize(std::ranges::unique(nodes).begin() - nodes.begin());
  if (nodes.empty()) return;
  remove_edges_of(type, nodes);
  apply({catalog_.nodes[type].serial, Edit::Action::remove,
         tabulate<std::uint64_t>(nodes.size(), [&](std::size_t i) { return nodes[i]; })});
}

}  // namespace hopyard
