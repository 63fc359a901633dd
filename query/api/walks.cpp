#include <hopyard/assembly.h>
#include <hopyard/walks.h>

#include "query/api/access.h"
#include "query/api/arguments.h"
#include "query/api/fetched.h"
#include "query/api/local_snapshot.h"
#include "storage/model/arrays.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"
#include "storage/model/take.h"

namespace hopyard {

struct detail::WalksState {
  SharedBackend backend;
  WalkPlan plan;
  Shape shape;
  Array<NodeIndex> index;
  std::uint64_t seed;
  // For a graph that is elsewhere.
  std::optional<Column> ids;
  std::function<Nodes(std::string_view type, const Array<std::int64_t>& index)> find;

  std::size_t width() const { return plan.length + 1; }
  /// All the walks, as if every node were of one type.
  Nodes as_nodes() const {
    return make_nodes(backend, NodeSelection{plan.start_type, index, shape});
  }
};

Walks LocalSnapshot::random_walk(const Nodes& seeds, const EdgeNames& meta_path,
                                 std::int64_t length, const WalkOptions& options) const {
  const NodeSelection start = detail::selection_in(*backend_, seeds);
  const std::uint64_t seed = seed_or_fresh(options.seed);
  const WalkPlan plan = plan_walks(backend_->graph(), start.type, meta_path, length,
                                   {options.p, options.q, options.restart, options.weighted, seed});
  return detail::make_walks(backend_, plan, backend_->random_walk(start.index, plan), seed);
}

Walks detail::make_walks(SharedBackend backend, WalkPlan plan, Array<NodeIndex> index,
                         std::uint64_t seed) {
  const Shape shape{index.size() / (plan.length + 1), plan.length + 1};
  return Access::make<Walks>(std::make_shared<WalksState>(std::move(backend), std::move(plan),
                                                          shape, std::move(index), seed));
}

Walks detail::Assembler::walks(
    std::span<const std::string> types, const Array<std::int64_t>& index, std::optional<Column> ids,
    std::uint64_t seed,
    std::function<Nodes(std::string_view type, const Array<std::int64_t>& index)> find) const {
  require_fit(!types.empty() && index.size() % types.size() == 0 &&
              (!ids || ids->size() == index.size()));
  WalkPlan plan{static_cast<std::uint32_t>(schema().node_type(types[0]))};
  for (const std::string& type : types.subspan(1)) {
    plan.cycle.push_back({.to = static_cast<std::uint32_t>(schema().node_type(type))});
  }
  plan.length = plan.cycle.size();
  const Shape shape{index.size() / types.size(), types.size()};
  return Access::make<Walks>(std::make_shared<WalksState>(
      backend_, std::move(plan), shape, narrow(index), seed, std::move(ids), std::move(find)));
}

const Shape& Walks::shape() const { return state_->shape; }

std::vector<std::string> Walks::types() const {
  std::vector<std::string> names;
  names.reserve(state_->width());
  for (std::size_t step = 0; step < state_->width(); ++step) {
    names.push_back(state_->backend->graph().schema.nodes[state_->plan.type_after(step)].name);
  }
  return names;
}

bool Walks::has_one_id_type() const {
  const WalkPlan& plan = state_->plan;
  const std::vector<NodeType>& types = state_->backend->graph().schema.nodes;
  return std::ranges::all_of(plan.cycle | std::views::take(plan.length), [&](Relation relation) {
    return types[relation.to].id_kind == types[plan.start_type].id_kind;
  });
}

Column Walks::ids() const {
  if (state_->ids) return *state_->ids;
  const WalkPlan& plan = state_->plan;
  const auto stays = [&](const Relation& relation) { return relation.to == plan.start_type; };
  if (!state_->find && std::ranges::all_of(plan.cycle, stays)) return state_->as_nodes().ids();

  if (!has_one_id_type()) {
    fail(ErrorCode::schema, "the walks have both INT and STRING ids; read each step's nodes");
  }
  const std::size_t width = state_->width();
  state_->backend->limit().require(shape().size(), 3 * sizeof(std::int64_t));
  ColumnBuilder by_step({state_->backend->graph().schema.nodes[plan.start_type].id_kind});
  for (std::size_t step = 0; step < width; ++step) by_step.append(nodes(step).ids().to_host());
  const std::size_t walks = shape().rows();
  const Array<EdgeIndex> order = tabulate<EdgeIndex>(
      shape().size(), [=](std::size_t i) { return i % width * walks + i / width; });
  return take(by_step.finish(), order, state_->backend->limit()).to(state_->backend->device());
}

Array<std::int64_t> Walks::index() const { return state_->backend->widen(state_->index); }

Array<std::uint8_t> Walks::mask() const { return state_->as_nodes().mask(); }

Nodes Walks::nodes(std::size_t step) const {
  const std::size_t width = state_->width();
  if (step >= width)
    fail(ErrorCode::argument, "there is no step {} in walks of {}", step, width - 1);
  const std::size_t walks = shape().rows();
  const Array<NodeIndex> column = state_->backend->pick(
      state_->index,
      tabulate<std::uint64_t>(walks, [=](std::size_t i) { return i * width + step; }));
  const std::uint32_t type = state_->plan.type_after(step);
  if (state_->find) {
    return state_->find(state_->backend->graph().schema.nodes[type].name,
                        state_->backend->widen(column));
  }
  return detail::make_nodes(state_->backend, NodeSelection{type, column, {walks}});
}

std::uint64_t Walks::seed() const { return state_->seed; }

}  // namespace hopyard
