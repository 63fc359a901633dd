// Text to syntax trees, which refer to the text. Throws LocatedError.
#pragma once

#include <memory>
#include <string_view>

#include "query/language/syntax/ast.h"

namespace hopyard {

/// What the parser says that it expects where a type is named.
inline constexpr const char* any_type_wanted = "a type";
inline constexpr const char* node_type_wanted = "a node type";
inline constexpr const char* edge_type_wanted = "an edge type";

/// Statements with semicolons between them. Empty ones are left out. The result has its own
/// copy of the text.
std::shared_ptr<const ast::Script> parse_script(std::string_view text);

/// One expression, and nothing else.
ast::Expr parse_expression(std::string_view text);

}  // namespace hopyard
