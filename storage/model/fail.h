#pragma once

#include <fmt/base.h>
#include <hopyard/error.h>

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hopyard {

[[noreturn]] void vfail(ErrorCode code, fmt::string_view format, fmt::format_args args);

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  vfail(code, format.str, fmt::make_format_args(args...));
}

/// Users' text as a message shows it: in quotes, with control characters and bytes that are not
/// UTF-8 escaped, and shortened when long.
std::string in_quotes(std::string_view text);

/// `no <what> "byu"; did you mean "buy"?`, or a list of the known names when none is close.
std::string no_such(std::string_view what, std::string_view name,
                    std::span<const std::string_view> known);

/// While it lives, learns what would have been accepted in place of one name on this thread. That
/// is how an unfinished statement is completed by the code that checks finished ones.
class NameProbe {
 public:
  struct Offer {
    std::string what;
    std::vector<std::string> known;
  };

  explicit NameProbe(std::string_view name);
  NameProbe(const NameProbe&) = delete;
  NameProbe& operator=(const NameProbe&) = delete;
  ~NameProbe();

  static bool is_on();
  /// As no_such does.
  static void offer(std::string_view what, std::string_view name,
                    std::span<const std::string_view> known);

  std::vector<Offer> offers;

 private:
  std::string_view name_;
};

/// The choice that `name` stands for. Throws ErrorCode::argument if there is none.
template <class T>
T choose(std::string_view what, std::string_view name,
         std::initializer_list<std::pair<std::string_view, T>> choices) {
  for (const auto& choice : choices) {
    if (choice.first == name) return choice.second;
  }
  std::vector<std::string_view> known;
  for (const auto& choice : choices) known.push_back(choice.first);
  throw Error(ErrorCode::argument, no_such(what, name, known));
}

}  // namespace hopyard
