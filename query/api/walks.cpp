#include <hopyard/snapshot.h>
#include <hopyard/walks.h>

#include "query/api/access.h"
#include "query/api/arguments.h"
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

  std::size_t width() const { return plan.length + 1; }
  /// All the walks, as if every node were of one type.
  Nodes as_nodes() const {
    return make_nodes(backend, NodeSelection{plan.start_type, index, shape});
  }
};

Walks Snapshot::random_walk(const Nodes& seeds, const EdgeNames& meta_path, std::int64_t length,
                            const WalkOptions& options) const {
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
  const WalkPlan& plan = state_->plan;
  const auto stays = [&](const Relation& relation) { return relation.to == plan.start_type; };
  if (std::ranges::all_of(plan.cycle, stays)) return state_->as_nodes().ids();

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
  return detail::make_nodes(state_->backend,
                            NodeSelection{state_->plan.type_after(step), column, {walks}});
}

std::uint64_t Walks::seed() const { return state_->seed; }

}  // namespace hopyard
