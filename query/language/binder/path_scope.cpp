#include "query/language/binder/path_scope.h"

#include <algorithm>
#include <array>

#include "query/language/binder/element_columns.h"
#include "query/language/printable.h"
#include "storage/model/columns.h"

namespace hopyard {

using plan::Element;
using plan::PathEdge;
using plan::PathExpression;
using plan::PathInput;
using plan::PathNode;

std::size_t input_number(std::vector<PathInput>& inputs, PathInput input) {
  const std::size_t number = std::ranges::find(inputs, input) - inputs.begin();
  if (number == inputs.size()) inputs.push_back(input);
  return number;
}

Expression row_column(std::vector<PathInput>& inputs, std::size_t column, DataType type) {
  return Expression::given(input_number(inputs, {0, PathInput::Part::column, column}), type, "");
}

std::span<const std::string_view> keys_of(const Element& element) {
  static constexpr std::array<std::string_view, 4> keys = {"id", "edge_id", "src", "dst"};
  const std::span all(keys);
  return std::holds_alternative<PathNode>(element) ? all.first(1) : all.subspan(1);
}

const ElementType& declaration_of(const Schema& schema, const Element& element) {
  if (const auto* node = std::get_if<PathNode>(&element)) return schema.nodes[node->type];
  return schema.edges[std::get<PathEdge>(element).relation.edge_type];
}

// Collects the inputs of one expression.
class PathScope::Reader final : public Names {
 public:
  explicit Reader(const PathScope& scope) : scope_(scope), graph_(*scope.graph_) {}

  Expression column(const ast::Name& name) override {
    if (!scope_.here_) return of_rows(name.owner ? *name.owner + '.' + name.column : name.column);
    if (name.owner) return of(scope_.element(*name.owner), name.column);
    const auto* node = std::get_if<PathNode>(&*scope_.here_);
    const Schema& schema = graph_.schema;
    if (node != nullptr && scope_.edge_ && !has_column(schema.nodes[node->type], name.column) &&
        has_column(schema.edges[scope_.edge_->relation.edge_type], name.column)) {
      fail(ErrorCode::schema, "{} has no column {}; the edge's is edge.{}",
           in_quotes(schema.nodes[node->type].name), in_quotes(name.column),
           printable(name.column));
    }
    if (NameProbe::is_on()) offer_owners(name.column);
    const auto alias = std::ranges::find(scope_.aliases_, name.column, &Alias::name);
    if (alias != scope_.aliases_.end() && !has(name.column)) {
      return of(alias->element, keys_of(alias->element)[0]);
    }
    return of(*scope_.here_, name.column);
  }

  Expression degree(std::string_view edge, const std::optional<std::string>& owner) override {
    if (!scope_.here_) return Names::degree(edge, owner);
    const Relation relation = find_relation(graph_.schema, edge);
    const Element element = owner ? scope_.element(*owner) : *scope_.here_;
    const auto* node = std::get_if<PathNode>(&element);
    if (node == nullptr) {
      fail(ErrorCode::query, "an edge has no degree; name an end, as in degree({}, src)",
           in_quotes(edge));
    }
    return bind_degree(graph_, relation, node->type, input_number(inputs, node->input));
  }

  bool has(std::string_view name) const override {
    if (!scope_.here_) return std::ranges::contains(scope_.columns_, name, &ColumnDef::name);
    return std::ranges::contains(keys_of(*scope_.here_), name) ||
           declaration_of(graph_.schema, *scope_.here_).find(name);
  }

  Expression of(const Element& element, std::string_view name) {
    NameProbe::offer("column", name, keys_of(element));
    if (const auto* node = std::get_if<PathNode>(&element)) {
      return Expression::column(input_number(inputs, node->input),
                                node_column(graph_, node->type, name), name);
    }
    const auto& edge = std::get<PathEdge>(element);
    if (name == "src" || name == "dst") return of(name == "src" ? edge.src : edge.dst, "id");
    return bind_edge_column(graph_, edge.relation.edge_type, input_number(inputs, edge.input),
                            name);
  }

  std::vector<PathInput> inputs;

 private:
  Expression of_rows(const std::string& name) {
    std::vector<std::string_view> known;
    for (const ColumnDef& column : scope_.columns_) {
      if (column.name == name) return row_column(inputs, known.size(), column.type);
      known.push_back(column.name);
    }
    fail(ErrorCode::schema, "the rows have {}", no_such("column", name, known));
  }

  void offer_owners(std::string_view name) const {
    std::vector<std::string_view> owners;
    owners.reserve(scope_.aliases_.size() + 1);
    for (const Alias& alias : scope_.aliases_) owners.push_back(alias.name);
    if (scope_.edge_) owners.push_back(edge_owner);
    NameProbe::offer("owner", name, owners);
  }

