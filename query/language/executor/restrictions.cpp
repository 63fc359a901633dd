#include "query/language/executor/restrictions.h"

#include "query/language/executor/path_rows.h"
#include "sampler/adjacency.h"
#include "sampler/layers.h"
#include "storage/graph/neighbor_index.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr std::size_t candidates_at_once = std::size_t{1} << 17;

void narrow(TimeRange& range, TimeRange other) {
  range = {std::max(range.first, other.first), std::min(range.last, other.last)};
}

void bar_excepted(const Graph& graph, Relation relation, const plan::Element& element,
                  PathRows& rows, const Array<NodeIndex>& frontier,
                  std::vector<PairSet::Pair>& barred) {
  if (const auto* node = std::get_if<plan::PathNode>(&element)) {
    return bar_edges(graph, relation, frontier, rows.nodes(node->input).to_host(), nullptr, barred);
  }
  const auto& edge = std::get<plan::PathEdge>(element);
  const Array<EdgeIndex> edges = rows.edges(edge.input);
  for (const plan::PathNode& end : {edge.src, edge.dst}) {
    bar_edges(graph, relation, frontier, rows.nodes(end.input).to_host(), &edges, barred);
  }
}

// Reads whole rows, in which a candidate's place is its rank.
void bar_failing(const Backend& backend, const plan::Traverse& step, const Paths& paths,
                 const Array<NodeIndex>& frontier, std::vector<PairSet::Pair>& barred) {
  const Graph& graph = backend.graph();
  const Hop whole{.relation = step.hops[0].relation};
  const Array<std::int64_t> degrees = row_sizes(graph, whole.relation, frontier);
  for (std::size_t first = 0, count = 0; first < frontier.size(); first += count) {
    Watched::check();
    count = rows_within(std::span(degrees).subspan(first), candidates_at_once);
    const Paths candidates = paths.part(first, count)
                                 .extended(draw_layers(graph, frontier.slice(first, count),
                                                       {&whole, 1}, backend.limit())[0],
                                           step.first_level, false);
    const Shape& shape = candidates.tip->shape;
    require_indexable(shape.longest_row());
    PathRows rows(graph, candidates);
    for (const plan::PathExpression& condition : step.restrictions.conditions) {
      const Array<std::uint8_t> passed = rows.test(condition);
      for (std::size_t row = 0; row < count; ++row) {
        const std::uint8_t* own = passed.data() + shape.row_begin(row);
        for (std::uint32_t rank = 0; rank < degrees[first + row]; ++rank) {
          if (own[rank] == 0) barred.push_back({static_cast<Owner>(first + row), rank});
        }
      }
      backend.limit().require(barred.size(), 4 * sizeof(PairSet::Pair));
    }
  }
}

}  // namespace

std::optional<TimeLimit> times_of(const Graph& graph, std::span<const plan::TimeCut> cuts,
                                  std::span<const Relation> relations, const Paths& paths) {
  const auto is_timed = [&](Relation relation) { return has_time(graph.schema, relation); };
  if (cuts.empty() || std::ranges::none_of(relations, is_timed)) return std::nullopt;
  const auto is_constant = [](const plan::TimeCut& cut) {
    return cut.times.expression.is_constant();
  };
  const bool per_seed = !std::ranges::all_of(cuts, is_constant);
  Buffer<TimeRange> ranges(per_seed ? paths.count : 1, {});
  for (const plan::TimeCut& cut : cuts) {
    const auto limit_of = [&](const Column& cutoffs, bool each) {
      return blaming(cut.times.offset, [&] {
        return plan_times(graph.schema, relations, {cutoffs, each, cut.inclusive, cut.window},
                          cutoffs.size());
      });
    };
    if (is_constant(cut)) {
      const TimeRange own = limit_of(cut.times.expression.evaluate({}, 1), false).of(0);
      for (TimeRange& range : ranges) narrow(range, own);
    } else {
      PathRows rows(graph, paths);
      const TimeLimit own = limit_of(rows.evaluate(cut.times, {}), true);
      for (std::size_t i = 0; i < rows.size(); ++i) {
        narrow(ranges[rows.slots()[i] - paths.first], own.ranges[i]);
      }
    }
  }
  return TimeLimit{ranges.finish(), per_seed};
}

void restrict_draw(const Draws& draws, const plan::Restrictions& restrictions,
                   std::span<const Relation> relations, const Paths& paths, Limits& limits) {
  const Graph& graph = draws.backend.graph();
  limits.times = times_of(graph, restrictions.cuts, relations, paths);
  for (const std::size_t alias : restrictions.excluded) {
    const auto& [named, element] = std::get<NamedPaths>(draws.aliases[alias]);
    const auto& edge = std::get<plan::PathEdge>(element);
    limits.excluded.push_back(
        excluded_edges(graph, edge.relation.edge_type, PathRows(graph, named).edges(edge.input)));
  }
}

PairSet barred_candidates(const Backend& backend, const plan::Traverse& step, const Paths& paths,
                          const Array<NodeIndex>& frontier) {
  const plan::Restrictions& restrictions = step.restrictions;
  if (restrictions.excepted.empty() && restrictions.conditions.empty()) return {};
  if (paths.count > max_nodes_per_type) {
    fail(ErrorCode::limit, "{} paths are past the limit of {}", paths.count, max_nodes_per_type);
  }
  const Graph& graph = backend.graph();
  const Array<NodeIndex> nodes = frontier.to_host();
  std::vector<PairSet::Pair> barred;
  PathRows rows = PathRows::padded(graph, paths);
  for (const plan::Element& element : restrictions.excepted) {
    bar_excepted(graph, step.hops[0].relation, element, rows, nodes, barred);
  }
  if (!restrictions.conditions.empty()) bar_failing(backend, step, paths, nodes, barred);
  return PairSet(std::move(barred));
}

std::size_t rows_within(std::span<const std::int64_t> degrees, std::size_t edges) {
  std::size_t rows = 1;
  for (std::size_t sum = degrees[0]; rows < degrees.size() && (sum += degrees[rows]) <= edges;) {
    ++rows;
  }
  return rows;
}

}  // namespace hopyard
