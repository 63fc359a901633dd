#include "tools/cli/shell_commands.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <hopyard/error.h>

#include <algorithm>

#include "tools/cli/help.h"
#include "tools/cli/output.h"

namespace hopyard::cli {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::vector<std::string_view> command_names() {
  std::vector<std::string_view> names = {"exit", "help", "quit"};
  names.append_range(all_settings() | std::views::transform(&Setting::name));
  return names;
}

}  // namespace

std::optional<ShellCommand> ShellCommand::parse(std::string_view line) {
  std::string text = boost::to_lower_copy(std::string(line));
  boost::trim_right_if(text, boost::is_space() || boost::is_any_of(";"));
  // Other databases' shells start their commands with these.
  boost::trim_left_if(text, boost::is_space() || boost::is_any_of(".\\:"));
  ShellCommand command;
  command.name_ = text.substr(0, text.find_first_of(blanks));
  command.argument_ = boost::trim_copy(text.substr(command.name_.size()));
  if (command.leaves() && !command.argument_.empty()) return std::nullopt;
  if (!std::ranges::contains(command_names(), command.name_)) return std::nullopt;
  return command;
}

void ShellCommand::complete(std::string_view line, Completions& completions) {
  const std::size_t start = line.find_last_of(blanks) + 1;
  std::vector<std::string_view> known;
  if (line.find_first_not_of(blanks) >= start) {
    known = command_names();
  } else if (const std::optional<ShellCommand> command = parse(line.substr(0, start))) {
    completions = {};
    if (!command->argument_.empty()) return;
    if (command->name_ == "help") known = help_names();
    if (const Setting* setting = find_setting(command->name_)) known.assign_range(setting->words);
  }
  for (const std::string_view word : known) {
    if (!boost::istarts_with(word, line.substr(start))) continue;
    completions.start = start;
    completions.words.emplace_back(word);
  }
  std::ranges::sort(completions.words);
}

void ShellCommand::run(Settings& settings) const {
  const Setting* setting = find_setting(name_);
  if (setting == nullptr) {
    print_text(argument_.empty() ? help_index() : help_on(argument_));
  } else if (argument_.empty()) {
    print_message(fmt::format("{} {}", name_, setting->get(settings)));
  } else {
    try {
      setting->set(settings, argument_);
    } catch (const std::invalid_argument& error) {
      throw Error(ErrorCode::argument, fmt::format("{}: {}", name_, error.what()));
    }
  }
}

}  // namespace hopyard::cli
