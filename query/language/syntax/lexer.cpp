#include "query/language/syntax/lexer.h"

#include <algorithm>
#include <array>

namespace hopyard {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::array<std::string_view, 5> pairs = {"==", "!=", "<>", "<=", ">="};
// What may follow a backslash in a string, and what each then stands for.
constexpr std::string_view escapes = "nrt\\'\"";
constexpr std::string_view escaped = "\n\r\t\\'\"";

// Not those of <cctype>, which follow the locale.
bool is_digit(char c) { return c >= '0' && c <= '9'; }
char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_word_part(char c) {
  return (to_lower(c) >= 'a' && to_lower(c) <= 'z') || is_digit(c) || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

bool Token::is(std::string_view spelling) const {
  return (kind == TokenKind::word || kind == TokenKind::symbol) && same_word(text, spelling);
}

std::string Token::content() const {
  if (kind == TokenKind::parameter) return std::string(text.substr(1));
  if (kind != TokenKind::string && kind != TokenKind::quoted_name) return std::string(text);
  std::string content;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (kind == TokenKind::string && text[i] == '\\' && escapes.contains(text[i + 1])) {
      content += escaped[escapes.find(text[++i])];
    } else {
      content += text[i];
      if (text[i] == text[0]) ++i;
    }
  }
  return content;
}

Token Lexer::next() {
  skip_blanks();
  const Offset start = at_;
  const TokenKind kind = skip_token();
  return {kind, text_.substr(start, at_ - start), start};
}

void Lexer::skip_blanks() {
  if (at_ == 0 && text_.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
  while (true) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    if (peek() != '-' || peek(1) != '-') return;
    at_ = std::min(text_.find('\n', at_), text_.size());
  }
}

void Lexer::skip_word() {
  while (is_word_part(peek())) ++at_;
}

// Takes letters too, so that 12ab is one bad number rather than two tokens.
void Lexer::skip_number() {
  skip_word();
  if (peek() == '.') {
    ++at_;
    skip_word();
  }
  if (to_lower(text_[at_ - 1]) == 'e' && (peek() == '+' || peek() == '-') && is_digit(peek(1))) {
    ++at_;
    skip_word();
  }
}

bool Lexer::skip_quoted() {
  const char quote = text_[at_++];
  while (at_ < text_.size()) {
    const char c = text_[at_++];
    if (c == quote && peek() != quote) return true;
    if ((c == quote || (c == '\\' && quote != '`')) && at_ < text_.size()) ++at_;
  }
  return false;
}

TokenKind Lexer::skip_token() {
  if (at_ == text_.size()) return TokenKind::end;
  const char first = peek();
  if (is_digit(first) || (first == '.' && is_digit(peek(1)))) {
    skip_number();
    return TokenKind::number;
  }
  if (is_word_part(first) || (first == '$' && is_word_part(peek(1)))) {
    ++at_;
    skip_word();
    return first == '$' ? TokenKind::parameter : TokenKind::word;
  }
  if (first == '"' || first == '\'' || first == '`') {
    if (!skip_quoted()) return TokenKind::unclosed;
    return first == '`' ? TokenKind::quoted_name : TokenKind::string;
  }
  at_ += std::ranges::count(pairs, text_.substr(at_, 2)) != 0 ? 2 : 1;
  return TokenKind::symbol;
}

}  // namespace hopyard
