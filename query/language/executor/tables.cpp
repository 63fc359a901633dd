#include "query/language/executor/tables.h"

#include "query/language/executor/path_rows.h"
#include "storage/model/arrays.h"
#include "storage/model/columns.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

// Where the paths first fork.
SharedLevel seed_level(const Paths& paths) {
  SharedLevel seeds = paths.tip;
  for (const Level* level = seeds.get(); level->parent; level = level->parent.get()) {
    if (level->kind == Level::Kind::hop || !level->branches.empty()) seeds = level->parent;
  }
  return seeds;
}

// The columns `type` and `id`, from nodes of several types.
class MixedNodes {
 public:
  MixedNodes(const Backend& backend, Kind id_kind)
      : backend_(backend), id_type_{id_kind}, types_({Kind::string}), ids_(id_type_) {}

  void add(std::uint32_t type, const Array<NodeIndex>& index) {
    const std::string& name = backend_.graph().schema.nodes[type].name;
    const Column own = backend_.node_ids(type, index).to_host();
    bytes_ += byte_size(own) + own.size() * (name.size() + 5 * sizeof(std::int64_t));
    backend_.limit().require(bytes_, 1);
    if (own.type() == id_type_) ids_.append(own);
    for (std::size_t i = 0; i < own.size(); ++i) {
      types_.append_string(name);
      if (own.type() != id_type_) ids_.append_string(own.text(i));
    }
  }

  Table finish() { return {{"type", types_.finish()}, {"id", ids_.finish()}}; }

 private:
  const Backend& backend_;
  DataType id_type_;
  ColumnBuilder types_;
  ColumnBuilder ids_;
  std::size_t bytes_ = 0;
};

Table subgraph_table(MixedNodes nodes, const SampledSubgraph& sample) {
  std::vector<std::int64_t> hops;
  for (const SampledSubgraph::NodeSet& set : sample.nodes) {
    nodes.add(set.type, set.index);
    for (std::int64_t hop = 0; const std::int64_t added : set.counts) {
      hops.insert(hops.end(), added, hop++);
    }
  }
  Table table = nodes.finish();
  table.push_back({"hop", std::move(hops)});
  return table;
}

// The nodes are fetched a type at a time, and then put in the order of the walks.
Table walk_table(MixedNodes nodes, const SampledWalks& walks, const Backend& backend) {
  const Array<NodeIndex> index = walks.index.to_host();
  backend.limit().require(index.size(), 5 * sizeof(std::int64_t));
  const std::size_t width = walks.plan.length + 1;
  std::vector<std::int64_t> numbers, steps;
  Buffer<NodeIndex> real;
  Buffer<Slot> types;
  for (std::size_t at = 0; at < index.size(); ++at) {
    if (index[at] == no_node) continue;
    numbers.push_back(static_cast<std::int64_t>(at / width));
    steps.push_back(static_cast<std::int64_t>(at % width));
    real.push_back(index[at]);
    types.push_back(walks.plan.type_after(at % width));
  }
  const Grouping by_type(types, backend.graph().nodes.size());
  const Array<NodeIndex> grouped = pick(real.finish(), std::span(by_type.order), no_node);
  for (std::uint32_t type = 0; type + 1 < by_type.indptr.size(); ++type) {
    const std::int64_t count = by_type.indptr[type + 1] - by_type.indptr[type];
    if (count != 0) nodes.add(type, grouped.slice(by_type.indptr[type], count));
  }
  Buffer<EdgeIndex> places(grouped.size());
  for (std::size_t i = 0; i < places.size(); ++i) places[by_type.order[i]] = i;
  Table table = {{"walk", std::move(numbers)}, {"step", std::move(steps)}};
  for (const auto& [name, column] : nodes.finish()) {
    table.push_back({name, take(column, std::span<const EdgeIndex>(places))});
  }
  return table;
}

}  // namespace

Table embedding_table(const Backend& backend, const plan::EmbeddingAgg& output,
                      const Paths& paths) {
  PathRows rows(backend.graph(), paths);
  if (rows.size() > max_nodes_per_type) {
    fail(ErrorCode::limit, "{} paths are past the limit of {}", rows.size(), max_nodes_per_type);
  }
  const Paths seeds(seed_level(paths));
  const Grouping by_seed(rows.slots_at(*seeds.tip).list(), seeds.count);
  // Anything but a node's column is first made a column, with a row for each path.
  const StoredColumn values =
      output.stored ? output.stored->second : rows.evaluate(output.value, backend.limit());
  const Array<NodeIndex> index = output.stored ? rows.nodes(output.stored->first.input).to_host()
                                               : count_up<NodeIndex>(rows.size());
  return embedding_table(
      backend, output, seeds,
      backend.reduce({&values, 1}, pick(index, std::span(by_seed.order), no_node),
                     Shape::ragged(by_seed.indptr), output.reduce));
}

Table embedding_table(const Backend& backend, const plan::EmbeddingAgg& output, const Paths& seeds,
                      const Matrix<float>& reduced) {
  const DataType type{Kind::float32, static_cast<std::uint32_t>(reduced.columns)};
  PathRows rows = PathRows::padded(backend.graph(), seeds);
  Table table(2);
  table[0] = {output.seed.first, rows.evaluate(output.seed.second, backend.limit())};
  table[1] = {output.name, to_column(type, reduced.values.to_host())};
  return table;
}

Table sampled_table(const Backend& backend, const plan::SampledRows& output, const Named& sampled) {
  MixedNodes nodes(backend, output.id_kind);
  if (const auto* walks = std::get_if<SampledWalks>(&sampled)) {
    return walk_table(std::move(nodes), *walks, backend);
  }
  return subgraph_table(std::move(nodes), std::get<SampledSubgraph>(sampled));
}

}  // namespace hopyard
