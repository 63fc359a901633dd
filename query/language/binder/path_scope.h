#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/language/binder/expression_binder.h"

namespace hopyard {

/// What names mean at one point of a chain.
class PathScope {
 public:
  struct Alias {
    std::string name;
    plan::Element element;
  };

  /// On the paths from a source.
  PathScope(const Graph& graph, const ExpressionBinder& binder, const plan::Element& source);
  /// On rows.
  PathScope(const Graph& graph, const ExpressionBinder& binder, std::vector<ColumnDef> columns)
      : graph_(&graph), binder_(&binder), columns_(std::move(columns)) {}

  /// Where the paths end. Absent on rows.
  const std::optional<plan::Element>& here() const { return here_; }
  /// The edge just followed.
  const std::optional<plan::PathEdge>& edge() const { return edge_; }
  /// These two throw, naming the step that needs one, unless the paths end in one.
  const plan::PathNode& node_for(const ast::Call& call) const;
  const plan::PathEdge& edge_for(const ast::Call& call) const;
  void move_to(const plan::Element& element) { here_ = element; }
  /// From the node here to that of a new level, over an edge or as a negative.
  void follow(Relation relation, std::size_t level, bool arrives = false);
  void jump(std::uint32_t type, std::size_t level);

  std::vector<Alias>& aliases() { return aliases_; }
  bool has_aliases() const { return !aliases_.empty(); }
  /// An alias, or one of the owners that need none, such as `edge`.
  plan::Element element(std::string_view name) const;

  plan::PathExpression expression(const ast::Expr& expr) const;
  /// After a hop, its edge and its neighbour are the inputs that sampler/edge_filter.h names.
  plan::PathExpression condition(const ast::Expr& expr) const;
  /// Whether two nodes or two edges are different ones.
  static plan::PathExpression differ(const plan::Element& a, const plan::Element& b, Offset offset);
  /// An expression where a step takes a column, so that a string is a column's name.
  plan::PathExpression column(const ast::Expr& expr) const;
  /// The same, where a constant can only be a mistake.
  plan::PathExpression key(const ast::Expr& expr) const;
  /// The name that such an expression is, if it is nothing more.
  std::optional<ast::Name> column_name(const ast::Expr& expr) const;
  plan::PathExpression column_of(const plan::Element& element, std::string_view column,
                                 Offset offset) const;

  /// The keys and every declared column of what is here.
  plan::Values all_columns(Offset offset) const;
  /// The id at each alias, and the keys of what is here if it has none.
  plan::Values all_ids(Offset offset) const;

 private:
  class Reader;

  const Graph* graph_;
  const ExpressionBinder* binder_;
  std::optional<plan::Element> here_;
  std::optional<plan::PathEdge> edge_;
  std::vector<Alias> aliases_;
  std::vector<ColumnDef> columns_;
};

/// Numbers the inputs of one expression.
std::size_t input_number(std::vector<plan::PathInput>& inputs, plan::PathInput input);
/// A column of rows, as one of those inputs.
Expression row_column(std::vector<plan::PathInput>& inputs, std::size_t column, DataType type);

/// `id`, or `edge_id`, `src` and `dst`.
std::span<const std::string_view> keys_of(const plan::Element& element);
const ElementType& declaration_of(const Schema& schema, const plan::Element& element);

}  // namespace hopyard
