// Counter-based random numbers. A draw is a function of (seed, hop, relation, frontier position,
// draw number) alone, so it is the same on any thread, in any order and on any device.
// The stream is SplitMix64 (Steele, Lea and Flood 2014); ranges follow Lemire 2019.
#pragma once

#include <cstdint>

#include "storage/model/numbering.h"

namespace hopyard {

inline constexpr std::uint64_t golden_gamma = 0x9E3779B97F4A7C15ULL;

/// A key of its own for each `part` of what `key` stands for.
HOPYARD_PORTABLE std::uint64_t derive_key(std::uint64_t key, std::uint64_t part) {
  return mix(key + (part + 1) * golden_gamma);
}

HOPYARD_PORTABLE std::uint64_t hop_key(std::uint64_t seed, std::uint64_t depth,
                                       std::uint32_t edge_type, bool reverse) {
  return derive_key(derive_key(mix(seed), depth), std::uint64_t{edge_type} * 2 + (reverse ? 1 : 0));
}

/// Keys for what is no hop, which stay clear of those of any hop.
enum class Purpose : std::uint64_t { labor = 1, negatives, walks, shuffle, batches };

HOPYARD_PORTABLE std::uint64_t purpose_key(std::uint64_t seed, Purpose purpose) {
  return derive_key(mix(seed), ~static_cast<std::uint64_t>(purpose));
}

/// The key whose streams are those of `key` from the position `first` on.
HOPYARD_PORTABLE std::uint64_t key_from(std::uint64_t key, std::uint64_t first) {
  return key + first * golden_gamma;
}

class RandomStream {
 public:
  HOPYARD_PORTABLE RandomStream(std::uint64_t key, std::uint64_t position)
      : state_(derive_key(key, position)) {}

  HOPYARD_PORTABLE std::uint64_t next() { return mix(state_ += golden_gamma); }

  /// In [0, 1), on a grid of 2^-53.
  HOPYARD_PORTABLE double unit() {
    return static_cast<double>(static_cast<std::int64_t>(next() >> 11)) * 0x1p-53;
  }

  /// Exactly uniform in [0, bound), for a bound above 0.
  HOPYARD_PORTABLE std::uint64_t below(std::uint64_t bound) {
    auto product = static_cast<__uint128_t>(next()) * bound;
    if (static_cast<std::uint64_t>(product) < bound) [[unlikely]] {
      const std::uint64_t excess = (0 - bound) % bound;
      while (static_cast<std::uint64_t>(product) < excess) {
        product = static_cast<__uint128_t>(next()) * bound;
      }
    }
    return static_cast<std::uint64_t>(product >> 64);
  }

 private:
  std::uint64_t state_;
};

}  // namespace hopyard
