#include "storage/snapshot/generation.h"

#include <fmt/format.h>

#include <random>

#include "storage/graph/neighbor_index.h"
#include "storage/graph/weights.h"
#include "storage/model/fail.h"
#include "storage/snapshot/damage.h"
#include "storage/snapshot/table_files.h"

namespace hopyard {
namespace {

// Gives each table that the generation lacks the arrays of load(folder, stored, layout), if any.
template <class Load>
void load_tables(Generation& generation, Load load) {
  const Catalog& catalog = generation.catalog();
  auto folder = generation.manifest.folders.begin();
  const auto load_all = [&](auto& tables, const auto& stored, const auto& types) {
    for (std::size_t i = 0; i < tables.size(); ++i, ++folder) {
      if (tables[i]) continue;
      const std::optional<TableArrays> arrays = load(*folder, stored[i], RowLayout(types[i]));
      if (arrays) tables[i] = make_table(*arrays, stored[i], types[i]);
    }
  };
  load_all(generation.graph.nodes, catalog.nodes, catalog.schema.nodes);
  load_all(generation.graph.edges, catalog.edges, catalog.schema.edges);
}

}  // namespace

std::string Generation::tail_path() const { return fmt::format("{}/{}.tail", folder, number); }

std::string Generation::folder_of(std::uint32_t serial) const {
  const std::size_t at = position_of(catalog().tables(), serial);
  if (at == manifest.folders.size() || manifest.folders[at].empty()) return {};
  return folder + "/" + manifest.folders[at];
}

bool Generation::is_whole() const {
  return std::ranges::count(graph.nodes, nullptr) + std::ranges::count(graph.edges, nullptr) == 0;
}

LiveGraph Generation::live(std::initializer_list<const LiveGraph*> others) const {
  std::vector<LiveGraph::Type> types;
  for (const StoredTable& table : catalog().tables())
    types.push_back({table.serial, table.changed});
  return {graph, types, others};
}

void Generation::share_tables(const Generation* previous) {
  const Catalog& own = catalog();
  manifest.folders.resize(own.nodes.size() + own.edges.size());
  graph = {own.version, own.schema};
  graph.nodes.resize(own.nodes.size());
  graph.edges.resize(own.edges.size());
  if (previous == nullptr || previous->catalog().identity != own.identity) return;
  const Catalog& old = previous->catalog();
  const auto share = [&](auto tables, auto stored, std::size_t first, std::size_t old_first) {
    for (std::size_t i = 0; i < (own.*stored).size(); ++i) {
      const std::size_t at =
          std::ranges::find(old.*stored, (own.*stored)[i]) - (old.*stored).begin();
      if (at == (old.*stored).size()) continue;
      std::string& name = manifest.folders[first + i];
      const std::string& old_name = previous->manifest.folders[old_first + at];
      if (!name.empty() && name != old_name) continue;
      name = old_name;
      (graph.*tables)[i] = (previous->graph.*tables)[at];
    }
  };
  share(&Graph::nodes, &Catalog::nodes, 0, 0);
  share(&Graph::edges, &Catalog::edges, own.nodes.size(), old.nodes.size());
}

void Generation::map_tables() {
  load_tables(*this,
              [&](const std::string& name, const StoredTable& table, const RowLayout& layout) {
                return map_table(folder + "/" + name, table, layout, limit);
              });
}

void Generation::write_tables(Change& change) {
  std::vector<std::uint32_t> written;
  load_tables(*this, [&](std::string& name, const StoredTable& table, const RowLayout& layout) {
    if (table.rows != 0) {
      // Random, so that a folder that a snapshot still names is never another's.
      std::random_device random;
      name = fmt::format("table-{}-{:08x}{:08x}", table.id, random(), random());
      write_table(folder + "/" + name, change, table, layout);
      written.push_back(table.serial);
    }
    return map_table(folder + "/" + name, table, layout, limit);
  });
  if (!is_whole())
    fail(ErrorCode::storage, "the files just written to {} do not read back", folder);
  for (const std::uint32_t serial : written) {
    const std::size_t type = position_of(catalog().edges, serial);
    if (type < graph.edges.size()) graph.edges[type]->store_rows();
    note_sound_keys(*this, serial);
  }
}

void Generation::read_tables(Change& change) {
  load_tables(*this, [&](const std::string&, const StoredTable& table, const RowLayout& layout) {
    return read_table(change, table, layout);
  });
}

void Generation::build_indexes_of(const Generation& previous) const {
  for (std::size_t i = 0; i < graph.edges.size(); ++i) {
    const StoredTable& stored = catalog().edges[i];
    const auto old =
        std::ranges::find(previous.catalog().edges, stored.serial, &StoredTable::serial);
    if (old == previous.catalog().edges.end() || *old == stored) continue;
    const std::vector<std::string> names = list_folder(previous.folder_of(stored.serial));
    for (const bool reverse : {false, true}) {
      const Direction direction{*graph.edges[i], reverse};
      const auto had = [&](std::string_view index) {
        return std::ranges::contains(names, direction.name(index) + ".0");
      };
      if (had("rows")) direction.rows();
      if (had("times")) row_times(direction);
      if (had("arrivals")) in_degrees(direction);
      if (had("neighbors")) std::ignore = NeighborIndex(direction);
      for (std::size_t column = 0; column < direction.table.data().columns.size(); ++column) {
        if (had(fmt::format("sums-{}", column))) std::ignore = WeightTrees(direction, column, {});
        if (had(fmt::format("order-{}", column))) weight_order(direction, column, {});
      }
    }
  }
}

std::shared_ptr<const Graph> publish_version(const LiveGraph& live, SharedGeneration generation) {
  const auto graph = std::make_shared<Graph>(live.current());
  graph->generation = std::move(generation);
  return graph;
}

}  // namespace hopyard
