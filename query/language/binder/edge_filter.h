// Conditions on the edges of a relation, as BOOL expressions over the inputs that
// sampler/edge_filter.h names. `edge.x` and `neighbor.x` name a column of either.
#pragma once

#include "query/language/binder/expression_binder.h"

namespace hopyard {

/// A bare column is the edge's if `bare_is_edge`; otherwise it is the neighbour's, or the edge's
/// where the neighbour has none of that name.
Expression bind_edge_filter(const Graph& graph, Relation relation, std::string_view text,
                            bool bare_is_edge);

/// The same for the argument `where` of a step. A string that is written there is such a text.
Expression bind_edge_filter(const Graph& graph, Relation relation, const ExpressionBinder& values,
                            const ast::Expr& expr);

}  // namespace hopyard
