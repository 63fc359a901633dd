#pragma once

#include <vector>

#include "query/language/syntax/ast.h"
#include "query/language/syntax/token_stream.h"

namespace hopyard {

/// Bounds every recursion over a tree, so that no text can overflow the stack.
inline constexpr std::size_t max_nesting = 100;
/// Of the calls of a chain, the arguments of a call and the entries of a map.
inline constexpr std::size_t max_items = 4096;

/// Recursive descent over expressions, among which are chains.
class ExpressionParser {
 public:
  explicit ExpressionParser(TokenStream& tokens) : tokens_(tokens) {}

  ast::Expr expression();
  ast::Chain chain();
  /// In parentheses.
  std::vector<ast::Argument> arguments();
  /// `name = value`, with commas between them.
  std::vector<ast::Argument> assignments();

 private:
  // From the loosest to the tightest.
  ast::Expr connected(Connective connective);
  ast::Expr negated();
  ast::Expr compared();
  std::optional<TextTest> text_test();
  ast::Expr sum();
  ast::Expr product();
  ast::Expr signed_value();
  ast::Expr primary();

  ast::Expr name();
  ast::Expr list();
  ast::Expr map();
  void add_argument(std::vector<ast::Argument>& arguments, std::optional<std::string> name,
                    Offset offset);
  ast::Expr nested(ast::Expr (ExpressionParser::*rule)());
  ast::Expr disjunction() { return connected(Connective::any); }

  TokenStream& tokens_;
  std::size_t depth_ = 0;
};

}  // namespace hopyard
