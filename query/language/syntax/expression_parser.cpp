#include "query/language/syntax/expression_parser.h"

#include <algorithm>
#include <charconv>

namespace hopyard {
namespace {

using ast::Expr;

void require_nesting(std::size_t levels, Offset offset) {
  if (levels > max_nesting) {
    fail_at(offset, ErrorCode::limit, "this nests past the limit of {} levels", max_nesting);
  }
}

void require_room(std::size_t count, std::string_view what, Offset offset) {
  if (count == max_items) fail_at(offset, ErrorCode::limit, "past the limit of {} {}", count, what);
}

void cover(Expr& parent, const Expr& child) {
  parent.height = std::max(parent.height, child.height + 1);
  require_nesting(parent.height, child.offset);
}

void add_operand(Expr& operation, Expr operand) {
  cover(operation, operand);
  operation.offset = std::min(operation.offset, operand.offset);
  std::get<ast::Operation>(operation.form).operands.push_back(std::move(operand));
}

template <class... Operands>
Expr operation(ast::Operation::Operator op, Offset offset, Operands... operands) {
  Expr result{ast::Operation{op, offset}, offset};
  (add_operand(result, std::move(operands)), ...);
  return result;
}

template <class Operator>
std::optional<Operator> operator_of(
    const Token& token, std::initializer_list<std::pair<std::string_view, Operator>> spellings) {
  for (const auto& [spelling, op] : spellings) {
    if (token.is(spelling)) return op;
  }
  return std::nullopt;
}

template <class T>
T parse_number(const std::string& text, Offset offset, std::string_view type) {
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (end != text.data() + text.size()) {
    fail_at(offset, ErrorCode::query, "{} is no number", in_quotes(text));
  }
  if (error != std::errc()) {
    fail_at(offset, ErrorCode::query, "{} is out of range for {}", in_quotes(text), type);
  }
  return number;
}

Expr number(const std::string& text, Offset offset) {
  if (text.find_first_of(".eE") != std::string::npos) {
    return {ast::Literal{parse_number<double>(text, offset, "a DOUBLE")}, offset};
  }
  return {ast::Literal{parse_number<std::int64_t>(text, offset, "a 64-bit INT")}, offset};
}

}  // namespace

Expr ExpressionParser::expression() { return nested(&ExpressionParser::disjunction); }

Expr ExpressionParser::nested(Expr (ExpressionParser::*rule)()) {
  require_nesting(++depth_, tokens_.peek().offset);
  Expr result = (this->*rule)();
  --depth_;
  return result;
}

// One operation for a whole run of `and` or `or`, so that a long run is not a deep tree.
Expr ExpressionParser::connected(Connective connective) {
  const bool any = connective == Connective::any;
  const std::string_view word = any ? "or" : "and";
  const auto operand = [&] { return any ? connected(Connective::all) : negated(); };
  Expr result = operand();
  const Offset offset = tokens_.peek().offset;
  if (!tokens_.accept(word)) return result;
  result = operation(connective, offset, std::move(result), operand());
  while (tokens_.accept(word)) add_operand(result, operand());
  return result;
}

Expr ExpressionParser::negated() {
  const Offset offset = tokens_.peek().offset;
  if (!tokens_.accept("not")) return compared();
  return operation(ast::Test::negation, offset, nested(&ExpressionParser::negated));
}

Expr ExpressionParser::compared() {
  Expr left = sum();
  const Offset offset = tokens_.peek().offset;
  using enum Comparison;
  if (const auto comparison = operator_of<Comparison>(tokens_.peek(), {{"==", equal},
                                                                       {"!=", not_equal},
                                                                       {"<>", not_equal},
                                                                       {"<", less},
                                                                       {"<=", less_or_equal},
                                                                       {">", greater},
                                                                       {">=", greater_or_equal}})) {
    tokens_.take();
    return operation(*comparison, offset, std::move(left), sum());
  }
  const bool null_test = tokens_.accept("is");
  const bool opposite = tokens_.accept("not");
  if (null_test) {
    tokens_.expect("null");
    left = operation(ast::Test::is_null, offset, std::move(left));
  } else if (tokens_.accept("in")) {
    left = operation(ast::Test::is_in, offset, std::move(left), primary());
  } else if (const std::optional<TextTest> test = text_test()) {
    left = operation(*test, offset, std::move(left), sum());
  } else if (opposite) {
    tokens_.expect("in");
  }
  if (opposite) return operation(ast::Test::negation, offset, std::move(left));
  return left;
}

std::optional<TextTest> ExpressionParser::text_test() {
  if (tokens_.accept("contains")) return TextTest::contains;
  const bool starts = tokens_.accept("starts");
  if (!starts && !tokens_.accept("ends")) return std::nullopt;
  tokens_.expect("with");
  return starts ? TextTest::starts_with : TextTest::ends_with;
}

Expr ExpressionParser::sum() {
  Expr left = product();
  while (const auto op = operator_of<Arithmetic>(
             tokens_.peek(), {{"+", Arithmetic::add}, {"-", Arithmetic::subtract}})) {
    const Offset offset = tokens_.take().offset;
    left = operation(*op, offset, std::move(left), product());
  }
  return left;
}

Expr ExpressionParser::product() {
  using enum Arithmetic;
  Expr left = signed_value();
  while (const auto op = operator_of<Arithmetic>(
             tokens_.peek(), {{"*", multiply}, {"/", divide}, {"%", remainder}})) {
    const Offset offset = tokens_.take().offset;
    left = operation(*op, offset, std::move(left), signed_value());
  }
  return left;
}

Expr ExpressionParser::signed_value() {
  const Offset offset = tokens_.peek().offset;
  if (!tokens_.accept("-")) return primary();
  // Read as one literal, because the least INT has no positive counterpart.
  if (tokens_.peek().kind == TokenKind::number)
    return number("-" + tokens_.take().content(), offset);
  return operation(Arithmetic::multiply, offset, Expr{ast::Literal{std::int64_t{-1}}, offset},
                   nested(&ExpressionParser::signed_value));
}

Expr ExpressionParser::primary() {
  const Token token = tokens_.peek();
  if (token.kind == TokenKind::number) return number(tokens_.take().content(), token.offset);
  if (token.kind == TokenKind::string)
    return {ast::Literal{tokens_.take().content()}, token.offset};
  if (token.kind == TokenKind::parameter) {
    return {ast::Parameter{tokens_.take().content()}, token.offset};
  }
  if (tokens_.accept("null")) return {ast::Literal{}, token.offset};
  if (tokens_.accept("true") || tokens_.accept("false")) {
    return {ast::Literal{token.is("true")}, token.offset};
  }
  if (token.is("[")) return list();
  if (token.is("{")) return map();
  if (!tokens_.accept("(")) return name();
  Expr inner = expression();
  tokens_.expect(")");
  return inner;
}

Expr ExpressionParser::name() {
  const Offset offset = tokens_.peek().offset;
  if (tokens_.peek().kind == TokenKind::word && tokens_.peek(1).is("(")) {
    Expr result{chain(), offset};
    for (const ast::Call& call : std::get<ast::Chain>(result.form).calls) {
      for (const ast::Argument& argument : call.arguments) cover(result, argument.value);
    }
    return result;
  }
  std::string first = tokens_.name("a value");
  if (!tokens_.accept(".")) return {ast::Name{.column = std::move(first)}, offset};
  return {ast::Name{std::move(first), tokens_.name("a column")}, offset};
}

Expr ExpressionParser::list() {
  Expr result{ast::List{}, tokens_.take().offset};
  auto& items = std::get<ast::List>(result.form).items;
  for (bool more = !tokens_.accept("]"); more; more = tokens_.another_before("]")) {
    cover(result, items.emplace_back(expression()));
  }
  return result;
}

Expr ExpressionParser::map() {
  Expr result{ast::Map{}, tokens_.take().offset};
  auto& entries = std::get<ast::Map>(result.form).entries;
  for (bool more = !tokens_.accept("}"); more; more = tokens_.another_before("}")) {
    const Token key = tokens_.peek();
    std::string name =
        key.kind == TokenKind::string ? tokens_.take().content() : tokens_.name("a key");
    tokens_.expect(":");
    add_argument(entries, std::move(name), key.offset);
    cover(result, entries.back().value);
  }
  return result;
}

ast::Chain ExpressionParser::chain() {
  ast::Chain chain;
  do {
    const Offset offset = tokens_.peek().offset;
    require_room(chain.calls.size(), "steps", offset);
    std::string name = tokens_.name("a step");
    chain.calls.push_back({std::move(name), offset, arguments(), tokens_.text_since(offset)});
  } while (tokens_.accept("."));
  return chain;
}

std::vector<ast::Argument> ExpressionParser::arguments() {
  std::vector<ast::Argument> arguments;
  tokens_.expect("(");
  for (bool more = !tokens_.accept(")"); more; more = tokens_.another_before(")")) {
    const Offset offset = tokens_.peek().offset;
    std::optional<std::string> name;
    if (is_name(tokens_.peek()) && tokens_.peek(1).is("=")) {
      name = tokens_.name("a name");
      tokens_.take();
    }
    add_argument(arguments, std::move(name), offset);
  }
  return arguments;
}

std::vector<ast::Argument> ExpressionParser::assignments() {
  std::vector<ast::Argument> assignments;
  do {
    const Offset offset = tokens_.peek().offset;
    std::string name = tokens_.name("a column");
    tokens_.expect("=");
    add_argument(assignments, std::move(name), offset);
  } while (tokens_.accept(","));
  return assignments;
}

void ExpressionParser::add_argument(std::vector<ast::Argument>& arguments,
                                    std::optional<std::string> name, Offset offset) {
  require_room(arguments.size(), "arguments", offset);
  if (name && std::ranges::count(arguments, name, &ast::Argument::name) != 0) {
    fail_at(offset, ErrorCode::query, "{} is given twice", in_quotes(*name));
  }
  const Offset start = tokens_.peek().offset;
  Expr value = expression();
  arguments.push_back({std::move(name), offset, std::move(value), tokens_.text_since(start)});
}

}  // namespace hopyard
