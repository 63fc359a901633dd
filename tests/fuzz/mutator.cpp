#include "tests/fuzz/mutator.h"

#include <algorithm>
#include <cctype>
#include <ranges>
#include <span>
#include <string_view>

namespace hopyard::fuzz {
namespace {

using Tokens = std::vector<std::string>;

constexpr std::size_t longest_kept = 600;
constexpr std::size_t most_tokens = 50'000;

// What the corpus is short of: the ends of every range, and odd text.
constexpr std::string_view extremes = R"(
  0 1 2 3 64 65 100 101 255 1000 1001 4096 4097 65536 1048576 2147483647 2147483648 4294967295
  4294967296 4611686018427387904 9007199254740993 9223372036854775807 9223372036854775808
  -1 -2 -2147483649 -9223372036854775807 -9223372036854775808 0.0 -0.0 0.5 1e-320 1e39 1e308 1e999
  '' '~' '~~buy' '.' 'u.' 'é' '\\' '\n' '{}' '%s' '0ns' '-1d' '9999999999999w' '1677-09-21 00:12:44'
  '2262-04-11 23:47:16' '9999-12-31' 'edge.rating' 'neighbor.in_degree' 'price > 1' 'degree("buy") > 1'
  `` `a b` null true false $ids $cities $age $new_year $nan $none $empty $vector $unknown
)";

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_quote(char c) { return c == '"' || c == '\'' || c == '`'; }

Tokens split(std::string_view text) {
  Tokens tokens;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(end)) {
    const char first = text[0];
    const bool number = is_digit(first) || (first == '-' && text.size() > 1 && is_digit(text[1]));
    end = 1;
    if (is_quote(first)) {
      end = std::min(text.find(first, 1), text.size() - 1) + 1;
    } else if (number || in_word(first) || first == '$') {
      while (end < text.size() &&
             (in_word(text[end]) || (number && (text[end] == '.' || text[end] == '-')))) {
        ++end;
      }
    } else if (text.substr(1).starts_with('=') && std::string_view("<>=!").contains(first)) {
      end = 2;
    }
    end = std::min(text.find_first_not_of(" \n", end), text.size());
    tokens.emplace_back(text.substr(0, end));
  }
  return tokens;
}

/// A letter for the tokens that may stand where this one does.
char kind_of(const Tokens& tokens, std::size_t at) {
  const std::string& token = tokens[at];
  if (is_digit(token[0]) || token[0] == '$' || (token.size() > 1 && is_digit(token[1]))) return '0';
  if (is_quote(token[0])) return '"';
  if (std::string_view("<>=!+-*/%").contains(token[0])) return '+';
  if (!in_word(token[0])) return ',';
  if (at + 1 < tokens.size() && tokens[at + 1].starts_with('(')) {
    return at == 0 || tokens[at - 1].starts_with('.') ? 's' : 'f';
  }
  return std::isupper(static_cast<unsigned char>(token[0])) != 0 ? 'K' : 'n';
}

}  // namespace

Mutator::Mutator(const std::vector<std::string>& corpus, std::uint64_t seed) : random_(seed) {
  for (const std::string& text : corpus) corpus_.push_back(split(text));
  const auto learn = [&](const Tokens& tokens) {
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      dictionary_[kind_of(tokens, i)].push_back(tokens[i]);
    }
  };
  std::ranges::for_each(corpus_, learn);
  for (int weight = 0; weight < 4; ++weight) learn(split(extremes));
}

void Mutator::keep(const std::string& text, bool ran) {
  if (text.size() <= longest_kept) (ran ? ran_ : corpus_).push_back(split(text));
}

std::string Mutator::next() {
  Tokens tokens = any_text();
  do {
    change_tokens(tokens);
  } while (below(3) == 0);
  auto text = tokens | std::views::join | std::ranges::to<std::string>();
  while (below(12) == 0) change_bytes(text);
  return text;
}

