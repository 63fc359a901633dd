#include "query/language/syntax/parser.h"

#include <array>
#include <charconv>

#include "query/language/syntax/expression_parser.h"

namespace hopyard {
namespace {

DataType parse_data_type(TokenStream& tokens) {
  const Offset offset = tokens.peek().offset;
  // In the order of Kind.
  DataType type{static_cast<Kind>(tokens.choose(
      "column type", {"INT", "FLOAT", "DOUBLE", "BOOL", "STRING", "TIMESTAMP", "HALF"}))};
  if (!tokens.accept("[")) {
    if (type.kind != Kind::half) return type;
    fail_at(offset, ErrorCode::schema, "HALF is for vectors, such as HALF[64]");
  }
  if (type.kind != Kind::float32 && type.kind != Kind::half) {
    fail_at(offset, ErrorCode::schema, "a vector is FLOAT[n] or HALF[n], not of {}", type.name());
  }
  if (tokens.peek().kind != TokenKind::number) tokens.unexpected("the vector's length");
  const Token length = tokens.take();
  const char* end = length.text.data() + length.text.size();
  if (std::from_chars(std::to_address(length.text.begin()), end, type.dim).ptr != end ||
      type.dim == 0 || type.dim > DataType::max_dim) {
    fail_at(length.offset, ErrorCode::schema, "a vector's length is a whole number from 1 to {}",
            DataType::max_dim);
  }
  tokens.expect("]");
  return type;
}

Role parse_role(TokenStream& tokens) {
  constexpr std::array roles = {Role::weight, Role::label, Role::time};
  return roles[tokens.choose("role", {"WEIGHT", "LABEL", "TIME"})];
}

ColumnDef parse_column(TokenStream& tokens) {
  ColumnDef column{tokens.name("a column's name"), parse_data_type(tokens)};
  // Two words in a row are the next column, after a missing comma.
  if (tokens.peek().kind == TokenKind::word && !is_name(tokens.peek(1))) {
    column.role = parse_role(tokens);
  }
  return column;
}

std::vector<ColumnDef> parse_columns(TokenStream& tokens) {
  std::vector<ColumnDef> columns;
  tokens.expect("(");
  for (bool more = !tokens.accept(")"); more; more = tokens.another_before(")")) {
    columns.push_back(parse_column(tokens));
  }
  return columns;
}

ast::TypeName parse_type_name(TokenStream& tokens, std::optional<bool> is_edge) {
  const Offset offset = tokens.peek().offset;
  const char* what = !is_edge ? any_type_wanted : *is_edge ? edge_type_wanted : node_type_wanted;
  return {tokens.name(what), offset, is_edge};
}

// NODE or EDGE, unless that is the type's own name, as `is_kind` tells from what follows.
std::optional<bool> parse_kind(TokenStream& tokens, bool is_kind) {
  if (is_kind && tokens.accept("NODE")) return false;
  if (is_kind && tokens.accept("EDGE")) return true;
  return std::nullopt;
}

std::vector<ast::Argument> parse_options(TokenStream& tokens) {
  if (!tokens.peek().is("(")) return {};
  return ExpressionParser(tokens).arguments();
}

ast::Expr parse_path(TokenStream& tokens) {
  if (tokens.peek().kind == TokenKind::word) tokens.unexpected("a path in quotes");
  return ExpressionParser(tokens).expression();
}

bool is_at_chain(const TokenStream& tokens) {
  return tokens.peek().kind == TokenKind::word && tokens.peek(1).is("(");
}

ast::Chain parse_chain(TokenStream& tokens) {
  if (!is_at_chain(tokens)) tokens.unexpected("a chain, such as V(\"user\", 7)");
  return ExpressionParser(tokens).chain();
}

NodeType parse_node_type(TokenStream& tokens) {
  NodeType type;
  type.name = tokens.name("the type's name");
  const Offset offset = tokens.peek().offset;
  type.columns = parse_columns(tokens);
  const std::optional<std::size_t> position = type.find("id");
  if (!position) fail_at(offset, ErrorCode::schema, "a node type needs id INT or id STRING");
  const ColumnDef& id = type.columns[*position];
  if ((id.type.kind != Kind::int64 && id.type.kind != Kind::string) || id.role != Role::none) {
    fail_at(offset, ErrorCode::schema, "an id is INT or STRING, and has no role");
  }
  type.id_kind = id.type.kind;
  type.columns.erase(type.columns.begin() + static_cast<std::ptrdiff_t>(*position));
  return type;
}

EdgeType parse_edge_type(TokenStream& tokens) {
  EdgeType type;
  type.name = tokens.name("the type's name");
  tokens.expect("FROM");
  type.src_type = tokens.name(node_type_wanted);
  tokens.expect("TO");
  type.dst_type = tokens.name(node_type_wanted);
  type.undirected = tokens.accept("UNDIRECTED");
  if (tokens.peek().is("(")) type.columns = parse_columns(tokens);
  type.undirected = type.undirected || tokens.accept("UNDIRECTED");
  return type;
}

ast::Create parse_create(TokenStream& tokens) {
  const bool edge = tokens.choose("kind of type", {"NODE", "EDGE"}) == 1;
  const bool if_not_exists = tokens.peek().is("IF") && tokens.peek(1).is("NOT");
  if (if_not_exists) {
    for (const char* word : {"IF", "NOT", "EXISTS"}) tokens.expect(word);
  }
  if (edge) return {parse_edge_type(tokens), if_not_exists};
  return {parse_node_type(tokens), if_not_exists};
}

ast::Alter parse_alter(TokenStream& tokens) {
  const Token third = tokens.peek(2);
  const bool has_kind = third.is("ADD") || third.is("DROP") || third.is("SET");
  ast::Alter alter{parse_type_name(tokens, parse_kind(tokens, has_kind))};
  using enum ast::Alter::Action;
  alter.action = static_cast<ast::Alter::Action>(tokens.choose("change", {"ADD", "DROP", "SET"}));
  tokens.expect(alter.action == set_role ? "ROLE" : "COLUMN");
  alter.column_offset = tokens.peek().offset;
  if (alter.action == add) {
    alter.column = parse_column(tokens);
  } else {
    alter.column.name = tokens.name("a column's name");
  }
  if (alter.action == set_role && !tokens.accept("NONE")) alter.column.role = parse_role(tokens);
  return alter;
}

ast::Drop parse_drop(TokenStream& tokens) {
  const std::optional<bool> is_edge = parse_kind(tokens, is_name(tokens.peek(1)));
  const bool if_exists = tokens.peek(1).is("EXISTS") && tokens.accept("IF");
  if (if_exists) tokens.take();
  return {parse_type_name(tokens, is_edge), if_exists};
}

ast::Import parse_import(TokenStream& tokens) {
  ast::TypeName type =
      parse_type_name(tokens, tokens.choose("kind of import", {"NODES", "EDGES"}) == 1);
  tokens.expect("FROM");
  return {std::move(type), parse_path(tokens), parse_options(tokens)};
}

ast::Export parse_export(TokenStream& tokens) {
  ast::Export statement;
  if (is_at_chain(tokens)) {
    statement.rows = parse_chain(tokens);
  } else {
    const bool has_kind = tokens.peek(2).is("TO");
    const bool edges = has_kind && tokens.accept("EDGES");
    const bool nodes = has_kind && !edges && tokens.accept("NODES");
    statement.rows = parse_type_name(tokens, edges || nodes ? std::optional(edges) : std::nullopt);
  }
  tokens.expect("TO");
  statement.path = parse_path(tokens);
  statement.options = parse_options(tokens);
  return statement;
}

ast::Put parse_put(TokenStream& tokens, bool is_edge) {
  ast::TypeName type = parse_type_name(tokens, is_edge);
  if (!tokens.peek().is("{") && !tokens.peek().is("[")) {
    tokens.unexpected(is_edge ? "a map, such as {src: 7, dst: 8}" : "a map, such as {id: 7}");
  }
  return {std::move(type), ExpressionParser(tokens).expression(), parse_options(tokens)};
}

ast::Change parse_update(TokenStream& tokens) {
  ast::Chain chain = parse_chain(tokens);
  tokens.expect("SET");
  return {std::move(chain), ExpressionParser(tokens).assignments()};
}

using Form = decltype(ast::Statement::form);

Form parse_form(TokenStream& tokens) {
  if (is_at_chain(tokens)) return parse_chain(tokens);
  const Token word = tokens.peek();
  tokens.choose("statement",
                {"V", "E", "CREATE", "ALTER", "DROP", "IMPORT", "EXPORT", "UPSERT", "INSERT",
                 "UPDATE", "DELETE", "BEGIN", "COMMIT", "ROLLBACK", "SHOW", "EXPLAIN", "PROFILE"});
  if (word.is("CREATE")) return parse_create(tokens);
  if (word.is("ALTER")) return parse_alter(tokens);
  if (word.is("DROP")) return parse_drop(tokens);
  if (word.is("IMPORT")) return parse_import(tokens);
  if (word.is("EXPORT")) return parse_export(tokens);
  if (word.is("UPSERT") || word.is("INSERT")) return parse_put(tokens, word.is("INSERT"));
  if (word.is("UPDATE")) return parse_update(tokens);
  if (word.is("DELETE")) return ast::Change{parse_chain(tokens)};
  if (word.is("BEGIN")) return ast::Control::begin;
  if (word.is("COMMIT")) return ast::Control::commit;
  if (word.is("ROLLBACK")) return ast::Control::rollback;
  if (word.is("SHOW")) {
    return static_cast<ast::Show>(tokens.choose("thing to show", {"SCHEMA", "STATS"}));
  }
  if (word.is("V") || word.is("E")) tokens.unexpected("\"(\"");
  return ast::Explain{parse_chain(tokens), word.is("PROFILE")};
}

template <class Parse>
auto parse_whole(std::string_view text, std::string_view end, Parse parse) {
  TokenStream tokens(text);
  auto parsed = parse(tokens);
  if (tokens.peek().kind != TokenKind::end) tokens.unexpected(end);
  return parsed;
}

}  // namespace

std::shared_ptr<const ast::Script> parse_script(std::string_view text) {
  require_length(text);
  auto script = std::make_shared<ast::Script>(std::string(text));
  TokenStream tokens(script->text);
  while (tokens.peek().kind != TokenKind::end) {
    if (tokens.accept(";")) continue;
    const Offset offset = tokens.peek().offset;
    script->statements.push_back({parse_form(tokens), offset});
    if (tokens.peek().kind != TokenKind::end) tokens.expect(";");
  }
  return script;
}

ast::Expr parse_expression(std::string_view text) {
  return parse_whole(text, "the end of the expression",
                     [](TokenStream& tokens) { return ExpressionParser(tokens).expression(); });
}

DataType parse_data_type(std::string_view text) {
  return parse_whole(text, "the end of the type",
                     [](TokenStream& tokens) { return parse_data_type(tokens); });
}

Role parse_role(std::string_view text) {
  return parse_whole(text, "the end of the role",
                     [](TokenStream& tokens) { return parse_role(tokens); });
}

}  // namespace hopyard
