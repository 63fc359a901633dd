#include "query/language/executor/grouper.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "storage/model/bits.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

using Group = Grouper::Group;

constexpr Group no_group = ~Group{0};
constexpr std::size_t rows_between_checks = std::size_t{1} << 18;

struct TextHash : boost::hash<std::string_view> {
  using is_transparent = void;            // NOLINT(readability-identifier-naming)
  using is_avalanching = std::true_type;  // NOLINT(readability-identifier-naming)
};

// A value as a word or, if it does not fit one, as bytes.
struct Key {
  std::uint64_t word = 0;
  std::string_view text;
};

auto text_keys(const Column& column) {
  const auto* bytes = reinterpret_cast<const char*>(column.bytes().data());
  return [bytes, end = bytes + column.bytes().size(), offsets = column.offsets().data(),
          width = column.type().width()](std::size_t i) {
    const std::string_view text =
        width != 0 ? std::string_view(bytes + i * width, width)
                   : std::string_view(bytes + offsets[i], bytes + offsets[i + 1]);
    std::uint64_t word = 0;
    if (text.size() >= sizeof word) return Key{.text = text};
    if (end - text.data() >= 8) {
      std::memcpy(&word, text.data(), sizeof word);
    } else {
      text.copy(reinterpret_cast<char*>(&word), text.size());
    }
    return Key{(word & low_bits(8 * text.size())) | text.size() << 56};
  };
}

std::uint64_t bits_of(double number) {
  return std::isnan(number) ? UINT64_MAX : std::bit_cast<std::uint64_t>(number + 0.0);
}

}  // namespace

// Threads look up what is known, and one then numbers the rest in order.
class Grouper::Dictionary {
 public:
  void encode(const Column& column, Group* codes) {
    const DataType type = column.type();
    const std::span<const std::uint8_t> valid = column.valid();
    const std::span out(codes, column.size());
    const auto encode_as = [&]<class T>(T, auto word) {
      encode(out, valid, [word, values = column.values<T>().data()](std::size_t i) {
        return Key{static_cast<std::uint64_t>(word(values[i]))};
      });
    };
    if (type.kind == Kind::string || type.is_vector()) return encode(out, valid, text_keys(column));
    if (type.kind == Kind::float32) return encode_as(0.0F, bits_of);
    if (type.kind == Kind::float64) return encode_as(0.0, bits_of);
    if (type.kind == Kind::boolean) return encode_as(std::uint8_t{}, std::identity());
    encode_as(std::int64_t{}, std::identity());
  }

  void encode(std::span<Group> codes, std::span<const std::uint8_t> valid, auto key_of) {
    const auto is_null = [valid](std::size_t i) { return !valid.empty() && valid[i] == 0; };
    std::atomic<bool> has_new = false;
    parallel_for(codes.size(), 16384,
                 [&, codes, is_null, key_of](std::size_t begin, std::size_t end) {
                   bool is_new = false;
                   for (std::size_t i = begin; i < end; ++i) {
                     codes[i] = is_null(i) ? null_ : find(key_of(i));
                     is_new |= codes[i] == no_group;
                   }
                   if (is_new) has_new = true;
                 });
    if (!has_new) return;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      if (codes[i] != no_group) continue;
      Group& code = is_null(i) ? null_ : place_of(key_of(i));
      if (code == no_group) code = size_++;
      codes[i] = code;
    }
  }

  std::size_t size() const { return size_; }
  std::size_t bytes() const {
    return sizeof(Group) * small_.size() + 32 * words_.size() + 64 * texts_.size() + text_bytes_;
  }

 private:
  [[gnu::always_inline]] Group find(Key key) const {
    const auto in = [](const auto& map, const auto& own) {
      const auto found = map.find(own);
      return found != map.end() ? found->second : no_group;
    };
    if (!key.text.empty()) return in(texts_, key.text);
    return key.word < small_.size() ? small_[key.word] : in(words_, key.word);
  }

  Group& place_of(Key key) {
    if (!key.text.empty()) {
      const auto [entry, is_new] = texts_.try_emplace(key.text, no_group);
      text_bytes_ += is_new ? key.text.size() : 0;
      return entry->second;
    }
    // The array grows while it takes no more memory than the map would.
    if (key.word >= small_.size() && key.word < std::max<std::uint64_t>(1 << 14, 8ULL * size_)) {
      small_.resize(std::bit_ceil(key.word + 1), no_group);
      erase_if(words_, [&](const auto& entry) {
        if (entry.first < small_.size()) small_[entry.first] = entry.second;
        return entry.first < small_.size();
      });
    }
    return key.word < small_.size() ? small_[key.word]
                                    : words_.try_emplace(key.word, no_group).first->second;
  }

  Group size_ = 0;
  Group null_ = no_group;
  std::vector<Group> small_;  // By word, for the least ones.
  boost::unordered_flat_map<std::uint64_t, Group> words_;
  boost::unordered_flat_map<std::string, Group, TextHash, std::equal_to<>> texts_;
  std::size_t text_bytes_ = 0;
};

