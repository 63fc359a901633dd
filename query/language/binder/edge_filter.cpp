#include "query/language/binder/edge_filter.h"

#include <array>

#include "query/language/binder/element_columns.h"
#include "query/language/syntax/parser.h"
#include "sampler/edge_filter.h"

namespace hopyard {
namespace {

class EdgeNames final : public Names {
 public:
  EdgeNames(const Graph& graph, Relation relation, bool bare_is_edge)
      : graph_(graph), relation_(relation), bare_is_edge_(bare_is_edge) {}

  Expression column(const ast::Name& name) override {
    if (is_on_edge(name)) {
      return bind_edge_column(graph_, relation_.edge_type, edge_input, name.column);
    }
    return Expression::column(neighbor_input, node_column(graph_, relation_.to, name.column),
                              name.column);
  }

  Expression degree(std::string_view edge, const std::optional<std::string>& owner) override {
    if (owner && is_on_edge({owner})) return Names::degree(edge, owner);
    return bind_degree(graph_, find_relation(graph_.schema, edge), relation_.to, neighbor_input);
  }

  bool has(std::string_view name) const override {
    return has_column(graph_.schema.nodes[relation_.to], name) ||
           has_column(graph_.schema.edges[relation_.edge_type], name);
  }

 private:
  bool is_on_edge(const ast::Name& name) const {
    if (!name.owner) {
      return bare_is_edge_ || (!has_column(graph_.schema.nodes[relation_.to], name.column) &&
                               has_column(graph_.schema.edges[relation_.edge_type], name.column));
    }
    if (name.owner != edge_owner && name.owner != neighbor_owner) {
      throw Error(ErrorCode::query,
                  no_such("element", *name.owner, std::array{edge_owner, neighbor_owner}));
    }
    return name.owner == edge_owner;
  }

  const Graph& graph_;
  Relation relation_;
  bool bare_is_edge_;
};

Expression bind_text(std::string_view text, const ExpressionBinder& values, EdgeNames names) {
  return showing_errors_in(text, [&] {
    const ast::Expr parsed = parse_expression(text);
    return values.condition(parsed, names);
  });
}

}  // namespace

Expression bind_edge_filter(const Graph& graph, Relation relation, std::string_view text,
                            bool bare_is_edge) {
  return bind_text(text, ExpressionBinder(Parameters()), {graph, relation, bare_is_edge});
}

Expression bind_edge_filter(const Graph& graph, Relation relation, const ExpressionBinder& values,
                            const ast::Expr& expr) {
  EdgeNames names(graph, relation, false);
  const std::string* text = text_of(expr);
  return text != nullptr ? bind_text(*text, values, names) : values.condition(expr, names);
}

}  // namespace hopyard
