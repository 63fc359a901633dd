// Puts a word that nothing knows at the end of the text, finishes the statement in a few ways, and
// hears what the parser and the binder would have taken in its place.
#include "query/language/completion.h"

#include <set>

#include "query/language/binder/row_binder.h"
#include "query/language/run.h"
#include "query/language/syntax/lexer.h"
#include "query/language/syntax/parser.h"
#include "query/language/syntax/token_stream.h"
#include "query/language/writes.h"
#include "storage/model/overloaded.h"

namespace hopyard {
namespace {

constexpr std::string_view unknown = "_\xEF\xBF\xBD";

// The last statement, around the word that it ends in.
struct Unfinished {
  explicit Unfinished(std::string_view text) : word(text.size()) {
    Lexer lexer(text);
    Token last;
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      last = token;
      if (token.is(";")) {
        begin = token.offset + 1;
        closers.clear();
      } else if (const std::size_t at = std::string_view("([{").find(token.text); at < 3) {
        closers.insert(0, 1, ")]}"[at]);
      } else if ((token.is(")") || token.is("]") || token.is("}")) && !closers.empty()) {
        closers.erase(0, 1);
      }
    }
    if (last.kind == TokenKind::unclosed) {
      quote = last.text.substr(0, 1);
      word = last.offset + 1 + (last.text.substr(1).starts_with('~') ? 1 : 0);
      if (const std::size_t dot = last.text.rfind('.'); dot != last.text.npos && quote != "`") {
        word = last.offset + dot + 1;
      }
    } else if (last.kind == TokenKind::word && last.offset + last.text.size() == text.size()) {
      word = last.offset;
    }
  }

  std::size_t begin = 0;
  std::size_t word;
  std::string quote;  // That the word is in.
  std::string closers;
};

void check(Host& host, const std::string& text) {
  const Parameters none;
  const Interrupt never;
  Watch watch(never);
  const ScriptCall call{host, parse_script(text), none, watch};
  const ExpressionBinder values(none);
  Answer answer{host.backend()};
  const Graph& graph = answer.backend->graph();
  const Overloaded forms{
      [&](const ast::Chain& chain) { bind_chain(call.script, chain, graph, values); },
      [&](const ast::Explain& own) { bind_chain(call.script, own.chain, graph, values); },
      [&](const ast::Export& own) {
        const auto* chain = std::get_if<ast::Chain>(&own.rows);
        if (chain != nullptr) bind_chain(call.script, *chain, graph, values);
      },
      [&](const ast::Write& write) {
        const auto* change = std::get_if<ast::Change>(&write);
        if (change == nullptr) return run_write(write, call, answer);
        bind_change(call.script, *change, graph, graph.schema, values);
      },
      [](ast::Show) {}};
  for (const ast::Statement& statement : call.script->statements) std::visit(forms, statement.form);
}

bool is_plain(std::string_view name) {
  const Token token = Lexer(name).next();
  return token.kind == TokenKind::word && token.text == name;
}

std::string spelt(std::string_view name, std::string_view quote) {
  if (quote.empty()) return is_plain(name) ? std::string(name) : '`' + spelt(name, "`") + '`';
  std::string text;
  for (const char c : name) text.append(c == quote[0] || (c == '\\' && quote != "`") ? 2 : 1, c);
  return text;
}

}  // namespace

Completions complete(Host& host, std::string_view text) {
  if (text.size() > max_query_bytes) return {text.size()};
  const Unfinished unfinished(text);
  const std::string& quote = unfinished.quote;
  const std::string start =
      std::string(text.substr(unfinished.begin, unfinished.word - unfinished.begin))
          .append(unknown) +
      quote;
  NameProbe probe(unknown);
  for (const char* next : {"", "()", " = null", ": null"}) {
    for (const char* tail : {"", " SET a = null", " TO ''"}) {
      try {
        check(host, start + next + unfinished.closers + tail);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the probe has what it needs
      }
    }
  }

  const auto backend = host.backend();
  const Schema& schema = backend->graph().schema;
  const std::string_view typed = text.substr(unfinished.word);
  std::set<std::string> words;
  for (auto& [what, known] : probe.offers) {
    if (what == any_type_wanted || what == node_type_wanted) {
      for (const NodeType& type : schema.nodes) known.push_back(type.name);
    }
    if (what == any_type_wanted || what == edge_type_wanted) {
      for (const EdgeType& type : schema.edges) known.push_back(type.name);
    }
    const bool is_call = what == "step" || what == "source" || what == "function";
    const char* after = is_call ? "(" : what == "owner" ? "." : what == "argument" ? " = " : "";
    for (const std::string& name : known) {
      const bool is_source = what != "source" && (name == "V" || name == "E") &&
                             (what == "word" || what == "statement");
      if ((what == "word" && !is_plain(name)) || is_source) continue;
      if (same_word(std::string_view(name).substr(0, typed.size()), typed)) {
        words.insert(spelt(name, quote) + after);
      }
    }
  }
  return {unfinished.word, {words.begin(), words.end()}};
}

}  // namespace hopyard
