#include "query/language/executor/chain_run.h"

#include "query/language/executor/sinks.h"
#include "sampler/lookup.h"
#include "storage/model/arrays.h"

namespace hopyard {
namespace {

Array<EdgeIndex> find_source_edges(const Graph& graph, std::uint32_t type, const Column& given,
                                   Missing missing) {
  const Column ids = given.to_host();
  const Array<std::int64_t> values = ids.bytes().as<std::int64_t>();
  Buffer<std::int64_t> numbers(ids.size(), padding_id);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (ids.is_null(i)) continue;
    if (ids.type() != DataType{Kind::int64}) {
      fail(ErrorCode::argument, "an edge_id is an INT, but {} is {}", in_quotes(ids.text(i)),
           ids.type().name());
    }
    numbers[i] = values[i];
  }
  return find_edges_by_id(graph, type, numbers, missing);
}

Level source_level(const plan::Source& source, const Backend& backend,
                   const Parameters& parameters) {
  const Graph& graph = backend.graph();
  const auto* node = std::get_if<plan::PathNode>(&source.element);
  Level level;
  if (node == nullptr) level.relation = std::get<plan::PathEdge>(source.element).relation;
  if (source.ids == nullptr) {
    level.shape = {node != nullptr ? graph.nodes[node->type]->size()
                                   : graph.edges[level.relation.edge_type]->size()};
    return level;
  }
  const Column ids = ExpressionBinder(parameters).list(*source.ids);
  for (const std::size_t size : source.list_sizes) {
    if (size == ids.size()) continue;
    fail(ErrorCode::argument, "before has {} cut-offs for {} seeds; give one, or one for each",
         size, ids.size());
  }
  level.shape = {ids.size()};
  level.may_pad = true;
  if (node != nullptr) {
    level.nodes = backend.find_nodes(node->type, ids, source.missing).index;
  } else {
    level.edges = find_source_edges(graph, level.relation.edge_type, ids, source.missing);
  }
  return level;
}

bool leaves_rows(const plan::Chain& chain) {
  const plan::Stage& stage = chain.stages[0];
  return chain.stages.size() == 1 && stage.pace == plan::Stage::Pace::whole &&
         stage.output.text.empty();
}

// The alias that a step gives to the node, if any.
std::string alias_of(const plan::Chain& chain, const plan::PathNode& node) {
  for (const plan::Step& step : chain.stages[0].steps) {
    const auto* name = std::get_if<plan::Name>(&step.action);
    if (name != nullptr && name->element == plan::Element(node)) {
      return " as " + chain.aliases[name->alias];
    }
  }
  return "";
}

}  // namespace

Paths find_source(const plan::Chain& chain, const Backend& backend, const Parameters& parameters) {
  const plan::Source& source = chain.source;
  return blaming(source.ids != nullptr ? source.ids->offset : source.offset,
                 [&] { return Paths(source_level(source, backend, parameters)); });
}

void stream_rows(const std::shared_ptr<const plan::Chain>& chain,
                 const std::shared_ptr<const Backend>& backend, std::uint64_t seed,
                 const Paths& source, FunctionRef<void(const Table&)> use) {
  const plan::Stage& stage = chain->stages[0];
  const auto* values = std::get_if<plan::Values>(&stage.output.form);
  if (chain->stages.size() != 1 || values == nullptr || values->best) {
    return use(ChainRun(chain, backend, seed, source).table());
  }
  std::size_t row_bytes = 0;
  for (const auto& column : values->columns) {
    row_bytes += std::max(column.second.expression.type().width(), 32UZ);
  }
  const std::size_t piece_bytes = std::min(backend->limit().bytes() / 8, 32UZ << 20);
  const std::size_t most_rows = std::max(piece_bytes / row_bytes, 1UZ);
  std::vector<Named> aliases(chain->aliases.size());
  Runner runner(*backend, seed, aliases);
  const Runner::Steps steps = stage.steps;
  runner.in_pieces(
      runner.whole(source, steps.first(stage.split)), steps.subspan(stage.split),
      [&](const Paths& paths) {
        for (std::size_t first = 0; first == 0 || first < paths.count; first += most_rows) {
          const std::unique_ptr<Sink> sink = Sink::make(*backend, *values);
          blaming(stage.output.offset,
                  [&] { sink->take(paths.part(first, std::min(most_rows, paths.count - first))); });
          use(sink->finish());
        }
      });
}

