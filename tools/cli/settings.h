// How statements are run and shown. Flags set it, and the shell's commands change it.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "tools/cli/terminal.h"

namespace hopyard::cli {

enum class Format { table, csv, json, dot };

struct Settings {
  Format format = Format::table;
  bool timing = false;
  /// Of a table or a tree.
  std::size_t max_rows = is_terminal(stdout) ? 40 : SIZE_MAX;
  std::optional<std::chrono::duration<double>> timeout;
};

/// One member, as text.
struct Setting {
  std::string_view name;
  /// The values that are no numbers.
  std::span<const std::string_view> words;
  /// Throws std::invalid_argument.
  void (*set)(Settings&, std::string_view);
  std::string (*get)(const Settings&);
};

std::span<const Setting> all_settings();
/// Null if there is none.
const Setting* find_setting(std::string_view name);

}  // namespace hopyard::cli
