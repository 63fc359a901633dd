#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hopyard::cli {

struct Topic {
  std::string_view group;
  /// The words that it explains, with spaces between.
  std::string_view names;
  std::string_view usage;
  std::string_view text;
  /// Lines that run, in order, on the shop of the manual.
  std::string_view example;
};

/// With the topics of a group next to each other.
std::span<const Topic> help_topics();

std::vector<std::string_view> help_names();
std::string help_index();
/// On the first word, in any case. Throws ErrorCode::argument if no topic has it.
std::string help_on(std::string_view words);

}  // namespace hopyard::cli
