#include "query/language/run.h"

#include <fmt/format.h>
#include <hopyard/database.h>

#include "query/language/binder/arguments.h"
#include "query/language/explain.h"
#include "query/language/optimizer.h"
#include "query/language/show.h"
#include "query/language/syntax/lexer.h"
#include "query/language/syntax/parser.h"
#include "query/language/writes.h"
#include "storage/model/overloaded.h"

namespace hopyard {
namespace {

plan::Chain bind(const ast::Chain& chain, const ScriptCall& call, const Answer& answer,
                 std::optional<Ending> ending = {}) {
  return bind_chain(call.script, chain, answer.backend->graph(), ExpressionBinder(call.parameters),
                    ending);
}

void run_explain(const ast::Explain& statement, const ScriptCall& call, Answer& answer) {
  const auto chain = std::make_shared<plan::Chain>(bind(statement.chain, call, answer));
  optimize(*chain, *answer.backend);
  Profile profile;
  if (statement.profile) {
    const Watched watched(&call.watch);
    const Paths source = Profile::timed(&profile, &chain->source, [&] {
      return find_source(*chain, *answer.backend, call.parameters);
    });
    profile.entries[&chain->source].rows = source.count;
    std::ignore = ChainRun(chain, answer.backend, answer.seed, source, 0, &profile);
  }
  answer.rows = explain(*chain, *answer.backend, statement.profile ? &profile : nullptr);
}

// V(type) or E(type).
ast::Chain whole_type(const Schema& schema, const ast::TypeName& type) {
  const bool is_edge = is_edge_type(schema, type);
  ast::Argument name{.value = {ast::Literal{type.name}, type.offset}};
  return {{{is_edge ? "E" : "V", type.offset, {std::move(name)}, type.name}}};
}

void run_export(const ast::Export& statement, const ScriptCall& call, Answer& answer) {
  const ExpressionBinder values(call.parameters);
  const auto path = values.one<std::string>(statement.path);
  const ast::Call given{"EXPORT", statement.path.offset, statement.options};
  const Arguments options(given, {}, std::array<std::string_view, 2>{"format", "overwrite"});
  const ast::Expr* format = options.find("format");
  const ast::Expr* overwrite = options.find("overwrite");
  const auto* type = std::get_if<ast::TypeName>(&statement.rows);
  const auto all_columns = [&](const PathScope& scope) {
    const Offset offset = statement.path.offset;
    return scope.has_aliases() ? scope.all_ids(offset) : scope.all_columns(offset);
  };
  plan::Chain chain =
      type != nullptr
          ? bind(whole_type(answer.backend->graph().schema, *type), call, answer, all_columns)
          : bind(std::get<ast::Chain>(statement.rows), call, answer, all_columns);
  const std::unique_ptr<Export> file = blaming(statement.path.offset, [&] {
    return call.host.start_export(
        path, format != nullptr ? std::optional(values.one<std::string>(*format)) : std::nullopt,
        overwrite != nullptr && values.one<bool>(*overwrite));
  });
  const Watched watched(&call.watch);
  std::size_t count = 0;
  if (file->is_drawing()) {
    Answer drawn{answer.backend, answer.seed};
    run_chain(std::move(chain), call, drawn);
    count = drawn.run->table()[0].column.size();
    blaming(statement.path.offset, [&] { file->draw(std::move(drawn)); });
  } else {
    optimize(chain, *answer.backend, /*streams=*/true);
    const Paths source = find_source(chain, *answer.backend, call.parameters);
    const bool is_counted = chain.stages.size() == 1 && chain.stages[0].steps.empty();
    stream_rows(std::make_shared<const plan::Chain>(std::move(chain)), answer.backend, answer.seed,
                source, [&](const Table& rows) {
                  file->add(rows);
                  count += rows[0].column.size();
                  const double share =
                      static_cast<double>(count) / static_cast<double>(std::max(source.count, 1UZ));
                  Watched::tell("writing", count, is_counted ? std::optional(share) : std::nullopt);
                });
  }
  blaming(statement.path.offset, [&] { file->finish(); });
  answer.message = fmt::format("exported {} to {}", counted(count, "row"), in_quotes(path));
}

Answer run_statement(const ast::Statement& statement, const ScriptCall& call, std::uint64_t seed) {
  call.watch.check();
  Answer answer{statement.writes() ? nullptr : call.host.backend(), seed};
  const Overloaded forms{
      [&](const ast::Chain& chain) { run_chain(bind(chain, call, answer), call, answer); },
      [&](const ast::Explain& own) { run_explain(own, call, answer); },
      [&](const ast::Export& own) { run_export(own, call, answer); },
      [&](ast::Show what) {
        answer.rows =
            (what == ast::Show::schema ? schema_table : stats_table)(answer.backend->graph());
      },
      [&](const ast::Write& write) {
        run_write(write, call, answer);
        answer.backend = call.host.backend();
      }};
  std::visit(forms, statement.form);
  return answer;
}

bool ends_transaction(const ast::Statement& statement) {
  const auto* write = std::get_if<ast::Write>(&statement.form);
  const auto* word = write != nullptr ? std::get_if<ast::Control>(write) : nullptr;
  return word != nullptr && *word != ast::Control::begin;
}

}  // namespace

std::shared_ptr<const ast::Script> read_script(std::string_view text) {
  return showing_errors_in(text, [&] { return parse_script(text); });
}

void run_chain(plan::Chain chain, const ScriptCall& call, Answer& answer) {
  optimize(chain, *answer.backend);
  const Watched watched(&call.watch);
  Paths source = find_source(chain, *answer.backend, call.parameters);
  answer.run =
      std::make_unique<const ChainRun>(std::make_shared<const plan::Chain>(std::move(chain)),
                                       answer.backend, answer.seed, std::move(source));
}

void run_script(Host& host, std::string_view text, const Parameters& parameters,
                std::optional<std::uint64_t> seed, const Interrupt& interrupt,
                FunctionRef<void(Answer)> each) {
  Watch watch(interrupt);
  std::shared_ptr<const ast::Script> script;
  std::span<const ast::Statement> left;
  const auto abandon = [&]() -> std::string_view {
    if (script && std::ranges::none_of(left, &ast::Statement::writes)) return "";
    return host.abandon(std::ranges::any_of(left, ends_transaction));
  };
  try {
    script = read_script(text);
    const ScriptCall call{host, script, parameters, watch};
    if (script->statements.empty()) each({host.backend(), seed_or_fresh(seed)});
    for (left = script->statements; !left.empty();) {
      Answer answer = showing_errors_in(text, [&] {
        return blaming(left[0].offset,
                       [&] { return run_statement(left[0], call, seed_or_fresh(seed)); });
      });
      left = left.subspan(1);
      each(std::move(answer));
    }
  } catch (const Error& error) {
    const std::string_view outcome = abandon();
    if (outcome.empty()) throw;
    fail(error.code(), "{}\n{}", error.what(), outcome);
  } catch (...) {
    abandon();
    throw;
  }
}

bool writes(std::string_view text) {
  return std::ranges::any_of(read_script(text)->statements, &ast::Statement::writes);
}

bool is_complete(std::string_view text) {
  Lexer lexer(text);
  Token last;
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) last = token;
  return last.is(";");
}

}  // namespace hopyard
