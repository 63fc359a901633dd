#include "sampler/walk_plan.h"

#include "sampler/hop.h"
#include "sampler/rules/random.h"
#include "storage/model/fail.h"

namespace hopyard {

void WalkPlan::set_key(std::uint64_t seed, std::size_t depth) {
  key = purpose_key(seed, Purpose::walks);
  if (depth != 0) key = mix(derive_key(key, depth));
}

WalkPlan plan_walks(const Graph& graph, std::uint32_t type, std::span<const std::string> meta_path,
                    std::int64_t length, const WalkRules& rules) {
  if (meta_path.empty()) fail(ErrorCode::argument, "a walk needs at least one edge type");
  if (length < 0) fail(ErrorCode::argument, "a walk's length cannot be {}", length);
  for (const auto& [name, value] : {std::pair("p", rules.p), std::pair("q", rules.q)}) {
    if (!(value >= 1e-9 && value <= 1e9)) {
      fail(ErrorCode::argument, "{} must be from 1e-9 to 1e9, not {}", name, value);
    }
  }
  if (!(rules.restart >= 0 && rules.restart <= 1)) {
    fail(ErrorCode::argument, "restart must be from 0 to 1, not {}", rules.restart);
  }
  WalkPlan plan{.start_type = type,
                .cycle = join_path(graph.schema, type, meta_path, meta_path.size()),
                .length = static_cast<std::size_t>(length),
                .bias = Node2vecBias::from(rules.p, rules.q),
                .restart = rules.restart};
  plan.set_key(rules.seed, 0);
  if ((plan.length > plan.cycle.size() || plan.restart > 0) && plan.cycle.back().to != type) {
    fail(ErrorCode::schema, "the meta-path leads from {} to {}, so a walk cannot {} it",
         in_quotes(graph.schema.nodes[type].name),
         in_quotes(graph.schema.nodes[plan.cycle.back().to].name),
         plan.restart > 0 ? "restart" : "repeat");
  }
  for (std::size_t i = 0; rules.weighted && i < plan.cycle.size(); ++i) {
    plan.weights.push_back(find_weight(graph, plan.cycle[i], std::nullopt, WeightUse::drawing));
  }
  return plan;
}

}  // namespace hopyard
