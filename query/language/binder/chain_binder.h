#pragma once

#include "query/language/binder/path_scope.h"
#include "storage/model/function_ref.h"

namespace hopyard {

/// The rows of paths that no step turns into rows.
using Ending = FunctionRef<plan::Values(const PathScope&)>;

/// Throws LocatedError. Without an `ending`, such rows are ids.
plan::Chain bind_chain(std::shared_ptr<const ast::Script> script, const ast::Chain& chain,
                       const Graph& graph, const ExpressionBinder& values,
                       std::optional<Ending> ending = {});

}  // namespace hopyard
