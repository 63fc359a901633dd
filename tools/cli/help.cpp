#include "tools/cli/help.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hopyard/error.h>

#include <algorithm>
#include <ranges>

#include "tools/cli/terminal.h"

namespace hopyard::cli {
namespace {

constexpr std::size_t longest_line = 80;

auto words_of(std::string_view text) {
  return std::views::split(text, ' ') |
         std::views::transform([](auto word) { return std::string_view(word); });
}

// `lead`, and then the words in lines that start where it ends.
std::string wrap(std::string_view lead, std::string_view text) {
  const std::size_t width = std::min(terminal_width(stdout), longest_line);
  std::string lines(lead);
  std::size_t column = lead.size();
  for (const std::string_view word : words_of(text)) {
    if (column > lead.size() && column + word.size() > width) {
      lines.back() = '\n';
      lines.append(column = lead.size(), ' ');
    }
    lines.append(word) += ' ';
    column += word.size() + 1;
  }
  lines.back() = '\n';
  return lines;
}

}  // namespace

std::vector<std::string_view> help_names() {
  std::vector<std::string_view> names;
  for (const Topic& topic : help_topics()) names.append_range(words_of(topic.names));
  return names;
}

std::string help_index() {
  std::string index = wrap("",
                           "A statement ends with a semicolon. Tab completes a word, and "
                           "help with any of these explains it:") +
                      '\n';
  const auto same_group = [](const Topic& a, const Topic& b) { return a.group == b.group; };
  for (const auto group : std::views::chunk_by(help_topics(), same_group)) {
    index += wrap(fmt::format("{:12}", group[0].group),
                  fmt::to_string(fmt::join(std::views::transform(group, &Topic::names), " ")));
  }
  return index;
}

std::string help_on(std::string_view words) {
  const std::string_view word = words.substr(0, words.find_first_of(" \t("));
  for (const Topic& topic : help_topics()) {
    const auto is_meant = [&](std::string_view name) { return boost::iequals(name, word); };
    if (std::ranges::none_of(words_of(topic.names), is_meant)) continue;
    return fmt::format("{}\n\n{}\n    {}\n", topic.usage, wrap("", topic.text),
                       boost::replace_all_copy(std::string(topic.example), "\n", "\n    "));
  }
  std::vector<std::string_view> near = help_names();
  std::erase_if(near, [&](std::string_view name) { return !boost::icontains(name, word); });
  throw Error(ErrorCode::argument,
              fmt::format("no help on {:?}; {}", word,
                          near.empty() ? "help alone lists the topics"
                                       : fmt::format("try {}", fmt::join(near, ", "))));
}

}  // namespace hopyard::cli
