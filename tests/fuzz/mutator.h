#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace hopyard::fuzz {

/// Makes texts by changing those of a corpus, mostly in ways that still parse.
class Mutator {
 public:
  Mutator(const std::vector<std::string>& corpus, std::uint64_t seed);

  std::string next();
  /// Adds to the corpus. Texts that ran without an error are drawn more often.
  void keep(const std::string& text, bool ran);

 private:
  /// Each with the spaces that follow it.
  using Tokens = std::vector<std::string>;
  struct Range {
    std::size_t first = 0;
    std::size_t last = 0;
  };

  std::size_t below(std::size_t limit) { return limit == 0 ? 0 : random_() % limit; }
  template <class T>
  const T& pick(const std::vector<T>& items) {
    return items[below(items.size())];
  }
  const Tokens& any_text() { return pick(ran_.empty() || below(5) == 0 ? corpus_ : ran_); }
  Range any_range(const Tokens& tokens);
  Range any_part(const Tokens& tokens, bool step);
  void change_tokens(Tokens& tokens);
  void change_bytes(std::string& text);

  std::mt19937_64 random_;
  std::vector<Tokens> corpus_;
  std::vector<Tokens> ran_;
  /// Tokens that may stand for each other.
  std::map<char, Tokens> dictionary_;
};

}  // namespace hopyard::fuzz