ChainRun::ChainRun(std::shared_ptr<const plan::Chain> chain, std::shared_ptr<const Backend> backend,
                   std::uint64_t seed, Paths start, std::size_t first, Profile* profile)
    : chain_(std::move(chain)),
      backend_(std::move(backend)),
      seed_(seed),
      start_(std::move(start)),
      first_(first),
      aliases_(chain_->aliases.size()) {
  Runner runner(*backend_, seed_, aliases_, profile);
  if (leaves_rows(*chain_) && profile == nullptr) {
    const Runner::Steps steps = chain_->stages[0].steps;
    reached_ = steps.size() - (!steps.empty() && steps.back().is<plan::Join>() ? 1 : 0);
    paths_ = runner.whole(start_, steps.subspan(first_, reached_ - first_));
    branch_ends_ = std::move(runner.branch_ends);
    return;
  }
  table_ = runner.finish(chain_->stages[0], start_, first_);
  for (const plan::Stage& stage : chain_->stages | std::views::drop(1)) {
    table_ = Runner(*backend_, seed_, {}, profile).finish(stage, paths_of(*std::move(table_)), 0);
  }
}

const Table& ChainRun::table() const {
  if (table_) return *table_;
  return later_table_.get([&] {
    Aliases aliases = aliases_;
    Runner runner(*backend_, seed_, aliases);
    runner.branch_ends = branch_ends_;
    return showing_errors_in(chain_->script->text,
                             [&] { return runner.finish(chain_->stages[0], paths_, reached_); });
  });
}

AliasValue ChainRun::alias(std::size_t number) const {
  if (!std::holds_alternative<std::monostate>(aliases_[number])) return value_of(aliases_[number]);
  const Runner::Steps steps = Runner::Steps(chain_->stages[0].steps).subspan(first_);
  const auto naming = std::ranges::find_if(steps, [&](const plan::Step& step) {
    return step.is<plan::Name>() && std::get<plan::Name>(step.action).alias == number;
  });
  Aliases aliases(aliases_.size());
  showing_errors_in(chain_->script->text, [&] {
    Runner(*backend_, seed_, aliases).whole(start_, {steps.begin(), std::next(naming)});
  });
  return value_of(aliases[number]);
}

AliasValue ChainRun::value_of(const Named& named) const {
  if (const auto* subgraph = std::get_if<SampledSubgraph>(&named)) return *subgraph;
  if (const auto* walks = std::get_if<SampledWalks>(&named)) return *walks;
  const auto& [paths, element] = std::get<NamedPaths>(named);
  backend_->limit().require(paths.count, sizeof(NodeIndex));
  PathRows rows = PathRows::padded(backend_->graph(), paths);
  if (const auto* node = std::get_if<plan::PathNode>(&element)) {
    return NodeSelection{node->type, rows.nodes(node->input), paths.shape()};
  }
  const auto& edge = std::get<plan::PathEdge>(element);
  // Positions say which way an undirected edge was followed.
  if (edge.input.level == 0)
    return EdgeSelection{edge.relation, rows.edges(edge.input), paths.shape()};
  return EdgeSelection{edge.relation, rows.positions(rows.level(edge.input.level)), paths.shape(),
                       edge.arrives};
}

std::vector<std::pair<std::string, NodeSelection>> ChainRun::tree() const {
  const auto* source = std::get_if<plan::PathNode>(&chain_->source.element);
  if (table_ || source == nullptr) return {};
  const Schema& schema = backend_->graph().schema;
  std::vector<std::pair<std::string, plan::PathNode>> levels = {
      {schema.nodes[source->type].name, *source}};
  bool is_sampled = false;
  for (const plan::Step& step : chain_->stages[0].steps) {
    if (const auto* traverse = std::get_if<plan::Traverse>(&step.action)) {
      if (traverse->from != levels.back().second) return {};
      for (const Hop& hop : traverse->hops) {
        is_sampled |= hop.fanout != all_neighbors;
        levels.emplace_back(relation_name(schema, hop.relation),
                            plan::PathNode{{levels.size()}, hop.relation.to});
      }
    } else if (step.is<plan::Negatives, plan::Each, plan::Sample>() ||
               (step.is<plan::Order, plan::Shuffle>() && levels.size() > 1)) {
      return {};
    }
  }
  if (!is_sampled || chain_->end != plan::Element(levels.back().second)) return {};

  std::vector<std::pair<std::string, NodeSelection>> tree(levels.size());
  Paths paths = paths_;
  for (std::size_t i = levels.size(); i-- > 0;) {
    const auto& [name, node] = levels[i];
    PathRows rows = PathRows::padded(backend_->graph(), paths);
    tree[i] = {name + alias_of(*chain_, node), {node.type, rows.nodes(node.input), paths.shape()}};
    if (i != 0) paths = Paths(SharedLevel(rows.level(i).parent));
  }
  return tree;
}

}  // namespace hopyard
