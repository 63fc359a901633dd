// Trees, a round for each hop, and their reduction, in one more.
#include <numeric>

#include "tools/rpc/shards/hops.h"

namespace hopyard::rpc {
namespace {

struct Trees {
  std::vector<Layer> layers;
  Rows roots;  // For each slot of the last layer.
  std::uint64_t seed;
};

Trees grow(const Cluster& cluster, const Nodes& seeds, const EdgeNames& meta_path,
           const Fanouts& fanouts, const SampleOptions& options) {
  std::optional<Round> round(cluster.graph);
  Nodes frontier = cluster.nodes(seeds.type(), {seeds.size()}, cluster.checked_ids(seeds, *round));
  const Hops hops(cluster, meta_path, options, seeds.size(), *round);
  const Snapshot& blueprint = cluster.graph.blueprint;
  const Layers plan = blueprint.sample_layers(blueprint.get_nodes(seeds.type()), meta_path, fanouts,
                                              hops.for_blueprint());
  Trees trees{{}, Rows(seeds.size()), hops.seed()};
  std::ranges::iota(trees.roots, 0);
  for (std::size_t hop = 0; hop < fanouts.size(); ++hop, round.emplace(cluster.graph)) {
    const std::string& edge = meta_path[hop % meta_path.size()];
    const Nodes& planned = plan.layer_nodes(hop + 1);
    const bool is_ragged = planned.shape().is_ragged();
    const std::size_t width = is_ragged ? 0 : fanouts[hop];
    detail::require_memory(Shape{frontier.size(), width}.size(), 5 * sizeof(std::int64_t));
    const auto& asked = hops.ask(*round, edge, fanouts[hop], hop, frontier.ids(), trees.roots);
    round->finish();

    const Drawn drawn(asked, cluster.id_type(planned.type()));
    Rows slots, parents, roots, indptr = {0};
    for (std::int64_t row = 0; std::cmp_less(row, frontier.size()); ++row) {
      slots.append_range(drawn.of(row));
      parents.resize(slots.size(), row);
      if (!is_ragged) slots.resize((row + 1) * width, -1);
      parents.resize(slots.size(), -1);
      roots.resize(slots.size(), trees.roots[row]);
      indptr.push_back(std::ssize(slots));
    }
    const Shape shape =
        is_ragged ? Shape::ragged(Array(std::move(indptr))) : Shape{frontier.size(), width};
    const Nodes nodes =
        cluster.nodes(planned.type(), shape, detail::take_ids(drawn.neighbors, slots));
    trees.layers.push_back(
        {nodes,
         cluster.assembler.edges(edge, detail::take_ids(drawn.edge_ids, slots),
                                 detail::pick_nodes(frontier, Array(std::move(parents)), shape),
                                 nodes, cluster.edge_attributes(edge))});
    frontier = nodes;
    trees.roots = std::move(roots);
  }
  return trees;
}

// Reduces rows of vectors that are no column of the graph.
Matrix<float> reduce_rows(const Column& vectors, const Shape& shape, Reduce reduce) {
  const detail::Assembler partial({.nodes = {{{"partial", {{"value", vectors.type()}}}}}});
  const Column ids = Filling<std::int64_t>(vectors.size(), 0).array;
  return partial.nodes("partial", shape, ids, {}, {{{"value", vectors}}})
      .embedding_agg(reduce, "value");
}

}  // namespace

Layers sample_sharded_layers(const Cluster& cluster, const Nodes& seeds, const EdgeNames& meta_path,
                             const Fanouts& fanouts, const SampleOptions& options) {
  Trees trees = grow(cluster, seeds, meta_path, fanouts, options);
  return {std::move(trees.layers), trees.seed};
}

Aggregated aggregate_sharded(const Cluster& cluster, const Nodes& seeds, const EdgeNames& meta_path,
                             const Fanouts& fanouts, std::string_view column, Reduce reduce,
                             const SampleOptions& options) {
  const Snapshot& blueprint = cluster.graph.blueprint;
  const std::size_t dim =
      blueprint.aggregate(blueprint.get_nodes(seeds.type()), meta_path, fanouts, column, reduce)
          .columns;
  const Trees trees = grow(cluster, seeds, meta_path, fanouts, options);
  const Nodes& leaves = trees.layers.back().nodes;
  const Reduce step = reduce == Reduce::mean ? Reduce::sum : reduce;

  // A shard answers with a row for each seed that has leaves there.
  Rows seed_of_row;
  const auto word = [&](wire::Question::Builder question, std::size_t, const Rows& rows) {
    Rows indptr = {0};
    const auto is_same_seed = [&](auto a, auto b) { return trees.roots[a] == trees.roots[b]; };
    for (const auto own : std::views::chunk_by(rows, is_same_seed)) {
      indptr.push_back(indptr.back() + std::ssize(own));
      seed_of_row.push_back(trees.roots[own.front()]);
    }
    auto given = question.initReduce();
    given.setReduce(static_cast<wire::Reduce>(step));
    Encoder().put(given.initIndptr(), Array(std::move(indptr)));
  };
  Round round(cluster.graph);
  const auto& asked = round.ask(leaves.type(), leaves.ids(), column, word);
  round.finish();

  const Array<std::int64_t> counts = asked.joined(1, {}).values<std::int64_t>();
  Rows totals(seeds.size());
  Rows indptr(seeds.size() + 1);
  Rows order;
  for (const auto& [row, seed] : std::views::enumerate(seed_of_row)) {
    if (counts[row] == 0) continue;
    totals[seed] += counts[row];
    ++indptr[seed + 1];
    order.push_back(row);
  }
  std::ranges::stable_sort(order, {}, [&](std::int64_t row) { return seed_of_row[row]; });
  std::partial_sum(indptr.begin(), indptr.end(), indptr.begin());
  const Column partial = asked.joined(0, {Kind::float32, static_cast<std::uint32_t>(dim)});
  const Matrix<float> whole =
      reduce_rows(detail::take_rows(partial, order), Shape::ragged(Array(std::move(indptr))), step);
  if (reduce != Reduce::mean) return {whole, trees.seed};
  const Filling<float> means(whole.values.size());
  for (std::size_t i = 0; i < means.values.size(); ++i) {
    means[i] = whole.values[i] / static_cast<float>(std::max(totals[i / dim], 1L));
  }
  return {{means.array, seeds.size(), dim}, trees.seed};
}

}  // namespace hopyard::rpc
