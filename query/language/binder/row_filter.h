// The option `where` of an import.
#pragma once

#include "query/language/binder/expression_binder.h"
#include "storage/commit/planned_import.h"

namespace hopyard {

/// Throws at once if the text does not parse.
BindFilter row_filter(const std::string& text);
/// Of a condition, or of a string that holds one. Borrows its arguments.
BindFilter row_filter(const ExpressionBinder& values, const ast::Expr& expr);

}  // namespace hopyard
