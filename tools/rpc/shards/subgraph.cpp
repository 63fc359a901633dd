// A subgraph, a round for each hop. Nodes are numbered here by their ids, in the order that one
// database would number them.
#include <boost/unordered/unordered_flat_map.hpp>

#include "tools/rpc/shards/hops.h"

namespace hopyard::rpc {
namespace {

// The nodes of one type so far.
class NodeNumbers {
 public:
  NodeNumbers(std::string type, DataType id_type) : type(std::move(type)), id_type_(id_type) {}

  // Gives number(row, root), which is -1 for a new node once `room` has run out. Nodes of
  // different roots are different.
  void number_from(const Column& ids, std::size_t& room, auto use) {
    sources_.push_back(ids);
    Rows added;
    const auto with = [&](auto& known, auto id_at) {
      known.reserve(known.size() + ids.size());
      use([&](std::int64_t row, std::int64_t root) {
        const auto [own, is_new] =
            known.try_emplace({root, id_at(row)}, room == 0 ? -1 : std::ssize(roots));
        if (is_new && room != 0) {
          --room;
          roots.push_back(root);
          added.push_back(row);
        }
        return own->second;
      });
    };
    if (id_type_.kind == Kind::string) {
      with(strings_, [&](std::int64_t row) { return ids.string(row); });
    } else {
      with(integers_,
           [values = ids.values<std::int64_t>().data()](auto row) { return values[row]; });
    }
    parts_.push_back(detail::take_rows(ids, added));
  }

  // Makes the nodes that are new since the last call the frontier.
  void advance() {
    frontier = detail::concatenate(id_type_, std::span(parts_).subspan(parts_before_));
    parts_before_ = parts_.size();
    first = roots.size() - frontier.size();
    frontier_roots.assign_range(std::span(roots).subspan(first));
    counts.push_back(std::ssize(frontier));
  }

  Column ids() const { return detail::concatenate(id_type_, parts_); }

  const std::string type;
  Rows roots;
  Rows counts;
  Rows seed_index;
  Column frontier;
  Rows frontier_roots;
  std::size_t first = 0;  // The number of the frontier's first node.

 private:
  template <class Id>
  using Known = boost::unordered_flat_map<std::pair<std::int64_t, Id>, std::int64_t>;

  DataType id_type_;
  Known<std::int64_t> integers_;
  Known<std::string_view> strings_;
  std::vector<Column> sources_;  // Which those view.
  std::vector<Column> parts_;
  std::size_t parts_before_ = 0;
};

struct GrowingEdges {
  void add(const Drawn& drawn, const NodeNumbers& from, NodeNumbers& to, std::size_t& room) {
    Rows kept;
    to.number_from(drawn.neighbors, room, [&](auto number) {
      for (std::size_t node = 0; node < from.frontier.size(); ++node) {
        for (const std::int64_t row : drawn.of(node)) {
          const std::int64_t neighbor = number(row, from.frontier_roots[node]);
          if (neighbor < 0) continue;
          neighbors.push_back(neighbor);
          expanded.push_back(static_cast<std::int64_t>(from.first + node));
          kept.push_back(row);
        }
      }
    });
    edge_ids.push_back(detail::take_rows(drawn.edge_ids, kept));
    counts.push_back(std::ssize(kept));
  }

  std::string name;
  const Fanouts& fanouts;
  Rows neighbors;
  Rows expanded;
  Rows counts;
  std::vector<Column> edge_ids;
};

}  // namespace

Subgraph sample_sharded_subgraph(const Cluster& cluster, std::span<const Nodes> seeds,
                                 const EdgeNames& edges, std::span<const Fanouts> fanouts,
                                 const SampleOptions& options, const SubgraphOptions& layout) {
  const Snapshot& blueprint = cluster.graph.blueprint;
  std::optional<Round> round(cluster.graph);
  std::vector<Nodes> none;
  std::size_t seed_count = 0;
  for (const Nodes& part : seeds) {
    none.push_back(blueprint.get_nodes(part.type()));
    seed_count += part.size();
  }
  const Hops hops(cluster, edges, options, seed_count, *round);
  const Subgraph plan =
      blueprint.sample_subgraph(none, edges, fanouts, hops.for_blueprint(), layout);
  const bool is_disjoint = plan.batch(plan.node_types()[0]).has_value();

  std::vector<NodeNumbers> nodes;
  for (const std::string& type : plan.node_types()) nodes.emplace_back(type, cluster.id_type(type));
  const auto nodes_of = [&](const std::string& type) -> NodeNumbers& {
    return *std::ranges::find(nodes, type, &NodeNumbers::type);
  };
  std::size_t room = layout.max_nodes.value_or(SIZE_MAX);
  for (std::int64_t first = 0; const Nodes& part : seeds) {
    NodeNumbers& own = nodes_of(part.type());
    const Column ids = cluster.checked_ids(part, *round);
    own.number_from(ids, room, [&](auto number) {
      for (std::int64_t row = 0; row < std::ssize(ids); ++row) {
        own.seed_index.push_back(ids.is_null(row) ? -1
                                                  : number(row, is_disjoint ? first + row : 0));
        if (ids.is_null(row) || own.seed_index.back() >= 0) continue;
        fail(ErrorCode::argument, "max_nodes is {}, fewer than the seeds",
             layout.max_nodes.value_or(0));
      }
    });
    first += std::ssize(ids);
  }

  std::vector<GrowingEdges> grown;
  for (const std::string& name : plan.edge_types()) {
    grown.push_back(
        {name, fanouts[(std::ranges::find(edges, name) - edges.begin()) % fanouts.size()]});
  }
  std::ranges::for_each(nodes, &NodeNumbers::advance);
  for (std::size_t hop = 0; hop < fanouts[0].size(); ++hop, round.emplace(cluster.graph)) {
    std::vector<const Round::Asked*> asked;
    for (const GrowingEdges& own : grown) {
      const NodeNumbers& from = nodes_of(blueprint.start_type(own.name));
      asked.push_back(&hops.ask(*round, own.name, own.fanouts[hop],
                                hop * grown.size() + asked.size(), from.frontier,
                                from.frontier_roots));
    }
    round->finish();
    for (const auto& [own, answer] : std::views::zip(grown, asked)) {
      NodeNumbers& to = nodes_of(blueprint.end_type(own.name));
      own.add(Drawn(*answer, cluster.id_type(to.type)), nodes_of(blueprint.start_type(own.name)),
              to, room);
    }
    std::ranges::for_each(nodes, &NodeNumbers::advance);
  }
  round->finish();  // Without hops, the seeds are yet to be checked.

  detail::SubgraphParts parts{.seed = hops.seed()};
  for (NodeNumbers& own : nodes) {
    parts.nodes.push_back({cluster.nodes(own.type, {own.roots.size()}, own.ids()),
                           Array(std::move(own.counts)), Array(std::move(own.seed_index))});
    if (is_disjoint) parts.nodes.back().batch = Array(std::move(own.roots));
  }
  for (GrowingEdges& own : grown) {
    own.neighbors.append_range(own.expanded);
    parts.edges.push_back({own.name, detail::concatenate({}, own.edge_ids),
                           cluster.edge_attributes(own.name), Array(std::move(own.counts)),
                           Array(std::move(own.neighbors))});
  }
  return cluster.assembler.subgraph(std::move(parts));
}

}  // namespace hopyard::rpc