Mutator::Range Mutator::any_range(const Tokens& tokens) {
  const std::size_t first = below(tokens.size() + 1);
  return {first, std::min(first + 1 + below(4), tokens.size())};
}

/// A step with its dot, or else an argument or an item of a list. Failing that, nothing at the end.
Mutator::Range Mutator::any_part(const Tokens& tokens, bool step) {
  std::vector<std::size_t> starts;
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (step && tokens[i - 1][0] == '.' && kind_of(tokens, i) == 's') starts.push_back(i - 1);
    if (!step && std::string_view("([,=:").contains(tokens[i - 1][0])) starts.push_back(i);
  }
  if (starts.empty()) return {tokens.size(), tokens.size()};
  const std::size_t first = pick(starts);
  std::size_t last = first;
  for (int depth = 0; last < tokens.size(); ++last) {
    const char c = tokens[last][0];
    const bool closes = std::string_view(")]}").contains(c);
    if (depth == 0 && (closes || c == ',')) break;
    depth += int{std::string_view("([{").contains(c)} - int{closes};
    if (step && closes && depth == 0) return {first, last + 1};
  }
  return {first, last};
}

void Mutator::change_tokens(Tokens& tokens) {
  const auto copy = [](const Tokens& from, Range range) {
    return std::span(from).subspan(range.first, range.last - range.first) |
           std::ranges::to<Tokens>();
  };
  const Tokens& other = any_text();
  const bool step = below(2) == 0;
  Range range = any_part(tokens, step);
  Tokens with;
  switch (below(12)) {
    case 0:  // The part goes.
      break;
    case 1:
    case 2:  // Another text's part takes its place.
      with = copy(other, any_part(other, step));
      break;
    case 3:
    case 4:  // Another text's part comes after it.
      range.first = range.last;
      with = copy(other, any_part(other, step));
      if (!step) with.insert(with.begin(), ", ");
      break;
    case 5:  // Another text's steps end the chain.
      range = {any_part(tokens, true).last, tokens.size()};
      with = copy(other, {any_part(other, true).first, other.size()});
      break;
    case 6:  // Any tokens take the place of any others.
      range = any_range(tokens);
      if (below(2) == 0) with = copy(other, any_range(other));
      break;
    case 7: {  // Something is repeated, at times past the limits on length and nesting.
      if (!step) range = any_range(tokens);
      const Tokens once = copy(tokens, range);
      const std::size_t times = below(8) == 0 ? std::size_t{2} << below(13) : 2;
      for (std::size_t i = 0; i < times && with.size() < most_tokens; ++i) with.append_range(once);
      break;
    }
    case 8:  // An argument becomes an operand, or another text follows.
      range.first = range.last = step ? tokens.size() : range.last;
      with = step ? other : copy(other, any_part(other, false));
      with.insert(with.begin(), step ? "; " : pick(dictionary_['+']));
      break;
    default:  // One token gives way to another of its kind.
      if (tokens.empty()) return;
      range.first = below(tokens.size());
      while (kind_of(tokens, range.first) == ',' && below(16) != 0)
        range.first = below(tokens.size());
      range.last = range.first + 1;
      with = {pick(dictionary_[kind_of(tokens, range.first)])};
      if (in_word(with[0].back())) with[0] += ' ';
  }
  const auto at = [&](std::size_t i) { return tokens.begin() + static_cast<std::ptrdiff_t>(i); };
  tokens.insert_range(tokens.erase(at(range.first), at(range.last)), with);
}

void Mutator::change_bytes(std::string& text) {
  const std::size_t at = below(text.size() + 1);
  switch (below(4)) {
    case 0:
      text.resize(at);
      break;
    case 1:
      text.erase(at, 1);
      break;
    default:
      text.replace(at, below(2), 1, static_cast<char>(below(below(2) == 0 ? 128 : 256)));
  }
}

}  // namespace hopyard::fuzz
