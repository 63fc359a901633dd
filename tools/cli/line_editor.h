#pragma once

#include <hopyard/query.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct editline;
struct history;

namespace hopyard::cli {

/// Reads lines from the terminal, with editing, completion and a history that is kept between runs.
class LineEditor {
 public:
  enum class Outcome { line, interrupted, end };
  /// Is given the line up to the cursor.
  using Completer = std::function<Completions(std::string_view)>;

  explicit LineEditor(Completer completer);
  LineEditor(const LineEditor&) = delete;
  LineEditor& operator=(const LineEditor&) = delete;

  /// The line ends with a newline.
  Outcome read(std::string prompt, std::string& line);
  void remember(std::string entry);

 private:
  static LineEditor& owner(editline* editor);
  static char* prompt_of(editline* editor);
  static unsigned char on_tab(editline* editor, int key) noexcept;

  std::unique_ptr<struct history, void (*)(struct history*)> history_;
  std::unique_ptr<editline, void (*)(editline*)> editor_;
  std::string history_path_;  // Empty for none.
  Completer completer_;
  std::string prompt_;
};

}  // namespace hopyard::cli
