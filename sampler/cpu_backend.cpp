#include <numeric>

#include "sampler/adjacency.h"
#include "sampler/backend.h"
#include "sampler/induced.h"
#include "sampler/layers.h"
#include "sampler/lookup.h"
#include "sampler/negatives.h"
#include "sampler/reduce.h"
#include "sampler/subgraph.h"
#include "sampler/walks.h"
#include "storage/model/arrays.h"
#include "storage/model/stack.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

template <class T>
Array<std::uint8_t> mask_of(const Array<T>& index) {
  return tabulate<std::uint8_t>(index.size(),
                                [from = index.data()](std::size_t i) { return from[i] != ~T{0}; });
}

class CpuBackend final : public Backend {
 public:
  using Backend::Backend;

  std::shared_ptr<const Backend> over(std::shared_ptr<const Graph> view) const override {
    return make_cpu_backend(std::move(view), limit());
  }

  NodeSelection find_nodes(std::uint32_t type, const Column& given,
                           Missing missing) const override {
    return hopyard::find_nodes(graph(), type, given, missing);
  }

  Column node_ids(std::uint32_t type, const Array<NodeIndex>& index) const override {
    return graph().nodes[type]->ids.ids_of(index, limit());
  }

  Column gather(const StoredColumn& column, const Array<NodeIndex>& index) const override {
    return take(column, std::span(index), limit());
  }

  Column gather(const StoredColumn& column, const Array<EdgeIndex>& index) const override {
    return take(column, std::span(index), limit());
  }

  Matrix<float> reduce(std::span<const StoredColumn> columns, const Array<NodeIndex>& index,
                       const Shape& shape, Reduce reduce) const override {
    return reduce_rows(columns, index, shape, reduce, limit());
  }

  std::vector<SampledLayer> sample_layers(const Array<NodeIndex>& seeds,
                                          std::span<const Hop> hops) const override {
    return draw_layers(graph(), seeds, hops, limit());
  }

  SampledSubgraph sample_subgraph(std::span<const NodeSelection> seeds,
                                  const SubgraphPlan& plan) const override {
    return draw_subgraph(graph(), seeds, plan, limit());
  }

  Matrix<float> aggregate(const Array<NodeIndex>& seeds, std::span<const Hop> hops,
                          const StoredColumn& column, Reduce reduce) const override {
    return draw_and_reduce(graph(), seeds, hops, column, reduce, limit());
  }

  SampledSubgraph induced_subgraph(std::span<const NodeSelection> nodes,
                                   const SubgraphPlan& plan) const override {
    return induce_subgraph(graph(), nodes, plan, limit());
  }

  NodeSelection sample_negatives(const Array<NodeIndex>& seeds,
                                 const NegativePlan& plan) const override {
    return draw_negatives(graph(), seeds, plan, limit());
  }

  Array<NodeIndex> random_walk(const Array<NodeIndex>& seeds, const WalkPlan& plan) const override {
    return draw_walks(graph(), seeds, plan, limit());
  }

  Array<EdgePosition> find_edges(Relation relation, const Array<NodeIndex>& from,
                                 const Array<NodeIndex>& to) const override {
    return find_first_edges(graph(), relation, from, to);
  }

  Array<std::int64_t> degrees(Relation relation, const Array<NodeIndex>& nodes) const override {
    return row_sizes(graph(), relation, nodes);
  }

  Column edge_ids(std::uint32_t type, const Array<EdgeIndex>& index) const override {
    return ids_of_edges(graph().edges[type]->data().ids, index);
  }

  Array<NodeIndex> edge_ends(const EdgeEnds& ends, const Array<EdgeIndex>& index) const override {
    return ends.pick(index);
  }

  Array<EdgeIndex> edges_at(Relation relation,
                            const Array<EdgePosition>& positions) const override {
    return graph().rows(relation).edges_at(positions);
  }

  Array<NodeIndex> neighbors_at(Relation relation,
                                const Array<EdgePosition>& positions) const override {
    return graph().rows(relation).neighbors_at(positions);
  }

  Bytes stack(std::span<const Column> columns, Kind kind) const override {
    return stack_columns(columns, kind);
  }

  Array<std::int64_t> label_numbers(const Column& labels) const override {
    const ColumnView view(labels);
    return tabulate<std::int64_t>(
        labels.size(), [view](std::size_t i) { return view.value_or<std::int64_t>(i, -1); });
  }

  Array<std::int64_t> widen(const Array<std::uint32_t>& first,
                            const Array<std::uint32_t>& second) const override {
    Buffer<std::int64_t> wide(first.size() + second.size());
    for (std::int64_t* out = wide.data(); const auto* part : {&first, &second}) {
      parallel_for(part->size(), 32768,
                   [from = part->data(), out](std::size_t begin, std::size_t end) {
                     for (std::size_t i = begin; i < end; ++i) out[i] = widened(from[i]);
                   });
      out += part->size();
    }
    return wide.finish();
  }

  Array<std::uint8_t> mask(const Array<std::uint32_t>& index) const override {
    return mask_of(index);
  }

  Array<std::uint8_t> mask(const Array<std::uint64_t>& index) const override {
    return mask_of(index);
  }

  Array<NodeIndex> pick(const Array<NodeIndex>& nodes,
                        const Array<std::uint64_t>& at) const override {
    return hopyard::pick(nodes, std::span(at), no_node);
  }

  Array<std::int64_t> row_offsets(const Array<LocalIndex>& row_of,
                                  std::size_t rows) const override {
    Buffer<std::int64_t> offsets(rows + 1, 0);
    for (const LocalIndex row : row_of) ++offsets[row + std::size_t{1}];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets.finish();
  }
};

}  // namespace

std::shared_ptr<const Backend> make_cpu_backend(std::shared_ptr<const Graph> graph,
                                                MemoryLimit limit) {
  return std::make_shared<CpuBackend>(std::move(graph), limit);
}

}  // namespace hopyard
