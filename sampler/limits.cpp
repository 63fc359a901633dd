#include "sampler/limits.h"

#include <algorithm>
#include <array>

#include "sampler/edge_filter.h"
#include "storage/model/fail.h"

namespace hopyard {

void Limits::add_condition(Relation relation, const Expression& condition) {
  const auto own = std::ranges::find(conditions, relation, &Condition::relation);
  if (own == conditions.end()) return conditions.push_back({relation, condition});
  own->expression = Expression::combine(Connective::all, std::array{own->expression, condition});
}

std::vector<Limits::Condition> spread_conditions(const Schema& schema,
                                                 std::span<const Relation> relations,
                                                 std::vector<Limits::Condition> given) {
  const auto is_followed = [&](Relation r) { return std::ranges::count(relations, r) != 0; };
  const auto entries = [&](Relation r) {
    return std::ranges::count(given, r, &Limits::Condition::relation);
  };
  for (std::size_t i = 0, count = given.size(); i < count; ++i) {
    const auto [relation, condition] = given[i];
    const std::string name = in_quotes(relation_name(schema, relation));
    if (entries(relation) > 1) fail(ErrorCode::argument, "where has two entries for {}", name);
    const Relation back{relation.edge_type, !relation.reverse, relation.to, relation.from};
    if (is_followed(back) && entries(back) == 0 && !condition.uses_input(neighbor_input)) {
      given.push_back({back, condition});
    } else if (!is_followed(relation)) {
      fail(ErrorCode::argument, "where has an entry for {}, which this call does not follow", name);
    }
  }
  return given;
}

}  // namespace hopyard
