#include <array>
#include <map>

#include "storage/commit/editor.h"
#include "storage/commit/new_nodes.h"
#include "storage/graph/neighbor_index.h"
#include "storage/model/arrays.h"

namespace hopyard {
namespace {

// Calls visit(i, edge) for every edge from src[i] to dst[i].
void for_each_edge_between(const EdgeTable& table, std::span<const NodeIndex> src,
                           std::span<const NodeIndex> dst,
                           FunctionRef<void(std::size_t, EdgeIndex)> visit) {
  const Rows& rows = table.rows(false);
  const NeighborIndex index({table, false});
  index.for_each_pair(rows.view(), src, dst, [&](std::size_t i, const Row& row) {
    index.for_each_rank(row, dst[i], [&](std::uint64_t rank) {
      visit(i, rows.edge(row.position(rank)));
      return true;
    });
  });
}

Array<std::uint64_t> keys_of(const EdgeTable& table, std::span<const EdgeIndex> edges) {
  return ids_of_edges(table.data().ids, edges).bytes().as<std::uint64_t>();
}

// Rows of a source, and the nodes at their ends.
struct NewEdges {
  void add(NodeIndex row, NodeIndex from, NodeIndex to) {
    rows.push_back(row);
    src.push_back(from);
    dst.push_back(to);
  }

  // Keeps the first or the last row of each pair of ends, and gives the edges that those replace.
  Buffer<EdgeIndex> drop_duplicates(const EdgeTable& table, Duplicates duplicates) {
    const auto key = [&](std::size_t i) {
      const bool is_turned = table.data().undirected && dst[i] < src[i];
      return std::uint64_t{is_turned ? dst[i] : src[i]} << 32 | (is_turned ? src[i] : dst[i]);
    };
    boost::unordered_flat_map<std::uint64_t, std::size_t> winners;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::size_t& winner = winners.try_emplace(key(i), i).first->second;
      if (duplicates == Duplicates::last) winner = i;
    }
    Buffer<EdgeIndex> replaced;
    for_each_edge_between(table, src, dst, [&](std::size_t i, EdgeIndex edge) {
      if (duplicates == Duplicates::first) winners[key(i)] = SIZE_MAX;
      if (winners[key(i)] == i) replaced.push_back(edge);
    });
    NewEdges kept;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (winners[key(i)] == i) kept.add(rows[i], src[i], dst[i]);
    }
    *this = std::move(kept);
    return replaced;
  }

  Buffer<NodeIndex> rows;
  Buffer<NodeIndex> src;
  Buffer<NodeIndex> dst;
};

}  // namespace

void Editor::add_edges(const GivenRows& rows, OnMissing on_missing, Duplicates duplicates) {
  const Graph& before = graph();
  const Relation relation = find_relation(before.schema, rows.type);
  const std::array types = {relation.from, relation.to};
  const std::array found = {find_nodes(types[0], *rows.columns[0]),
                            find_nodes(types[1], *rows.columns[1])};
  std::map<std::uint32_t, NewNodes> created;
  const auto exists = [&](std::size_t end, std::size_t row) {
    if (found[end][row] != no_node) return true;
    const bool can_exist = !is_padding(*rows.columns[end], row);
    if (on_missing == OnMissing::skip || (on_missing == OnMissing::create && can_exist)) {
      return on_missing == OnMissing::create;
    }
    fail(ErrorCode::unknown_id, "no {} node has the id {} (the {} at position {}){}",
         in_quotes(before.schema.nodes[types[end]].name), id_text(*rows.columns[end], row),
         rows.wanted[end].name, row,
         can_exist ? "; upsert it first, or set on_missing to 'create' or 'skip'" : "");
  };
  const auto node = [&](std::size_t end, std::size_t row) {
    if (found[end][row] != no_node) return found[end][row];
    return created.try_emplace(types[end], before, types[end])
        .first->second.add(*rows.columns[end], row);
  };
  NewEdges edges;
  for (NodeIndex row = 0; row < rows.size; ++row) {
    if (!exists(0, row) || !exists(1, row)) continue;
    const NodeIndex src = node(0, row);
    edges.add(row, src, node(1, row));
  }

  const std::shared_ptr<const EdgeTable> table = before.edges[relation.edge_type];
  Buffer<EdgeIndex> replaced;
  if (duplicates != Duplicates::keep)
    replaced = edges.drop_duplicates(searched_edges(relation.edge_type), duplicates);
  const std::optional<Column> labels =
      labels_of(rows, before.schema.edges[relation.edge_type], edges.rows);
  Buffer<std::int64_t> ids(rows.size, padding_id);
  for (std::int64_t next = table->data().ids.next; const NodeIndex row : edges.rows)
    ids[row] = next++;
  edge_ids.push_back(ids.finish());

  for (const auto& [type, nodes] : created) {
    std::vector<std::optional<Column>> columns(1 + before.nodes[type]->columns.size());
    columns[0] = copy_of(nodes.ids());
    apply({.type = catalog_.nodes[type].serial, .columns = std::move(columns)});
  }
  remove_edges(relation.edge_type, std::move(replaced));
  if (edges.rows.empty()) return;
  apply({.type = catalog_.edges[relation.edge_type].serial,
         .src = edges.src.finish(),
         .dst = edges.dst.finish(),
         .columns = pick(rows, 2, edges.rows),
         .labels = labels});
}

