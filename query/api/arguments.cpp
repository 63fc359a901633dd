#include "query/api/arguments.h"

#include "query/api/access.h"
#include "query/language/binder/edge_filter.h"
#include "sampler/edge_filter.h"
#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard::detail {
namespace {

// Edges of another version or database must be here too, with the same ids and ends. Otherwise
// what was meant to be held out would silently stay.
Excluded excluded_edges(const Backend& backend, const Edges& edges) {
  const Graph& graph = backend.graph();
  const Relation relation = find_relation(graph.schema, edges.edge_type());
  const EdgeData& data = graph.edges[relation.edge_type]->data();
  const Array<std::int64_t> ids = edges.edge_ids().to_host();
  const EdgeIdView known = data.ids.view();
  const Array<EdgeIndex> index =
      tabulate<EdgeIndex>(ids.size(), [&](std::size_t i) { return known.index(ids[i]); });
  Excluded excluded = hopyard::excluded_edges(graph, relation.edge_type, index);
  const auto* given = Access::state_as<SelectedEdges>(edges);
  if (given != nullptr && &given->table() == graph.edges[relation.edge_type].get()) return excluded;

  const auto [from, to] =
      ends_in(backend, relation, edges.src_nodes(), edges.dst_nodes(), Missing::pad).to_host();
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const bool forwards = excluded.src[i] == from.index[i] && excluded.dst[i] == to.index[i];
    const bool back = excluded.src[i] == to.index[i] && excluded.dst[i] == from.index[i];
    const bool is_same = data.undirected ? forwards || back : relation.reverse ? back : forwards;
    if (ids[i] != padding_id && (excluded.src[i] == no_node || !is_same)) {
      fail(ErrorCode::unknown_id,
           "exclude has the {} edge with the edge_id {}, which is not in this snapshot; exclude "
           "its ends as a pair instead",
           in_quotes(edges.declaration().name), ids[i]);
    }
  }
  return excluded;
}

std::vector<Excluded> excluded_of(const Backend& backend, std::span<const Exclusion> exclude) {
  std::vector<Excluded> excluded;
  for (const Exclusion& part : exclude) {
    if (const auto* pairs = std::get_if<Pairs>(&part)) {
      const Relation relation = find_relation(backend.graph().schema, pairs->edge);
      auto [from, to] = ends_in(backend, relation, pairs->src, pairs->dst, Missing::pad).to_host();
      excluded.push_back(excluded_pairs(relation, std::move(from.index), std::move(to.index)));
    } else {
      excluded.push_back(excluded_edges(backend, std::get<Edges>(part)));
    }
  }
  return excluded;
}

void require_one_form(const Conditions& where) {
  if (where.for_all && !where.by_edge.empty()) {
    fail(ErrorCode::argument, "where is one condition, or one for each edge name, not both");
  }
}

std::vector<Limits::Condition> conditions_of(const Graph& graph,
                                             std::span<const Relation> relations,
                                             const Conditions& where) {
  require_one_form(where);
  std::vector<Limits::Condition> bound;
  for (std::size_t i = 0; where.for_all && i < relations.size(); ++i) {
    bound.push_back({relations[i], bind_edge_filter(graph, relations[i], *where.for_all, false)});
  }
  for (const auto& [name, text] : where.by_edge) {
    const Relation relation = find_relation(graph.schema, name);
    bound.push_back({relation, bind_edge_filter(graph, relation, text, false)});
  }
  return spread_conditions(graph.schema, relations, std::move(bound));
}

}  // namespace

NodeSelection selection_in(const Backend& backend, const Nodes& nodes, Missing missing) {
  const auto* given = Access::state_as<SelectedNodes>(nodes);
  const Graph& graph = backend.graph();
  if (given != nullptr && given->node_type < graph.nodes.size() &&
      graph.nodes[given->node_type].get() == &given->table()) {
    const bool is_reachable = given->index.device() == backend.device();
    return {given->node_type, is_reachable ? given->index : given->index.to_host()};
  }
  return backend.find_nodes(graph.schema.node_type(nodes.type()), nodes.ids().to_host(), missing);
}

Ends ends_in(const Backend& backend, Relation relation, const Nodes& src, const Nodes& dst,
             Missing missing) {
  const Schema& schema = backend.graph().schema;
  Ends ends{selection_in(backend, src, missing), selection_in(backend, dst, missing)};
  require_start(schema, relation, ends.from.type);
  if (ends.to.type != relation.to) {
    fail(ErrorCode::schema, "{} leads to {} nodes, but dst has {} nodes",
         in_quotes(relation_name(schema, relation)), in_quotes(schema.nodes[relation.to].name),
         in_quotes(dst.type()));
  }
  if (src.size() != dst.size()) {
    fail(ErrorCode::argument, "src has {} nodes but dst has {}", src.size(), dst.size());
  }
  return ends;
}

HopRules rules_of(const SampleOptions& options) {
  return {{options.strategy, options.replace, options.weight}, seed_or_fresh(options.seed)};
}

std::optional<TimeLimit> times_of(const Schema& schema, std::span<const Relation> relations,
                                  const std::optional<Cutoffs>& before, bool inclusive,
                                  const std::optional<Window>& window, std::size_t seeds) {
  if (before) {
    return plan_times(schema, relations,
                      {before->times.to_host(), before->per_seed, inclusive, window}, seeds);
  }
  if (window || inclusive)
    fail(ErrorCode::argument, "{} needs before", window ? "window" : "inclusive");
  return std::nullopt;
}

std::shared_ptr<Limits> limits_of(const Backend& backend, std::span<const Hop> hops,
                                  const SampleOptions& options, std::size_t seeds) {
  if (!options.before && !options.inclusive && !options.window && !options.where.for_all &&
      options.where.by_edge.empty() && options.exclude.empty()) {
    return nullptr;
  }
  const std::vector<Relation> relations = relations_of(hops);
  const Graph& graph = backend.graph();
  return std::make_shared<Limits>(
      times_of(graph.schema, relations, options.before, options.inclusive, options.window, seeds),
      conditions_of(graph, relations, options.where), excluded_of(backend, options.exclude));
}

Limits limits_of(const Backend& backend, const ViewOptions& options) {
  const Graph& graph = backend.graph();
  require_one_form(options.where);
  if (options.before && options.before->per_seed) {
    fail(ErrorCode::argument, "a view takes a single time as before, not a list");
  }
  Limits limits{.excluded = excluded_of(backend, options.exclude)};
  const auto add_condition = [&](std::string_view edge, const std::string& text) {
    const Relation relation = find_relation(graph.schema, edge);
    limits.conditions.push_back({relation, bind_edge_filter(graph, relation, text, true)});
  };
  std::vector<Relation> relations;
  for (const EdgeType& type : graph.schema.edges) {
    relations.push_back(find_relation(graph.schema, type.name));
    relations.push_back(find_relation(graph.schema, "~" + type.name));
    if (options.where.for_all) add_condition(type.name, *options.where.for_all);
  }
  for (const auto& [edge, text] : options.where.by_edge) add_condition(edge, text);
  limits.times =
      times_of(graph.schema, relations, options.before, options.inclusive, options.window, 1);
  return limits;
}

}  // namespace hopyard::detail
