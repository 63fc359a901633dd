#include "query/language/binder/expression_binder.h"

#include "query/language/binder/arguments.h"
#include "query/language/syntax/lexer.h"
#include "storage/model/value.h"

namespace hopyard {
namespace {

struct NoNames final : Names {
  Expression column(const ast::Name& name) override {
    fail(ErrorCode::query, "expected a value, not the name {}; a string takes quotes",
         in_quotes(name.column));
  }
};

using Function = std::variant<std::monostate, TextTest, DatePart, Score, plan::Fold>;

// With nothing for `degree`.
constexpr std::initializer_list<std::pair<std::string_view, Function>> functions = {
    {"degree", {}},
    {"year", DatePart::year},
    {"month", DatePart::month},
    {"day", DatePart::day},
    {"dot", Score::dot},
    {"cosine", Score::cosine},
    {"l2", Score::l2},
    {"startsWith", TextTest::starts_with},
    {"endsWith", TextTest::ends_with},
    {"contains", TextTest::contains},
    {"count", plan::Fold::count},
    {"countDistinct", plan::Fold::count_distinct},
    {"sum", plan::Fold::sum},
    {"prod", plan::Fold::prod},
    {"mean", plan::Fold::mean},
    {"avg", plan::Fold::mean},
    {"min", plan::Fold::min},
    {"max", plan::Fold::max}};

const Value& parameter_value(const Parameters& parameters, const std::string& name) {
  if (const auto found = parameters.find(name); found != parameters.end()) return found->second;
  std::vector<std::string_view> known;
  for (const auto& parameter : parameters) known.push_back(parameter.first);
  throw Error(ErrorCode::argument, no_such("parameter", name, known));
}

template <class T>
T require_type(Value value) {
  if (T* typed = std::get_if<T>(&value)) return std::move(*typed);
  if constexpr (std::same_as<T, double>) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  }
  fail(ErrorCode::argument, "expected {}, not {}", type_of(T()).name(),
       std::holds_alternative<std::monostate>(value) ? "null" : type_of(value).name());
}

// Steps take a column's name in quotes, so one is easily left on a name that is tested.
void require_unquoted(const ast::Expr& tested, const Expression& other, const Names& names) {
  const std::string* text = text_of(tested);
  if (text == nullptr || !other.is_constant() || !names.has(*text)) return;
  fail_at(tested.offset, ErrorCode::query,
          "{} in quotes is a string here; write the column without them", in_quotes(*text));
}

}  // namespace

Expression Names::degree(std::string_view /*edge*/, const std::optional<std::string>& /*owner*/) {
  fail(ErrorCode::query, "there is no node here to take the degree of");
}

Expression Names::aggregate(const ast::Call& call, plan::Fold /*fold*/) {
  fail(ErrorCode::query,
       "{0} is an aggregate, which stands only in agg; name it there, as in agg(n = {0}(...)), and "
       "use that name",
       call.name);
}

const std::string* text_of(const ast::Expr& expr) {
  const auto* literal = std::get_if<ast::Literal>(&expr.form);
  return literal != nullptr ? std::get_if<std::string>(&literal->value) : nullptr;
}

plan::Fold find_fold(std::string_view name) {
  std::vector<std::string_view> known;
  for (const auto& [own, function] : functions) {
    const auto* fold = std::get_if<plan::Fold>(&function);
    if (fold != nullptr && same_word(known.emplace_back(own), name)) return *fold;
  }
  throw Error(ErrorCode::argument, no_such("aggregate", name, known));
}

Expression ExpressionBinder::bind(const ast::Expr& expr, Names& names) const {
  return blaming(expr.offset, [&] {
    if (const auto* name = std::get_if<ast::Name>(&expr.form)) return names.column(*name);
    if (const auto* chain = std::get_if<ast::Chain>(&expr.form))
      return bind_function(*chain, names);
    if (const auto* operation = std::get_if<ast::Operation>(&expr.form)) {
      return blaming(operation->offset, [&] { return bind_operation(*operation, names); });
    }
    return Expression::constant(constant(expr));
  });
}

Expression ExpressionBinder::condition(const ast::Expr& expr, Names& names) const {
  return blaming(expr.offset, [&] { return bind(expr, names).as_condition(); });
}

