#include "storage/commit/draft.h"

#include "storage/commit/fold.h"

namespace hopyard {

Draft::Draft(const Base& base, Store& store, Graph from, std::uint64_t version)
    : graph(std::move(from)),
      catalog(graph.generation->catalog()),
      change(store),
      space(workspace_in(base.folder(), base.limit())),
      base_(base),
      first_(graph.generation) {
  catalog.version = version;
}

void Draft::fold(std::uint32_t serial) {
  require_sound(generation(), serial);
  const auto write = [&](auto Catalog::* stored, auto Schema::* types, const auto& tables) {
    const std::size_t at = position_of(catalog.*stored, serial);
    if (at == (catalog.*stored).size()) return;
    const std::size_t old = position_of(generation().catalog().*stored, serial);
    StoredTable& table = (catalog.*stored)[at];
    change.drop(std::exchange(table.id, catalog.next_table++));
    table.changed = catalog.version;
    write_rows(*tables[old], (graph.schema.*types)[old], (catalog.schema.*types)[at], table,
               change);
  };
  write(&Catalog::nodes, &Schema::nodes, graph.nodes);
  write(&Catalog::edges, &Schema::edges, graph.edges);
}

void Draft::refresh() {
  const Catalog& before = generation().catalog();
  const auto node_count = [&](const std::string& name) {
    const StoredTable& table = catalog.nodes[catalog.schema.node_type(name)];
    const std::size_t old = position_of(before.nodes, table.serial);
    return std::max(table.rows, old < graph.nodes.size() ? graph.nodes[old]->size() : 0);
  };
  for (std::size_t i = 0; i < catalog.edges.size(); ++i) {
    if (std::ranges::contains(before.edges, catalog.edges[i])) continue;
    catalog.edges[i].src_nodes = node_count(catalog.schema.edges[i].src_type);
    catalog.edges[i].dst_nodes = node_count(catalog.schema.edges[i].dst_type);
  }
  next = base_.prepare(catalog, change, &generation());
}

void Draft::move_on(LiveGraph& live) {
  refresh();
  live = next->live({&live});
  graph = live.current();
}

void Draft::settle(LiveGraph& live, std::span<const std::uint32_t> serials) {
  const std::uint32_t tables_before = catalog.next_table;
  for (const StoredTable& table : catalog.tables()) {
    if (std::ranges::contains(serials, table.serial) && live.delta(table.serial)->has_changed()) {
      fold(table.serial);
    }
  }
  if (catalog.next_table != tables_before) move_on(live);
}

Commit Draft::run(LiveGraph& live, std::span<const Operation> operations) {
  Commit commit{catalog.version};
  std::vector<std::uint32_t> edited;
  for (const Operation& operation : operations) {
    if (const auto* rows = std::get_if<RowChange>(&operation)) {
      Editor editor(live, generation());
      editor.run(*rows);
      for (const Edit& edit : editor.edits) edited.push_back(edit.type);
      commit.edge_ids.append_range(editor.edge_ids);
    } else {
      graph = live.current();
      alter(std::get<SchemaChange>(operation));
      move_on(live);
    }
  }
  graph = live.current();
  settle(live, edited);
  return commit;
}

void Draft::alter(const SchemaChange& change_schema) {
  const Catalog before = catalog;
  change_schema(catalog);
  const auto follow = [&](auto Catalog::* stored, auto Schema::* types) {
    for (std::size_t old = 0; old < (before.*stored).size(); ++old) {
      const StoredTable& table = (before.*stored)[old];
      const std::size_t at = position_of(catalog.*stored, table.serial);
      if (at == (catalog.*stored).size()) {
        change.drop(table.id);
      } else if ((catalog.schema.*types)[at].columns != (before.schema.*types)[old].columns) {
        fold(table.serial);
      }
    }
  };
  follow(&Catalog::nodes, &Schema::nodes);
  follow(&Catalog::edges, &Schema::edges);
}

void Draft::clear(StoredTable& table) {
  change.drop(table.id);
  table = {.serial = table.serial,
           .id = catalog.next_table++,
           .first = table.next,
           .next = table.next,
           .changed = catalog.version};
}

void Draft::append(StoredTable& table, RowGroup group) {
  if (group.size() == 0) return;
  group.first = group.ids.empty() ? table.next : group.ids[0];
  change.put(table.id, group);
  if (table.rows == 0) table.first = group.first;
  table.rows += group.size();
  table.next = std::max(table.next, group.key(group.size() - 1) + 1);
  table.changed = catalog.version;
}

}  // namespace hopyard