void Editor::change_edges(const GivenRows& rows, OnMissing on_missing) {
  const Graph& before = graph();
  const Relation relation = find_relation(before.schema, rows.type);
  const EdgeTable& table = *before.edges[relation.edge_type];
  Buffer<NodeIndex> picked;
  Buffer<EdgeIndex> edges;
  std::vector<bool> is_found(rows.size);
  const auto add = [&](std::size_t row, EdgeIndex edge) {
    picked.push_back(row);
    edges.push_back(edge);
    is_found[row] = true;
  };
  const std::optional<Column>& ids = rows.columns[0];
  if (ids) {
    const Array<std::int64_t> values = ids->values<std::int64_t>();
    for (std::size_t row = 0; row < rows.size; ++row) {
      const EdgeIndex edge = ids->is_null(row) ? no_edge : table.find(values[row]);
      if (edge != no_edge) add(row, edge);
    }
  } else {
    for_each_edge_between(searched_edges(relation.edge_type),
                          find_nodes(relation.from, *rows.columns[1]),
                          find_nodes(relation.to, *rows.columns[2]), add);
  }
  const std::size_t lost = std::ranges::find(is_found, false) - is_found.begin();
  if (lost != rows.size && on_missing != OnMissing::skip) {
    fail(ErrorCode::unknown_id, "no {} edge {} (at position {})", in_quotes(rows.type),
         ids ? "has the edge_id " + id_text(*ids, lost)
             : "goes from " + id_text(*rows.columns[1], lost) + " to " +
                   id_text(*rows.columns[2], lost),
         lost);
  }
  if (rows.use == RowUse::delete_edges) return remove_edges(relation.edge_type, std::move(edges));
  std::vector<std::optional<Column>> values = pick(rows, 3, picked);
  if (edges.empty() || std::ranges::none_of(values, &std::optional<Column>::has_value)) return;
  apply({.type = catalog_.edges[relation.edge_type].serial,
         .action = Edit::Action::update,
         .keys = keys_of(table, edges),
         .columns = std::move(values),
         .labels = labels_of(rows, before.schema.edges[relation.edge_type], picked)});
}

void Editor::remove_edges(std::size_t type, Buffer<EdgeIndex> edges) {
  std::ranges::sort(edges);
  edges.resize(std::ranges::unique(edges).begin() - edges.begin());
  if (edges.empty()) return;
  apply({catalog_.edges[type].serial, Edit::Action::remove, keys_of(*graph().edges[type], edges)});
}

void Editor::remove_edges_of(std::size_t node_type, std::span<const NodeIndex> nodes) {
  for (std::size_t type = 0; type < catalog_.edges.size(); ++type) {
    const EdgeType& declared = catalog_.schema.edges[type];
    const Relation forward = find_relation(catalog_.schema, declared.name);
    Buffer<EdgeIndex> edges;
    for (const bool reverse : {false, true}) {
      if ((reverse ? forward.to : forward.from) != node_type || (reverse && declared.undirected))
        continue;
      const Rows& rows = searched_edges(type).rows(reverse);
      read_rows(rows.view(), nodes, [&](std::size_t, const Row& row) {
        for (std::uint64_t rank = 0; rank < row.size; ++rank)
          edges.push_back(rows.edge(row.position(rank)));
      });
    }
    remove_edges(type, std::move(edges));
  }
}

}  // namespace hopyard
