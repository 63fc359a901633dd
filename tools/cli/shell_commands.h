// The lines that the shell answers itself: help, exit, quit and the settings.
#pragma once

#include <hopyard/query.h>

#include <optional>
#include <string>
#include <string_view>

#include "tools/cli/settings.h"

namespace hopyard::cli {

class ShellCommand {
 public:
  /// Absent unless the line starts with a command's name, in any case.
  static std::optional<ShellCommand> parse(std::string_view line);
  /// Adds the commands that the line may be the start of, or gives a command's arguments instead.
  static void complete(std::string_view line, Completions& completions);

  bool leaves() const { return name_ == "exit" || name_ == "quit"; }
  /// Throws ErrorCode::argument for a wrong argument.
  void run(Settings& settings) const;

 private:
  std::string name_;
  std::string argument_;
};

}  // namespace hopyard::cli
