// Sets of numbers as bits in 64-bit words.
#pragma once

#include <hopyard/array.h>

#include <cstdint>
#include <cstring>
#include <span>

#include "storage/model/numbering.h"

namespace hopyard {

/// With a spare word, so that bits_from may read past the last one.
HOPYARD_PORTABLE std::uint64_t words_for(std::uint64_t bits) { return bits / 64 + 2; }

HOPYARD_PORTABLE std::uint64_t bit(std::uint64_t at) { return std::uint64_t{1} << (at % 64); }

HOPYARD_PORTABLE bool has_bit(const std::uint64_t* words, std::uint64_t at) {
  return (words[at / 64] >> (at % 64) & 1) != 0;
}

/// The 64 bits that start at `at`.
HOPYARD_PORTABLE std::uint64_t bits_from(const std::uint64_t* words, std::uint64_t at) {
  return words[at / 64] >> (at % 64) | words[at / 64 + 1] << 1 << (63 - at % 64);
}

/// A word whose lowest `count` bits are set, or all of them.
HOPYARD_PORTABLE std::uint64_t low_bits(std::uint64_t count) {
  return count < 64 ? bit(count) - 1 : ~std::uint64_t{0};
}

/// Where the word's set bit number `ordinal`, counted from 0, lies. There must be such a bit.
HOPYARD_PORTABLE unsigned select_bit(std::uint64_t word, unsigned ordinal) {
  // Sums the bytes side by side to find the right one, then does the same for its bits (Vigna
  // 2008).
  constexpr std::uint64_t ones = 0x0101010101010101ULL;
  const auto bytes_up_to = [](std::uint64_t sums, std::uint64_t most) {
    return count_ones(((most | 0x80) * ones - sums) & ones << 7);
  };
  std::uint64_t counts = word - (word >> 1 & 0x55 * ones);
  counts = (counts & 0x33 * ones) + (counts >> 2 & 0x33 * ones);
  const std::uint64_t sums = ((counts + (counts >> 4)) & 0x0F * ones) * ones;
  const unsigned shift = 8 * bytes_up_to(sums, ordinal);
  const std::uint64_t spread = (word >> shift & 0xFF) * ones & 0x8040201008040201ULL;
  const std::uint64_t flags = (spread + 0x7F * ones) >> 7 & ones;
  return shift + bytes_up_to(flags * ones, ordinal - (sums << 8 >> shift & 0xFF));
}

/// Calls visit(first + i) for each set bit i, in rising order.
template <class Visit>
HOPYARD_PORTABLE void for_each_bit(std::uint64_t word, std::uint64_t first, Visit visit) {
  for (; word != 0; word &= word - 1) visit(first + lowest_one(word));
}

/// Up to 64 flags of 0 or 1 as a word.
inline std::uint64_t pack_flags(std::span<const std::uint8_t> flags) {
  std::uint64_t word = 0;
  std::size_t i = 0;
  for (std::uint64_t eight = 0; i + 8 <= flags.size(); i += 8) {
    std::memcpy(&eight, &flags[i], 8);
    word |= eight * 0x0102040810204080ULL >> 56 << i;  // Each flag lands on a bit of the top byte.
  }
  for (; i < flags.size(); ++i) word |= std::uint64_t{flags[i]} << i;
  return word;
}

/// words_for(n) words, in which no bit from n on is set.
using Bitmap = Array<std::uint64_t>;

}  // namespace hopyard
