#include "query/language/binder/row_filter.h"

#include "query/language/syntax/parser.h"

namespace hopyard {
namespace {

using FindColumn = FunctionRef<Expression(const std::string&)>;

class RowNames final : public Names {
 public:
  explicit RowNames(FindColumn find) : find_(find) {}

  // A source may have a name such as Person.id.
  Expression column(const ast::Name& name) override {
    return find_(name.owner ? *name.owner + '.' + name.column : name.column);
  }

 private:
  FindColumn find_;
};

BindFilter text_filter(const Parameters& parameters, const std::string& text) {
  const auto parsed =
      std::make_shared<ast::Expr>(showing_errors_in(text, [&] { return parse_expression(text); }));
  return [&parameters, text, parsed](FindColumn find) {
    RowNames names(find);
    return showing_errors_in(
        text, [&] { return ExpressionBinder(parameters).condition(*parsed, names); });
  };
}

}  // namespace

BindFilter row_filter(const std::string& text) {
  static const Parameters none;
  return text_filter(none, text);
}

BindFilter row_filter(const ExpressionBinder& values, const ast::Expr& expr) {
  if (const std::string* text = text_of(expr)) return text_filter(values.parameters(), *text);
  return [&](FindColumn find) {
    RowNames names(find);
    return values.condition(expr, names);
  };
}

}  // namespace hopyard
