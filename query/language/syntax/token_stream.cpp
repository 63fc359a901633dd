#include "query/language/syntax/token_stream.h"

#include <boost/locale/utf.hpp>

namespace hopyard {
namespace {

void require_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    const Offset offset = at - text.begin();
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) {
      fail_at(offset, ErrorCode::query, "the text is not UTF-8");
    }
  }
}

std::string_view remedy(const Token& token) {
  if (token.is("=")) return "; compare with ==";
  if (token.is("&")) return "; join conditions with and";
  if (token.is("|")) return "; join conditions with or";
  if (token.is("!")) return "; negate a condition with not";
  if (token.is("asc") || token.is("desc")) return "; put a comma before it";
  if (token.is("between")) return "; compare with >= and <=";
  if (token.is("*")) return "; count() and values() take all without it";
  return "";
}

}  // namespace

void require_length(std::string_view text) {
  if (text.size() <= max_query_bytes) return;
  fail(ErrorCode::limit, "a query of {} bytes is past the limit of {}; pass lists as parameters",
       text.size(), max_query_bytes);
}

TokenStream::TokenStream(std::string_view text) : text_(text), lexer_(text) {
  require_length(text);
  require_utf8(text);
  next_ = lexer_.next();
}

Token TokenStream::peek(std::size_t ahead) const {
  Lexer lexer = lexer_;
  Token token = next_;
  for (std::size_t i = 0; i < ahead; ++i) token = lexer.next();
  return token;
}

Token TokenStream::take() {
  taken_ = next_.offset + next_.text.size();
  return std::exchange(next_, lexer_.next());
}

bool TokenStream::accept(std::string_view spelling) {
  if (is_probed_) NameProbe::offer("word", next_.text, {&spelling, 1});
  if (!next_.is(spelling)) return false;
  take();
  return true;
}

void TokenStream::expect(std::string_view spelling) {
  if (!accept(spelling)) unexpected(in_quotes(spelling));
}

std::size_t TokenStream::choose(std::string_view what,
                                std::initializer_list<std::string_view> words) {
  for (const std::string_view& word : words) {
    if (accept(word)) return &word - words.begin();
  }
  if (next_.kind != TokenKind::word) unexpected("a " + std::string(what));
  fail_at(next_.offset, ErrorCode::query, "{}", no_such(what, next_.text, words));
}

std::string TokenStream::name(std::string_view what) {
  if (is_probed_) NameProbe::offer(what, next_.text, {});
  if (!is_name(next_)) unexpected(what);
  if (next_.text == "``") fail_at(next_.offset, ErrorCode::query, "a name cannot be empty");
  return take().content();
}

bool TokenStream::another_before(std::string_view close) {
  if (accept(",")) return !accept(close);
  if (!accept(close)) unexpected("\",\" or " + in_quotes(close));
  return false;
}

void TokenStream::unexpected(std::string_view expected) const {
  if (next_.kind == TokenKind::unclosed) {
    fail_at(next_.offset, ErrorCode::query, "this {} is never closed", next_.text[0]);
  }
  if (next_.kind == TokenKind::end) {
    fail_at(taken_, ErrorCode::query, "expected {}, but the text ends", expected);
  }
  fail_at(next_.offset, ErrorCode::query, "expected {}, not {}{}{}", expected,
          next_.kind == TokenKind::string ? "the string " : "", in_quotes(next_.content()),
          remedy(next_));
}

}  // namespace hopyard
