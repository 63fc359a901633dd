#include "tools/cli/line_editor.h"

#include <histedit.h>
#include <hopyard/output.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <new>

#include "tools/cli/choices.h"
#include "tools/cli/terminal.h"

namespace hopyard::cli {
namespace {

constexpr int history_entries = 1000;

std::string history_path() {
  if (const char* chosen = std::getenv("HOPYARD_HISTORY")) return chosen;
  const char* home = std::getenv("HOME");
  return home == nullptr ? "" : std::string(home) + "/.hopyard_history";
}

// Queries are UTF-8, and in the "C" locale libedit would drop all but ASCII.
EditLine* make_editor() {
  std::setlocale(LC_CTYPE, "");
  if (MB_CUR_MAX == 1) std::setlocale(LC_CTYPE, "C.UTF-8");
  return el_init("hopyard", stdin, stderr, stderr);
}

}  // namespace

LineEditor::LineEditor(Completer completer)
    : history_(history_init(), history_end),
      editor_(make_editor(), el_end),
      history_path_(history_path()),
      completer_(std::move(completer)) {
  if (!history_ || !editor_) throw std::bad_alloc();
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, history_entries);
  history(history_.get(), &event, H_SETUNIQUE, 1);
  history(history_.get(), &event, H_LOAD, history_path_.c_str());
  el_set(editor_.get(), EL_CLIENTDATA, this);
  el_set(editor_.get(), EL_PROMPT, prompt_of);
  el_set(editor_.get(), EL_EDITOR, "emacs");
  el_set(editor_.get(), EL_SIGNAL, 1);
  el_set(editor_.get(), EL_HIST, history, history_.get());
  el_set(editor_.get(), EL_ADDFN, "complete", "Complete a word", on_tab);
  // Tab, and the keys that users of other shells expect: Delete, and Ctrl with an arrow, among
  // them.
  for (const auto& [key, action] : {std::pair{"^I", "complete"},
                                    {"^R", "em-inc-search-prev"},
                                    {"^W", "ed-delete-prev-word"},
                                    {"\\e[3~", "ed-delete-next-char"},
                                    {"\\e[1;5C", "em-next-word"},
                                    {"\\e[1;5D", "ed-prev-word"}}) {
    el_set(editor_.get(), EL_BIND, key, action, nullptr);
  }
  el_source(editor_.get(), nullptr);
}

LineEditor::Outcome LineEditor::read(std::string prompt, std::string& line) {
  prompt_ = std::move(prompt);
  const InterruptKey key(0);  // Without a restart, so that Ctrl-C ends the read.
  int count = 0;
  const char* text = el_gets(editor_.get(), &count);
  const bool interrupted = count < 0 && errno == EINTR;
  if (text == nullptr) return interrupted ? Outcome::interrupted : Outcome::end;
  line = text;
  if (!line.ends_with('\n')) line += '\n';
  return Outcome::line;
}

void LineEditor::remember(std::string entry) {
  entry.erase(entry.find_last_not_of('\n') + 1);
  HistEvent event;
  history(history_.get(), &event, H_ENTER, entry.c_str());
  history(history_.get(), &event, H_SAVE, history_path_.c_str());
}

LineEditor& LineEditor::owner(editline* editor) {
  void* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *static_cast<LineEditor*>(self);
}

char* LineEditor::prompt_of(editline* editor) { return owner(editor).prompt_.data(); }

unsigned char LineEditor::on_tab(editline* editor, int /*key*/) noexcept try {
  // Keys that are already waiting show that the tab is part of pasted text.
  if (pollfd keys = {STDIN_FILENO, POLLIN}; poll(&keys, 1, 0) > 0) {
    el_insertstr(editor, "\t");
    return CC_REFRESH;
  }
  const LineInfo* info = el_line(editor);
  const std::string line(info->buffer, info->cursor);
  auto [start, words] = owner(editor).completer_(line);
  std::erase_if(words, [](const std::string& word) { return printable(word) != word; });
  if (words.empty()) return CC_ERROR;
  const std::string typed = line.substr(start);
  const std::string common(common_start(words));
  if (words.size() > 1 && common.size() <= typed.size()) {
    std::fputs(('\n' + list_choices(words, terminal_width(stderr))).c_str(), stderr);
    return CC_REDISPLAY;
  }
  el_deletestr(editor, static_cast<int>(std::ranges::count_if(typed, starts_character)));
  el_insertstr(editor, common.c_str());
  return CC_REFRESH;
} catch (const std::exception&) {
  return CC_ERROR;
}

}  // namespace hopyard::cli
