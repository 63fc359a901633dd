#include "query/language/plan.h"

namespace hopyard::plan {

Relation opposite(const Schema& schema, Relation relation) {
  if (schema.edges[relation.edge_type].undirected) return relation;
  return {relation.edge_type, !relation.reverse, relation.to, relation.from};
}

bool reads_only_hop(const PathExpression& condition, std::size_t level) {
  return condition.inputs == std::vector<PathInput>{{level, PathInput::Part::edge}, {level}};
}

DataType fold_type(Fold fold, DataType input, std::string_view name) {
  if (fold == Fold::count || fold == Fold::count_distinct) return {Kind::int64};
  if (input.is_vector()) return {Kind::float32, input.dim};
  if (fold == Fold::min || fold == Fold::max) return input;
  if (input.kind == Kind::string || input.kind == Kind::timestamp) {
    fail(ErrorCode::schema, "{} takes numbers or vectors, not {}", name, input.name());
  }
  const bool is_exact = input.kind == Kind::int64 || input.kind == Kind::boolean;
  return {is_exact && fold != Fold::mean ? Kind::int64 : Kind::float64};
}

}  // namespace hopyard::plan
