#include <fmt/format.h>
#include <hopyard/error.h>
#include <hopyard/runtime.h>

#include <filesystem>
#include <iostream>

#include "tools/cli/commands.h"
#include "tools/cli/line_editor.h"
#include "tools/cli/shell_commands.h"

namespace hopyard::cli {
namespace {

/// Gathers lines into an entry: a shell command, or statements up to a semicolon.
class Entry {
 public:
  const std::string& text() const { return text_; }
  bool empty() const { return text_.empty(); }
  bool leaves() const { return command_ && command_->leaves(); }

  /// Returns whether the entry is now complete. Blank lines and comments do not begin one.
  bool add(std::string_view line) {
    if (empty()) {
      const std::size_t start = line.find_first_not_of(" \t\r\n");
      if (start == line.npos || line.substr(start).starts_with("--")) return false;
      command_ = ShellCommand::parse(line);
    }
    text_ += line;
    return command_ || (line.contains(';') && is_complete(text_));
  }

  void run(Connection& connection) const {
    if (command_) {
      command_->run(connection.settings());
    } else {
      connection.run(text_);
    }
  }

  /// For the line that is being typed.
  Completions complete(Connection& connection, std::string_view line) const {
    Completions completions = connection.complete(text_ + std::string(line));
    if (completions.start < text_.size()) return {};  // An earlier line cannot be edited.
    completions.start -= text_.size();
    if (empty()) ShellCommand::complete(line, completions);
    return completions;
  }

 private:
  std::string text_;
  std::optional<ShellCommand> command_;
};

// Each statement runs as soon as it has arrived, so another program can hold a conversation.
void run_piped(Connection& connection) {
  Entry entry;
  std::size_t first_line = 0;
  const auto run = [&] {
    try {
      std::exchange(entry, {}).run(connection);
    } catch (const Error& error) {
      throw Error(error.code(),
                  fmt::format("in the statement from line {}: {}", first_line, error.what()));
    }
  };
  std::size_t number = 1;
  for (std::string line; std::getline(std::cin, line); ++number) {
    if (number == 1 && line.starts_with("\uFEFF")) line.erase(0, 3);
    if (entry.empty()) first_line = number;
    if (!entry.add(line + '\n')) continue;
    if (entry.leaves()) return;
    run();
  }
  if (!entry.empty()) run();
}

void run_typed(Connection& connection, const Entry& entry) {
  // The second Ctrl-C ends the process, for what cannot be stopped.
  const InterruptKey key(static_cast<int>(SA_RESTART | SA_RESETHAND));
  try {
    entry.run(connection);
  } catch (const std::exception& error) {
    if (InterruptKey::pressed()) print_message("");  // Past the terminal's ^C.
    print_error(error.what());
  }
}

void run_terminal(Connection& connection) {
  // A Ctrl-C that comes just too late for a statement must not cost the shell.
  std::signal(SIGINT, SIG_IGN);
  Entry entry;
  LineEditor editor([&](std::string_view line) { return entry.complete(connection, line); });
  for (std::string line;;) {
    const std::string prompt = fmt::format("{:>7}{}> ", entry.empty() ? "hopyard" : "...",
                                           connection.in_transaction() ? "*" : "");
    const LineEditor::Outcome outcome = editor.read(prompt, line);
    const bool entered = outcome == LineEditor::Outcome::line;
    if (entered && !entry.add(line)) continue;
    if (!entered) print_message("");
    if (entry.leaves()) return;
    if (!entry.empty()) editor.remember(entry.text());
    if (outcome == LineEditor::Outcome::end) return;
    if (entered) run_typed(connection, entry);
    entry = {};
  }
}

}  // namespace

void run_shell(const RunOptions& options) {
  Connection connection(options);
  const bool is_served = is_address(options.database);
  if (options.read_only || is_served) connection.open_for_reading();
  if (!is_terminal(stdin)) {
    connection.run_script([&] { run_piped(connection); });
    return;
  }
  print_message(fmt::format(
      "Hopyard {}. End a statement with ; and leave with Ctrl-D. Try help and Tab.", version()));
  if (!is_served && !std::filesystem::exists(options.database)) {
    print_message(
        fmt::format("There is no database at {:?}; the first CREATE makes one.", options.database));
  }
  connection.settings().timing = true;
  run_terminal(connection);
  if (connection.in_transaction()) print_message(Connection::rolled_back);
}

}  // namespace hopyard::cli