Grouper::Grouper(MemoryLimit limit) : limit_(limit) {}
Grouper::Grouper(Grouper&&) noexcept = default;
Grouper::~Grouper() = default;

Grouper::Assigned Grouper::assign(std::span<const Column> keys) {
  dictionaries_.resize(2 * keys.size() - 1);
  const std::size_t rows = keys[0].size();
  Buffer<Group> all(rows);
  Buffer<std::uint64_t> firsts;
  for (std::size_t first = 0, count = 0; first < rows; first += count) {
    Watched::check();
    // The first few rows show most values, where there are few.
    count = std::min(rows - first, size_ == 0 ? 4096 : rows_between_checks);
    if (size_ + count >= no_group) fail(ErrorCode::limit, "past the limit of 2^32 - 2^18 groups");
    Group* groups = all.data() + first;
    Buffer<Group> earlier(keys.size() > 1 ? count : 0);
    Buffer<Group> own(earlier.size());
    dictionaries_[0].encode(keys[0].slice(first, count), groups);
    for (std::size_t key = 1; key < keys.size(); ++key) {
      std::copy_n(groups, count, earlier.data());
      dictionaries_[2 * key].encode(keys[key].slice(first, count), own.data());
      // Szudzik's pairing, under which small numbers stay small.
      dictionaries_[2 * key - 1].encode({groups, count}, {}, [&](std::size_t i) {
        const std::uint64_t a = earlier[i], b = own[i], greater = std::max(a, b);
        return Key{greater * greater + a + (a >= b ? b : 0)};
      });
    }
    const std::size_t known = dictionaries_[keys.size() == 1 ? 0 : 2 * keys.size() - 3].size();
    for (std::size_t i = 0; size_ < known; ++i) {
      if (groups[i] != size_) continue;
      firsts.push_back(first + i);
      ++size_;
    }
    std::size_t bytes = 0;
    for (const Dictionary& dictionary : dictionaries_) bytes += dictionary.bytes();
    limit_.require(bytes, 1);
  }
  return {all.finish(), firsts.finish()};
}

struct SeenSet::Few {
  boost::unordered_flat_set<std::uint64_t> elements;
};

SeenSet::SeenSet(std::size_t bound) : bound_(bound), few_(std::make_unique<Few>()) {}
SeenSet::~SeenSet() = default;

template <class T>
Array<std::uint64_t> SeenSet::add(std::span<const T> elements) {
  // Clearing this many bits costs about as much as one insertion.
  constexpr std::size_t bits_per_insertion = 2048;
  if (few_ && (few_->elements.size() + elements.size()) * bits_per_insertion > bound_) {
    bits_ = Buffer<std::uint64_t>(words_for(bound_), 0);
    for (const std::uint64_t element : few_->elements) bits_[element / 64] |= bit(element);
    few_.reset();
  }
  Buffer<std::uint64_t> fresh(std::min(elements.size(), bound_) + 1);
  std::size_t count = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const std::uint64_t element = elements[i];
    if (element >= bound_) continue;
    fresh[count] = i;
    if (few_) {
      count += few_->elements.insert(element).second ? 1 : 0;
    } else {
      count += has_bit(bits_.data(), element) ? 0 : 1;
      bits_[element / 64] |= bit(element);
    }
  }
  fresh.resize(count);
  return fresh.finish();
}

template Array<std::uint64_t> SeenSet::add(std::span<const std::uint32_t>);
template Array<std::uint64_t> SeenSet::add(std::span<const std::uint64_t>);

}  // namespace hopyard
