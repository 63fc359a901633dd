#pragma once

#include <boost/container/small_vector.hpp>

#include <initializer_list>
#include <span>
#include <string_view>

#include "query/language/syntax/ast.h"

namespace hopyard {

/// The arguments of a call, or of several calls that describe one thing, by name.
class Arguments {
 public:
  using Positional = std::initializer_list<std::string_view>;

  /// The call takes `positional` in order or by name, and `named` only by name. Throws LocatedError
  /// on any other argument.
  Arguments(const ast::Call& call, Positional positional,
            std::span<const std::string_view> named = {}) {
    add(call, positional, named);
  }
  void add(const ast::Call& call, Positional positional,
           std::span<const std::string_view> named = {});

  /// Null if it was not given.
  const ast::Expr* find(std::string_view name) const;
  /// A positional one. Throws LocatedError if it was not given.
  const ast::Expr& operator[](std::string_view name) const;

 private:
  template <class T>
  using ByName = boost::container::small_vector<std::pair<std::string_view, const T*>, 8>;

  ByName<ast::Expr> given_;
  ByName<ast::Call> takers_;
};

}  // namespace hopyard
