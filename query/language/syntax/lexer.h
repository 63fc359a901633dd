#pragma once

#include <string>
#include <string_view>

#include "query/language/location.h"

namespace hopyard {

enum class TokenKind {
  word,         ///< A keyword or a name: no word is reserved.
  quoted_name,  ///< In backticks.
  string,
  number,
  parameter,
  symbol,    ///< An operator, or any other character.
  unclosed,  ///< A string or quoted name that runs to the end of the text.
  end,
};

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;  ///< As written.
  Offset offset = 0;

  /// Whether it is that symbol, or that word in any case.
  bool is(std::string_view spelling) const;
  /// What a name, string or parameter stands for, without its quotes, escapes or `$`.
  std::string content() const;
};

bool same_word(std::string_view a, std::string_view b);

/// What the word stands for, in any case. Throws, suggesting the word meant, if it is none of them.
template <class T>
T find_word(std::string_view what, std::string_view word,
            std::initializer_list<std::pair<std::string_view, T>> words) {
  for (const auto& [known, meaning] : words) {
    if (same_word(known, word)) return meaning;
  }
  std::vector<std::string_view> known;
  for (const auto& entry : words) known.push_back(entry.first);
  throw Error(ErrorCode::query, no_such(what, word, known));
}

/// Skips spaces and comments. Never throws, so that it can read unfinished text.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}
  Token next();

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  void skip_blanks();
  void skip_word();
  void skip_number();
  bool skip_quoted();
  TokenKind skip_token();

  std::string_view text_;
  Offset at_ = 0;
};

}  // namespace hopyard
