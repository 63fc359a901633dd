#include "query/language/optimizer.h"

#include "storage/model/arrays.h"
#include "storage/model/columns.h"

namespace hopyard {
namespace {

using plan::Stage;
using plan::Step;
using Steps = std::vector<Step>;

// The two are parts of one text.
std::string_view spanning(std::string_view a, std::string_view b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return {std::min(a.begin(), b.begin()), std::max(a.end(), b.end())};
}

// Calls absorb(earlier, names, later) for each two steps with only aliases between them, and drops
// the later where it returns true. Does the same within each branch.
void merge_steps(Steps& steps, bool (*absorb)(Step&, std::span<Step>, const Step&)) {
  std::size_t kept = 0;
  Step* open = nullptr;
  for (Step& step : steps) {
    if (auto* each = std::get_if<plan::Each>(&step.action)) {
      for (Steps& branch : each->branches) merge_steps(branch, absorb);
    }
    if (open != nullptr && absorb(*open, {open + 1, steps.data() + kept}, step)) {
      open->text = spanning(open->text, step.text);
      continue;
    }
    Step& own = steps[kept++];
    if (&own != &step) own = std::move(step);
    if (!own.is<plan::Name>()) open = &own;
  }
  steps.resize(kept);
}

// A whole type is a range of rows, some of which may be deleted or hidden.
void skip_holes(plan::Chain& chain, const Graph& graph) {
  if (chain.source.ids != nullptr) return;
  const auto add = [&](plan::PathInput input, auto exists) {
    const auto flags = [exists](std::span<const std::uint64_t> rows) {
      return to_column({Kind::boolean}, tabulate<std::uint8_t>(rows.size(), [&](std::size_t i) {
                         return exists(rows[i]);
                       }));
    };
    Steps& steps = chain.stages[0].steps;
    const Expression condition = Expression::computed(0, {Kind::boolean}, "exists", flags);
    steps.insert(steps.begin(), {plan::Filter{{condition, {input}}}, chain.source.offset});
  };
  if (const auto* node = std::get_if<plan::PathNode>(&chain.source.element)) {
    const auto& table = graph.nodes[node->type];
    if (table->ids.count() == table->size()) return;
    return add(node->input, [table](std::uint64_t row) { return table->ids.has(row); });
  }
  const auto& edge = std::get<plan::PathEdge>(chain.source.element);
  const auto& table = graph.edges[edge.relation.edge_type];
  if (table->hides_edges()) add(edge.input, [table](auto row) { return table->is_visible(row); });
}

// A row of `values` is a path, so a limit on the rows is one on the paths.
void advance_limits(std::vector<Stage>& stages) {
  for (std::size_t i = stages.size() - 1; i > 0; --i) {
    Steps& later = stages[i].steps;
    if (!std::holds_alternative<plan::Values>(stages[i - 1].output.form)) continue;
    const auto end = std::ranges::find_if_not(later, &Step::is<plan::Limit>);
    stages[i - 1].steps.insert(stages[i - 1].steps.end(), later.begin(), end);
    later.erase(later.begin(), end);
    if (later.empty() && stages[i].output.text.empty()) stages.pop_back();
  }
}

bool limit_order(Step& earlier, std::span<Step> names, const Step& later) {
  auto* order = std::get_if<plan::Order>(&earlier.action);
  if (order == nullptr || !names.empty() || !later.is<plan::Limit>() || later.is_batch())
    return false;
  order->limit = std::min(order->limit, std::get<plan::Limit>(later.action).count);
  return true;
}

bool filter_rows(Step& earlier, std::span<Step> names, const Step& later) {
  auto* traverse = std::get_if<plan::Traverse>(&earlier.action);
  const auto* filter = std::get_if<plan::Filter>(&later.action);
  if (traverse == nullptr || filter == nullptr || !names.empty() ||
      traverse->hops.back().fanout != all_neighbors ||
      !plan::reads_only_hop(filter->condition, traverse->first_level + traverse->hops.size() - 1)) {
    return false;
  }
  Hop& hop = traverse->hops.back();
  auto limits = hop.limits ? std::make_shared<Limits>(*hop.limits) : std::make_shared<Limits>();
  limits->add_condition(hop.relation, filter->condition.expression);
  hop.limits = std::move(limits);
  return true;
}

// Hops reach the backend as one call, which can then refuse an oversized result before it draws
// any.
bool join_hops(Step& earlier, std::span<Step> names, const Step& later) {
  auto* first = std::get_if<plan::Traverse>(&earlier.action);
  const auto* second = std::get_if<plan::Traverse>(&later.action);
  if (first == nullptr || second == nullptr || !first->restrictions.empty() ||
      !second->restrictions.empty() ||
      second->from.input != plan::PathInput{first->first_level + first->hops.size() - 1}) {
    return false;
  }
  first->hops.append_range(second->hops);
  for (Step& name : names) std::get<plan::Name>(name.action).later_hops += second->hops.size();
  return true;
}

// Whole rows at the end, which nothing names, have as many paths as they have edges.
void count_row_sizes(Stage& stage) {
  auto* aggregate = std::get_if<plan::Aggregate>(&stage.output.form);
  if (aggregate == nullptr || !aggregate->only_counts()) return;
  while (!stage.steps.empty()) {
    auto* last = std::get_if<plan::Traverse>(&stage.steps.back().action);
    if (last == nullptr || !last->restrictions.empty()) return;
    const Hop& hop = last->hops.back();
    const std::size_t level = last->first_level + last->hops.size() - 1;
    if (hop.strategy != Strategy::full || hop.limits ||
        (aggregate->beyond && aggregate->beyond->from.input != plan::PathInput{level})) {
      return;
    }
    auto& [from, relations] = aggregate->beyond ? *aggregate->beyond : aggregate->beyond.emplace();
    relations.insert(relations.begin(), hop.relation);
    from = last->hops.size() == 1 ? last->from : plan::PathNode{{level - 1}, hop.relation.from};
    last->hops.pop_back();
    if (!last->hops.empty()) continue;
    stage.output.text = spanning(stage.steps.back().text, stage.output.text);
    stage.steps.pop_back();
  }
}

// The first paths of an order can be found piece by piece.
void keep_only_best(Stage& stage) {
  auto* values = std::get_if<plan::Values>(&stage.output.form);
  if (values == nullptr || stage.steps.empty()) return;
  auto* order = std::get_if<plan::Order>(&stage.steps.back().action);
  if (order == nullptr || order->limit == SIZE_MAX) return;
  values->best = std::move(*order);
  stage.output.text = spanning(stage.steps.back().text, stage.output.text);
  stage.steps.pop_back();
}

bool needs_all_paths(const Step& step) {
  if (const auto* own = std::get_if<plan::Negatives>(&step.action)) return !own->excepted.empty();
  const auto* traverse = std::get_if<plan::Traverse>(&step.action);
  return step.is<plan::Order, plan::Shuffle, plan::Each, plan::Join, plan::Sample>() ||
         step.is_batch() || (traverse != nullptr && !traverse->restrictions.excluded.empty());
}

bool fuse_reduction(Stage& stage) {
  const auto* output = std::get_if<plan::EmbeddingAgg>(&stage.output.form);
  const Steps& steps = stage.steps;
  const auto fork =
      std::ranges::find_if(steps, &Step::is<plan::Traverse, plan::Negatives, plan::Each>);
  if (output == nullptr || !output->stored || fork == steps.end() || !fork->is<plan::Traverse>() ||
      !std::all_of(fork + 1, steps.end(), std::mem_fn(&Step::is<plan::Name>))) {
    return false;
  }
  const auto& traverse = std::get<plan::Traverse>(fork->action);
  if (output->stored->first.input != plan::PathInput{traverse.hops.size()}) return false;
  stage.pace = Stage::Pace::fused;
  stage.split = fork - steps.begin();
  return true;
}

// Pieces pay where paths are dropped, summed up or streamed. Otherwise all are needed, and it is
// better to learn at once that they will not fit.
void set_pace(Stage& stage, bool streams) {
  const Steps& steps = stage.steps;
  stage.split = steps.size();
  if (fuse_reduction(stage)) return;
  const auto* values = std::get_if<plan::Values>(&stage.output.form);
  if (values == nullptr && !std::holds_alternative<plan::Aggregate>(stage.output.form)) return;
  auto first = std::find_if(steps.rbegin(), steps.rend(), needs_all_paths).base();
  first = std::find_if_not(first, steps.end(), std::mem_fn(&Step::is<plan::Name>));
  const std::span rest(first, steps.end());
  bool pays = values == nullptr || values->best ||
              std::ranges::any_of(rest, &Step::is<plan::Filter, plan::Dedup, plan::Limit>);
  if (stage.output.text.empty()) {
    // Such a chain is mostly read through its aliases, which need all paths.
    const auto hop = std::ranges::find_if(rest, &Step::is<plan::Traverse, plan::Negatives>);
    pays = std::any_of(hop, rest.end(), std::mem_fn(&Step::is<plan::Limit>));
  }
  if (!pays && !streams) return;
  stage.pace = Stage::Pace::pieces;
  stage.split = first - steps.begin();
}

}  // namespace

void optimize(plan::Chain& chain, const Backend& backend, bool streams) {
  skip_holes(chain, backend.graph());
  advance_limits(chain.stages);
  for (Stage& stage : chain.stages) {
    merge_steps(stage.steps, limit_order);
    // A device would evaluate the condition for every edge of the type.
    if (backend.device() == nullptr) merge_steps(stage.steps, filter_rows);
    count_row_sizes(stage);
    merge_steps(stage.steps, join_hops);
    keep_only_best(stage);
    set_pace(stage, streams);
  }
}

}  // namespace hopyard
