#include "tools/rpc/shards/hops.h"

#include <xxhash.h>

#include <random>

namespace hopyard::rpc {
namespace {

std::uint64_t fresh_seed() {
  std::random_device source;
  return std::uniform_int_distribution<std::uint64_t>()(source);
}

}  // namespace

Drawn::Drawn(const Round::Asked& asked, DataType id_type)
    : neighbors(asked.joined(1, id_type)), edge_ids(asked.joined(2, {})), places(asked.places()) {
  for (const std::int64_t count : asked.joined(0, {}).values<std::int64_t>()) {
    starts.push_back(starts.back() + count);
  }
}

Hops::Hops(const Cluster& cluster, const EdgeNames& edges, SampleOptions options, std::size_t seeds,
           Round& first)
    : cluster_(cluster),
      options_(std::move(options)),
      seed_(options_.seed ? *options_.seed : fresh_seed()) {
  const Snapshot& blueprint = cluster.graph.blueprint;
  if (options_.strategy == Strategy::labor)
    refuse_across_shards("labor, whose numbers go by index");
  if (options_.weight.value_or("").starts_with("neighbor.")) {
    refuse_across_shards("weights of neighbours, which are on other shards");
  }
  for (const std::string& edge : edges) {
    const std::optional<std::string> condition = condition_for(edge);
    if (condition && detail::reads_neighbor(blueprint, edge, *condition)) {
      refuse_across_shards("conditions on neighbours, which are on other shards");
    }
    const Schema& schema = blueprint.schema();
    if (options_.before &&
        schema.nodes[schema.node_type(blueprint.end_type(edge))].find(Role::time)) {
      refuse_across_shards("before where neighbours have a TIME, which is on other shards");
    }
  }
  if (options_.before && options_.before->per_seed && options_.before->times.size() != seeds) {
    fail(ErrorCode::argument, "before has {} times for {} seeds", options_.before->times.size(),
         seeds);
  }
  for (Exclusion& part : options_.exclude) {
    auto* pairs = std::get_if<Pairs>(&part);
    if (pairs == nullptr) refuse_across_shards("excluding Edges; exclude their ends as pairs");
    // A shard knows only some of them.
    for (Nodes* end : {&pairs->src, &pairs->dst}) {
      if (detail::pending_check(*end) == Missing::error) cluster.checked_ids(*end, first);
      *end = cluster.assembler.unchecked(end->type(), end->shape(), end->ids(), Missing::pad);
    }
  }
}

const EdgeType& Hops::type_of(std::string_view edge) const {
  const Schema& schema = cluster_.assembler.schema();
  return schema.edges[schema.edge_type(edge.substr(edge.starts_with('~') ? 1 : 0))];
}

// One that reads only the edge holds both ways, unless the other way has its own.
std::optional<std::string> Hops::condition_for(const std::string& edge) const {
  const auto& [for_all, by_edge] = options_.where;
  for (const std::string& name : {edge, edge.starts_with('~') ? edge.substr(1) : '~' + edge}) {
    if (by_edge.contains(name)) return by_edge.at(name);
  }
  return for_all;
}

SampleOptions Hops::for_blueprint() const {
  SampleOptions own = options_;
  if (own.before && own.before->per_seed) own.before->times = own.before->times.slice(0, 0);
  return own;
}

const Round::Asked& Hops::ask(Round& round, const std::string& edge, std::int64_t fanout,
                              std::size_t number, Column ids,
                              std::span<const std::int64_t> roots) const {
  const auto word = [=, this](wire::Question::Builder question, std::size_t shard,
                              const Rows& rows) {
    SampleOptions own = options_;
    const std::array<std::uint64_t, 3> key = {seed_, number, shard};
    own.seed = XXH3_64bits(key.data(), sizeof(key));
    own.where = {};
    own.where.for_all = condition_for(edge);
    if (!type_of(edge).find(Role::time)) {
      own.before.reset();
      own.window.reset();
      own.inclusive = false;
    } else if (own.before && own.before->per_seed) {
      const Column seeds = detail::take_rows(roots, rows);
      own.before->times = detail::take_rows(own.before->times, seeds.values<std::int64_t>());
    }
    auto draw = question.initDraw();
    draw.setFanout(fanout);
    ArgumentEncoder().put(draw.initOptions(), own);
    for (auto pairs : draw.getOptions().getLimits().getExclude()) {
      for (auto end : {pairs.getSrc(), pairs.getDst()})
        end.setType(WireText(ends_of(view(end.getType()))));
    }
  };
  return round.ask(cluster_.graph.blueprint.start_type(edge), std::move(ids), edge, word);
}

}  // namespace hopyard::rpc