Expression ExpressionBinder::bind_function(const ast::Chain& chain, Names& names) const {
  const ast::Call& call = chain.calls[0];
  const Function function = find_word("function", call.name, functions);
  if (chain.calls.size() > 1) {
    fail_at(chain.calls[1].offset, ErrorCode::query, "no step can follow a function");
  }
  if (const auto* fold = std::get_if<plan::Fold>(&function)) return names.aggregate(call, *fold);
  if (const auto* part = std::get_if<DatePart>(&function)) {
    return Expression::date_part(*part, bind(Arguments(call, {"time"})["time"], names));
  }
  if (std::holds_alternative<std::monostate>(function)) {
    const Arguments arguments(call, {"edge", "alias"});
    const ast::Expr* owner = arguments.find("alias");
    return names.degree(one<std::string>(arguments["edge"]),
                        owner != nullptr ? std::optional(name(*owner)) : std::nullopt);
  }
  const Arguments arguments(call, {"a", "b"});
  const Expression a = bind(arguments["a"], names);
  const Expression b = bind(arguments["b"], names);
  require_unquoted(arguments["a"], b, names);
  const auto* test = std::get_if<TextTest>(&function);
  return test != nullptr ? Expression::test_text(*test, a, b)
                         : Expression::score(std::get<Score>(function), a, b);
}

Expression ExpressionBinder::bind_operation(const ast::Operation& operation, Names& names) const {
  const std::vector<ast::Expr>& operands = operation.operands;
  if (const auto* connective = std::get_if<Connective>(&operation.op)) {
    std::vector<Expression> conditions;
    conditions.reserve(operands.size());
    for (const ast::Expr& operand : operands) conditions.push_back(condition(operand, names));
    return Expression::combine(*connective, conditions);
  }
  const Expression first = bind(operands[0], names);
  if (!std::holds_alternative<ast::Test>(operation.op)) {
    const Expression second = bind(operands[1], names);
    require_unquoted(operands[0], second, names);
    if (const auto* comparison = std::get_if<Comparison>(&operation.op)) {
      return Expression::compare(*comparison, first, second);
    }
    const auto* test = std::get_if<TextTest>(&operation.op);
    return test != nullptr
               ? Expression::test_text(*test, first, second)
               : Expression::calculate(std::get<Arithmetic>(operation.op), first, second);
  }
  require_unquoted(operands[0], first, names);
  const auto test = std::get<ast::Test>(operation.op);
  if (test == ast::Test::is_in) return Expression::is_in(first, items(operands[1]));
  return test == ast::Test::is_null ? Expression::is_null(first) : Expression::negation(first);
}

Value ExpressionBinder::constant(const ast::Expr& expr) const {
  return blaming(expr.offset, [&]() -> Value {
    if (const auto* literal = std::get_if<ast::Literal>(&expr.form)) return literal->value;
    if (const auto* parameter = std::get_if<ast::Parameter>(&expr.form)) {
      used_.push_back(parameter->name);
      return parameter_value(parameters_, parameter->name);
    }
    if (std::holds_alternative<ast::List>(expr.form)) return column_of(items(expr), {Kind::string});
    if (std::holds_alternative<ast::Map>(expr.form)) {
      fail(ErrorCode::query, "expected a value, not a map");
    }
    // No function is worth suggesting where a name or a count is meant.
    if (NameProbe::is_on() && std::holds_alternative<ast::Chain>(expr.form)) return {};
    NoNames none;
    return value_at(bind(expr, none).evaluate({}, 1), 0);
  });
}

Column ExpressionBinder::list(const ast::Expr& expr) const {
  const Value value = constant(expr);
  const auto* column = std::get_if<Column>(&value);
  return column != nullptr ? *column : column_of({&value, 1});
}

// Item by item, so that an INT beside a DOUBLE in a written list stays exact.
std::vector<Value> ExpressionBinder::items(const ast::Expr& expr) const {
  std::vector<Value> values;
  if (const auto* written = std::get_if<ast::List>(&expr.form)) {
    for (const ast::Expr& item : written->items) values.push_back(constant(item));
  } else {
    const Column column = list(expr).to_host();
    for (std::size_t i = 0; i < column.size(); ++i) values.push_back(value_at(column, i));
  }
  return values;
}

template <class T>
T ExpressionBinder::one(const ast::Expr& expr) const {
  return blaming(expr.offset, [&] { return require_type<T>(constant(expr)); });
}

template <class T>
std::vector<T> ExpressionBinder::many(const ast::Expr& expr) const {
  return blaming(expr.offset, [&] {
    std::vector<T> values;
    for (Value& item : items(expr)) values.push_back(require_type<T>(std::move(item)));
    return values;
  });
}

std::string ExpressionBinder::name(const ast::Expr& expr) const {
  const auto* bare = std::get_if<ast::Name>(&expr.form);
  return bare != nullptr && !bare->owner ? bare->column : one<std::string>(expr);
}

template double ExpressionBinder::one(const ast::Expr&) const;
template bool ExpressionBinder::one(const ast::Expr&) const;
template std::int64_t ExpressionBinder::one(const ast::Expr&) const;
template std::string ExpressionBinder::one(const ast::Expr&) const;
template std::vector<std::int64_t> ExpressionBinder::many(const ast::Expr&) const;
template std::vector<std::string> ExpressionBinder::many(const ast::Expr&) const;

}  // namespace hopyard
