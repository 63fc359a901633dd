// Statements as they were written. Nothing here has been checked against a schema.
#pragma once

#include <hopyard/column.h>
#include <hopyard/schema.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/language/location.h"
#include "storage/model/expression.h"

namespace hopyard::ast {

struct Expr;
struct Argument;

struct Literal {
  Value value;
};

struct Parameter {
  std::string name;
};

/// `age`, or `u.age`.
struct Name {
  std::optional<std::string> owner;
  std::string column;
};

struct List {
  std::vector<Expr> items;
};

/// `{key: value}`. Every entry has a name.
struct Map {
  std::vector<Argument> entries;
};

enum class Test { negation, is_null, is_in };

struct Operation {
  using Operator = std::variant<Comparison, Arithmetic, Connective, TextTest, Test>;
  Operator op;
  Offset offset = 0;  ///< Of the operator.
  std::vector<Expr> operands;
};

struct Call {
  std::string name;
  Offset offset = 0;
  std::vector<Argument> arguments;  ///< No two have one name.
  std::string_view text;            ///< Within the text that was parsed.
};

/// Calls joined by dots. A function is a chain of one call.
struct Chain {
  std::vector<Call> calls;
};

struct Expr {
  std::variant<Literal, Parameter, Name, List, Map, Operation, Chain> form;
  Offset offset = 0;
  std::size_t height = 1;  ///< The levels of the tree from here down.
};

struct Argument {
  std::optional<std::string> name;
  Offset offset = 0;
  Expr value;
  std::string_view text;  ///< Of the value, within the text that was parsed.
};

struct Create {
  std::variant<NodeType, EdgeType> type;
  bool if_not_exists = false;
};

struct TypeName {
  std::string name;
  Offset offset = 0;
  std::optional<bool> is_edge;  ///< Where the statement says.
};

struct Alter {
  enum class Action { add, drop, set_role };

  TypeName type;
  Action action = Action::add;
  ColumnDef column;  ///< With what the action needs.
  Offset column_offset = 0;
};

struct Drop {
  TypeName type;
  bool if_exists = false;
};

struct Import {
  TypeName type;
  Expr source;
  std::vector<Argument> options;
};

/// UPSERT and INSERT.
struct Put {
  TypeName type;
  Expr rows;
  std::vector<Argument> options;
};

/// UPDATE, or without assignments DELETE.
struct Change {
  Chain chain;
  std::vector<Argument> assignments;
};

enum class Control { begin, commit, rollback };

using Write = std::variant<Create, Alter, Drop, Import, Put, Change, Control>;

struct Export {
  std::variant<Chain, TypeName> rows;
  Expr path;
  std::vector<Argument> options;
};

enum class Show { schema, stats };

struct Explain {
  Chain chain;
  bool profile = false;
};

struct Statement {
  std::variant<Chain, Explain, Show, Export, Write> form;
  Offset offset = 0;

  bool writes() const { return std::holds_alternative<Write>(form); }
};

/// Text, and the statements that refer to it.
struct Script {
  std::string text;
  std::vector<Statement> statements;
};

}  // namespace hopyard::ast
