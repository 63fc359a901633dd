#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "query/language/syntax/lexer.h"

namespace hopyard {

inline constexpr std::size_t max_query_bytes = std::size_t{1} << 20;

/// Throws past max_query_bytes.
void require_length(std::string_view text);

/// A parser's place among the tokens. What it cannot accept, it throws as a LocatedError.
class TokenStream {
 public:
  /// Refuses text that is too long or is not UTF-8.
  explicit TokenStream(std::string_view text);

  const Token& peek() const { return next_; }
  /// The token `ahead` places after peek().
  Token peek(std::size_t ahead) const;
  Token take();
  /// The text from `offset` to the end of the last token taken.
  std::string_view text_since(Offset offset) const { return text_.substr(offset, taken_ - offset); }

  /// Takes the next token if it is that symbol or word.
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling);
  /// Takes one of the words, and returns its position among them. `what` names them in an error.
  std::size_t choose(std::string_view what, std::initializer_list<std::string_view> words);
  /// Takes a word, or a name in backticks.
  std::string name(std::string_view what);
  /// After an item of a list: takes a comma or `close`, and says whether another item follows.
  bool another_before(std::string_view close);

  [[noreturn]] void unexpected(std::string_view expected) const;

 private:
  std::string_view text_;
  Lexer lexer_;
  Token next_;
  Offset taken_ = 0;
  bool is_probed_ = NameProbe::is_on();
};

inline bool is_name(const Token& token) {
  return token.kind == TokenKind::word || token.kind == TokenKind::quoted_name;
}

}  // namespace hopyard