  const PathScope& scope_;
  const Graph& graph_;
};

PathScope::PathScope(const Graph& graph, const ExpressionBinder& binder, const Element& source)
    : graph_(&graph), binder_(&binder), here_(source) {
  if (const auto* edge = std::get_if<PathEdge>(&source)) edge_ = *edge;
}

const PathNode& PathScope::node_for(const ast::Call& call) const {
  if (const auto* node = std::get_if<PathNode>(&*here_)) return *node;
  fail_at(call.offset, ErrorCode::query, "{} starts at nodes; reach them with src() or dst()",
          call.name);
}

const PathEdge& PathScope::edge_for(const ast::Call& call) const {
  if (const auto* edge = std::get_if<PathEdge>(&*here_)) return *edge;
  fail_at(call.offset, ErrorCode::query, "{} starts at edges; reach them with E, outE or inE",
          call.name);
}

void PathScope::follow(Relation relation, std::size_t level, bool arrives) {
  const PathNode neighbor{{level}, relation.to};
  edge_ = {{level, PathInput::Part::edge}, relation, std::get<PathNode>(*here_), neighbor, arrives};
  if (arrives) std::swap(edge_->src, edge_->dst);
  here_ = neighbor;
}

void PathScope::jump(std::uint32_t type, std::size_t level) {
  edge_.reset();
  here_ = PathNode{{level}, type};
}

Element PathScope::element(std::string_view name) const {
  const auto found = std::ranges::find(aliases_, name, &Alias::name);
  if (found != aliases_.end()) return found->element;
  if (edge_ && name == edge_owner) return *edge_;
  if (edge_ && name == "src") return edge_->src;
  if (edge_ && name == "dst") return edge_->dst;
  if (edge_ && name == neighbor_owner) return edge_->neighbor();
  if (name == edge_owner || name == neighbor_owner) {
    fail(ErrorCode::query, "there is no {} before the first hop, nor after negatives", name);
  }
  std::vector<std::string_view> known;
  known.reserve(aliases_.size());
  for (const Alias& alias : aliases_) known.push_back(alias.name);
  if (edge_) known.insert(known.end(), {edge_owner, neighbor_owner, "src", "dst"});
  throw Error(ErrorCode::query, no_such("alias", name, known));
}

PathExpression PathScope::expression(const ast::Expr& expr) const {
  Reader reader(*this);
  return {binder_->bind(expr, reader), std::move(reader.inputs), expr.offset};
}

PathExpression PathScope::condition(const ast::Expr& expr) const {
  Reader reader(*this);
  if (edge_) reader.inputs = {edge_->input, edge_->neighbor().input};
  return {binder_->condition(expr, reader), std::move(reader.inputs), expr.offset};
}

PathExpression PathScope::differ(const Element& a, const Element& b, Offset offset) {
  std::vector<PathInput> inputs;
  const auto number_of = [&](const auto& element) {
    return Expression::computed(input_number(inputs, element.input), {Kind::int64}, "number",
                                [](std::span<const std::uint64_t> rows) {
                                  return copy_of(to_column({Kind::int64}, Array(rows)));
                                });
  };
  return {Expression::compare(Comparison::not_equal, std::visit(number_of, a),
                              std::visit(number_of, b)),
          std::move(inputs), offset};
}

PathExpression PathScope::column(const ast::Expr& expr) const {
  const std::optional<ast::Name> name = column_name(expr);
  return name ? expression({*name, expr.offset}) : expression(expr);
}

PathExpression PathScope::key(const ast::Expr& expr) const {
  PathExpression own = column(expr);
  if (!own.expression.is_constant()) return own;
  fail_at(expr.offset, ErrorCode::query,
          "this is the same for every row; a column cannot be given by number or by parameter");
}

std::optional<ast::Name> PathScope::column_name(const ast::Expr& expr) const {
  if (const auto* name = std::get_if<ast::Name>(&expr.form)) return *name;
  const std::string* text = text_of(expr);
  if (text == nullptr) return std::nullopt;
  const std::size_t dot = text->find('.');
  if (dot == std::string::npos || !here_ || declaration_of(graph_->schema, *here_).find(*text)) {
    return ast::Name{.column = *text};
  }
  return ast::Name{text->substr(0, dot), text->substr(dot + 1)};
}

PathExpression PathScope::column_of(const Element& element, std::string_view column,
                                    Offset offset) const {
  Reader reader(*this);
  return {blaming(offset, [&] { return reader.of(element, column); }), std::move(reader.inputs),
          offset};
}

plan::Values PathScope::all_columns(Offset offset) const {
  plan::Values values;
  const auto add = [&](std::string_view name) {
    values.columns.emplace_back(name, expression({ast::Name{.column = std::string(name)}, offset}));
  };
  if (here_) std::ranges::for_each(keys_of(*here_), add);
  for (const ColumnDef& own : here_ ? declaration_of(graph_->schema, *here_).columns : columns_) {
    add(own.name);
  }
  return values;
}

plan::Values PathScope::all_ids(Offset offset) const {
  plan::Values values;
  for (const auto& [name, element] : aliases_) {
    values.columns.emplace_back(name, column_of(element, keys_of(element)[0], offset));
  }
  if (std::ranges::contains(aliases_, *here_, &Alias::element)) return values;
  for (const std::string_view key : keys_of(*here_)) {
    const bool is_taken = std::ranges::contains(aliases_, key, &Alias::name);
    if (is_taken && key != "edge_id" &&
        element(key) == Element(key == "src" ? edge_->src : edge_->dst)) {
      continue;
    }
    values.columns.emplace_back((is_taken ? "edge." : "") + std::string(key),
                                column_of(*here_, key, offset));
  }
  return values;
}

}  // namespace hopyard
