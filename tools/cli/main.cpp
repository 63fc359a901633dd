// Reads the command line. The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>
#include <hopyard/error.h>
#include <hopyard/runtime.h>

#include <algorithm>
#include <ranges>

#include "tools/cli/commands.h"
#include "tools/cli/parameter.h"

namespace hopyard::cli {
namespace {

constexpr int failure = 1;
constexpr int wrong_usage = 2;

std::pair<std::string, std::string> split_at_equals(std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == text.npos) throw std::invalid_argument("expected NAME=VALUE");
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

// A flag whose every use is passed on at once, in order. What `use` throws is wrong usage.
CLI::Option* add_flag(CLI::App& app, const std::string& names, const std::string& value_name,
                      const std::string& help, std::function<void(const std::string&)> use) {
  const auto callback = [name = names.substr(0, names.find(',')),
                         use = std::move(use)](const CLI::results_t& values) {
    try {
      use(values.back());
    } catch (const std::exception& error) {
      throw CLI::ValidationError(name, error.what());
    }
    return true;
  };
  return app.add_option(names, callback, help)->type_name(value_name)->trigger_on_parse();
}

// Never a flag's value, which other users could see.
void add_token(CLI::App& app, std::optional<std::string>& token) {
  const char* given = std::getenv("HOPYARD_TOKEN");
  if (given != nullptr && *given != '\0') token = given;
  add_flag(app, "--token-file", "PATH", "The server's token; by default $HOPYARD_TOKEN",
           [&](const std::string& path) { token = CLI::detail::trim_copy(read_file(path)); });
}

void add_source(CLI::App& app, RunOptions& options, const std::string& name,
                const std::string& help) {
  app.add_option(name, options.database, help)->required();
  add_token(app, options.server.token);
  add_flag(app, "--ca", "PATH", "For TLS: the server's certificate, or its issuer's",
           [&](const std::string& path) { options.server.ca = path; });
  add_flag(app, "--format", "table|csv|json|dot", "How results are printed",
           [&](const std::string& text) { find_setting("format")->set(options.settings, text); });
}

void add_run_options(CLI::App& app, RunOptions& options) {
  add_source(app, options, "database", "The database's folder, or a server's address");
  add_flag(app, "--timeout", "SECONDS", "Stops statements that run longer",
           [&](const std::string& text) { find_setting("timeout")->set(options.settings, text); });
  add_flag(app, "--param", "NAME=VALUE", "The value of $NAME: JSON, or else text",
           [&](const std::string& text) {
             const auto [name, value] = split_at_equals(text);
             options.params[name] = parse_parameter(value);
           });
  add_flag(app, "--device", "cpu|cuda|cuda:N", "Where queries run",
           [&](const std::string& name) { options.device.device = name; });
  add_flag(app, "--seed", "N", "Makes samples repeatable", [&](const std::string& text) {
    options.seed = parse_number<std::uint64_t>(text);
    if (!options.seed) throw std::invalid_argument("expected a whole number from 0 to 2^64 - 1");
  });
}

void add_query(CLI::App& app, QueryCommand& command) {
  CLI::App& query = *app.add_subcommand("query", "Run statements");
  add_run_options(query, command.options);
  CLI::Option* text = query.add_option("text", command.text, "The statements");
  add_flag(query, "--file", "PATH", "Read the statements from a file; - is standard input",
           [&](const std::string& path) { command.file = path; })
      ->excludes(text);
  query.callback([&command, text] {
    if (!command.file && text->empty()) throw CLI::RequiredError("text or --file");
    run_query(command);
  });
}

void add_shell(CLI::App& app, RunOptions& options) {
  CLI::App& shell = *app.add_subcommand("shell", "Run statements from a terminal or a pipe");
  add_run_options(shell, options);
  shell.add_flag("--read-only", options.read_only, "Refuse statements that write");
  shell.callback([&] { run_shell(options); });
}

ImportOptions& last_options(ImportCommand& command) {
  if (command.inputs.empty()) {
    throw std::invalid_argument("an option applies to the file before it, and there is none");
  }
  return command.inputs.back().options;
}

// Digits are a position, and nothing is no column.
Value source_column(const std::string& text) {
  if (const auto position = parse_number<std::int64_t>(text)) return *position;
  return text.empty() ? Value() : text;
}

Import parse_input(Import::Of of, const std::string& text) {
  auto [type, path] = split_at_equals(text);
  const auto names = std::views::split(type, ':') | std::ranges::to<std::vector<std::string>>();
  if (of == Import::Of::nodes || names.size() == 1) return {of, type, std::move(path)};
  if (names.size() != 3) throw std::invalid_argument("expected TYPE=FILE or TYPE:SRC:DST=FILE");
  return {of, names[0], std::move(path), {.src_type = names[1], .dst_type = names[2]}};
}

void add_import_options(CLI::App& app, ImportCommand& command) {
  struct Described {
    std::string name;
    const char* value;
    const char* help;
  };
  for (const Described& option : std::initializer_list<Described>{
           {"mode", "append|replace", "Required when the edge type has edges"},
           {"duplicates", "keep|first|last", "Which edges with the same ends stay"},
           {"on_missing", "error|create|skip", "What to do with an end that is no node"},
           {"on_error", "error|skip", "What to do with a bad row"},
           {"where", "CONDITION", "Which rows to load"},
           {"time_format", "FORMAT", "A strptime pattern, or s, ms, us or ns since 1970"},
           {"format", "csv|parquet|arrow|npy", "The file's format"},
           {"delimiter", "CHAR", "What separates cells"},
           {"quote", "CHAR", "What quotes cells"},
           {"encoding", "NAME", "The text's encoding"},
           {"decimal", ".|,", "The mark that starts decimals, which settles 1,234"}}) {
    std::string flag = "--" + option.name;
    std::ranges::replace(flag, '_', '-');
    add_flag(app, flag, option.value, option.help,
             [&, name = option.name](const std::string& text) {
               last_options(command).set(name, text);
             });
  }
  add_flag(
      app, "--header", "true|false", "Whether the first row names the columns",
      [&](const std::string& text) { last_options(command).set("header", parse_parameter(text)); });
  add_flag(app, "--nulls", "TEXT", "A cell that means null; repeat for more",
           [&](const std::string& text) {
             auto& nulls = last_options(command).nulls;
             (nulls ? *nulls : nulls.emplace()).push_back(text);
           });
  add_flag(app, "--columns", "OURS=THEIRS,...", "The file's name, position or range for a column",
           [&](const std::string& text) {
             for (const auto entry : std::views::split(text, ',')) {
               const auto [ours, theirs] = split_at_equals({entry.begin(), entry.end()});
               last_options(command).set("columns." + ours, source_column(theirs));
             }
           });
  for (const std::string role : {"weight", "label", "time"}) {
    add_flag(app, "--" + role, "COLUMN", "The " + role + " of a type that is created",
             [&, role](const std::string& text) {
               last_options(command).set(role, source_column(text));
             });
  }
  add_flag(app, "--undirected", "", "Makes an edge type that is created undirected",
           [&](const std::string& text) {
             last_options(command).set("undirected", parse_parameter(text));
           })
      ->expected(0)
      ->default_str("true");
}

void add_import(CLI::App& app, ImportCommand& command) {
  CLI::App& load = *app.add_subcommand("import", "Load files, and create missing types from them");
  load.footer("Each option applies to the --nodes or --edges before it.");
  load.add_option("database", command.database, "The database's folder")->required();
  add_flag(load, "--nodes", "TYPE=FILE", "A file, folder or glob to load; - is standard input",
           [&](const std::string& text) {
             command.inputs.push_back(parse_input(Import::Of::nodes, text));
           });
  add_flag(load, "--edges", "TYPE[:SRC:DST]=FILE",
           "The same for edges, with the types of their ends", [&](const std::string& text) {
             command.inputs.push_back(parse_input(Import::Of::edges, text));
           });
  add_import_options(load, command);
  load.callback([&] {
    if (command.inputs.empty()) throw CLI::RequiredError("--nodes or --edges");
    run_import(command);
  });
}

void add_generate(CLI::App& app, GenerateCommand& command) {
  CLI::App& generate = *app.add_subcommand("generate", "Write a seeded synthetic graph");
  generate.option_defaults()->always_capture_default();
  generate.add_option("database", command.database, "A folder that is absent or empty")->required();
  generate.add_option("--nodes", command.nodes, "How many nodes")
      ->check(CLI::Range(1L, 4'294'967'294L));
  generate.add_option("--edges", command.edges, "How many edges")->check(CLI::NonNegativeNumber);
  generate.add_option("--dim", command.dim, "The length of each node's vector; 0 for none")
      ->check(CLI::Range(0U, DataType::max_dim));
  generate.add_option("--seed", command.seed, "The same seed gives the same graph");
  generate.callback([&] { run_generate(command); });
}

void add_serve(CLI::App& app, ServeCommand& command, RunOptions& stats) {
  CLI::App& serve = *app.add_subcommand("serve", "Let other processes use a database");
  ServeOptions& options = command.options;
  serve.add_option("database", command.database, "The database's folder")->required();
  add_flag(serve, "--listen", "ADDRESS",
           "unix:PATH, tcp:HOST:PORT on loopback, or tls:HOST:PORT; by default unix:DATABASE.sock",
           [&](const std::string& text) { command.address = text; });
  serve.add_flag("--create", command.creates, "Create the database if it is absent");
  serve.add_flag("--read-only", options.read_only, "Refuse writes, and take no write lock")
      ->excludes("--create");
  add_token(serve, options.token);
  add_flag(serve, "--certificate", "PATH", "For TLS: the chain of certificates",
           [&](const std::string& path) { options.certificate = path; });
  add_flag(serve, "--key", "PATH", "For TLS: the private key",
           [&](const std::string& path) { options.key = path; });
  serve.option_defaults()->always_capture_default();
  serve.add_option("--max-connections", options.max_connections, "How many clients at once")
      ->check(CLI::PositiveNumber);
  serve.add_option("--max-message-size", options.max_message_size, "Of one request")
      ->transform(CLI::AsSizeValue(false));
  serve.add_option("--max-result-size", options.max_result_size, "Of one answer")
      ->transform(CLI::AsSizeValue(false));
  const auto add_time = [&](const char* name, std::chrono::duration<double>& time,
                            const char* help) {
    serve
        .add_option_function<double>(
            name, [&time](double seconds) { time = decltype(+time)(seconds); }, help)
        ->default_str(std::to_string(std::lround(time.count())));
  };
  add_time("--max-query-time", options.max_query_time, "In seconds, of one call");
  add_time("--drain-time", options.drain_time, "In seconds, that calls may run on after SIGTERM");
  serve.callback([&] { run_serve(command); });

  CLI::App& show = *app.add_subcommand("stats", "Show a server's counters and latencies");
  add_source(show, stats, "address", "The server's address");
  show.callback([&] { run_stats(stats); });
}

void add_upkeep(CLI::App& app, std::string& database, std::string& target) {
  const auto add = [&](const char* name, const char* help) {
    CLI::App* command = app.add_subcommand(name, help);
    command->add_option("database", database, "The database's folder")->required();
    return command;
  };
  add("check", "Verify all stored data, and rebuild damaged snapshot files")->callback([&] {
    run_check(database);
  });
  add("backup", "Copy the latest version, even while it is in use")
      ->callback([&] { run_backup(database, target); })
      ->add_option("target", target, "A folder that is absent or empty")
      ->required();
  add("compact", "Fold the log, and give back the space of deleted data")->callback([&] {
    run_compact(database);
  });
}

int run(int argc, char** argv) {
  CLI::App app("An embedded graph database that samples.", "hopyard");
  app.set_version_flag("--version", "hopyard " + std::string(version()));
  app.require_subcommand(0, 1);  // Checked below, so that a mistyped command is named as such.
  QueryCommand query;
  RunOptions shell;
  ImportCommand load;
  add_query(app, query);
  add_shell(app, shell);
  add_import(app, load);
  GenerateCommand generate;
  add_generate(app, generate);
  ServeCommand serve;
  RunOptions stats;
  add_serve(app, serve, stats);
  std::string database, target;
  add_upkeep(app, database, target);
  try {
    app.parse(argc, argv);
    if (app.get_subcommands().empty()) throw CLI::RequiredError("a command");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : wrong_usage;
  }
  return 0;
}

}  // namespace
}  // namespace hopyard::cli

int main(int argc, char** argv) {
  try {
    return hopyard::cli::run(argc, argv);
  } catch (const std::exception& error) {
    hopyard::cli::print_error(error.what());
    return hopyard::cli::failure;
  }
}
