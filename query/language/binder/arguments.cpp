#include "query/language/binder/arguments.h"

#include <algorithm>

#include "query/language/syntax/lexer.h"

namespace hopyard {
namespace {

auto entry_of(const auto& entries, std::string_view name) {
  const auto found = std::ranges::find(entries, name, [](const auto& item) { return item.first; });
  return found == entries.end() ? nullptr : found->second;
}

std::string_view known_name(const ast::Call& call, const ast::Argument& argument,
                            Arguments::Positional positional,
                            std::span<const std::string_view> named) {
  std::vector<std::string_view> known(positional);
  for (const std::string_view name : named) {
    if (!std::ranges::contains(positional, name)) known.push_back(name);
  }
  for (const std::string_view name : known) {
    if (same_word(name, *argument.name)) return name;
  }
  fail_at(argument.offset, ErrorCode::query, "{} has {}", call.name,
          no_such("argument", *argument.name, known));
}

}  // namespace

void Arguments::add(const ast::Call& call, Positional positional,
                    std::span<const std::string_view> named) {
  for (const std::string_view name : positional) takers_.emplace_back(name, &call);
  const auto* next = positional.begin();
  for (const ast::Argument& argument : call.arguments) {
    if (!argument.name && next == positional.end()) {
      if (positional.size() == 0 && named.empty()) {
        fail_at(argument.offset, ErrorCode::query, "{} takes no arguments", call.name);
      }
      fail_at(argument.offset, ErrorCode::query, "too many arguments: {} takes {} by position",
              call.name, positional.size());
    }
    const std::string_view name =
        argument.name ? known_name(call, argument, positional, named) : *next++;
    if (find(name) != nullptr) {
      fail_at(argument.offset, ErrorCode::query, "{} is given twice", in_quotes(name));
    }
    given_.emplace_back(name, &argument.value);
  }
}

const ast::Expr* Arguments::find(std::string_view name) const { return entry_of(given_, name); }

const ast::Expr& Arguments::operator[](std::string_view name) const {
  if (const ast::Expr* given = find(name)) return *given;
  const ast::Call& call = *entry_of(takers_, name);
  fail_at(call.offset, ErrorCode::query, "{} needs the argument {}", call.name, in_quotes(name));
}

}  // namespace hopyard
