#pragma once

#include <map>
#include <string>
#include <vector>

#include "query/language/plan.h"
#include "query/language/syntax/ast.h"

namespace hopyard {

using Parameters = std::map<std::string, Value, std::less<>>;

/// What names mean where an expression stands. Each function throws unless it has an answer there.
class Names {
 public:
  virtual ~Names() = default;
  virtual Expression column(const ast::Name& name) = 0;
  /// Whether a bare name is a column.
  virtual bool has(std::string_view /*name*/) const { return false; }
  /// Of the node here, or of the one that `owner` names.
  virtual Expression degree(std::string_view edge, const std::optional<std::string>& owner);
  virtual Expression aggregate(const ast::Call& call, plan::Fold fold);
};

/// The string that is written there, or null.
const std::string* text_of(const ast::Expr& expr);

/// The aggregate function of that name. Throws if there is none.
plan::Fold find_fold(std::string_view name);

/// Gives syntax its types and its parameters' values. Throws LocatedError.
class ExpressionBinder {
 public:
  explicit ExpressionBinder(const Parameters& parameters) : parameters_(parameters) {}

  /// The result holds no reference to the parameters.
  Expression bind(const ast::Expr& expr, Names& names) const;
  Expression condition(const ast::Expr& expr, Names& names) const;

  /// What an expression that reads no column comes to. A list may view a parameter's memory.
  Value constant(const ast::Expr& expr) const;
  /// The same, with a single value as a list of one.
  Column list(const ast::Expr& expr) const;

  /// Throw unless the constant is of that type: bool, std::int64_t, double or std::string.
  template <class T>
  T one(const ast::Expr& expr) const;
  template <class T>
  std::vector<T> many(const ast::Expr& expr) const;
  /// A bare name, or a string.
  std::string name(const ast::Expr& expr) const;

  const Parameters& parameters() const { return parameters_; }
  /// The names of those that it has read.
  const std::vector<std::string>& used() const { return used_; }

 private:
  Expression bind_function(const ast::Chain& chain, Names& names) const;
  Expression bind_operation(const ast::Operation& operation, Names& names) const;
  std::vector<Value> items(const ast::Expr& expr) const;

  const Parameters& parameters_;
  mutable std::vector<std::string> used_;
};

}  // namespace hopyard
