#include "query/language/executor/grouper.h"

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include <bit>
#include <cmath>
#include <cstring>

#include "storage/model/bits.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"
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

std::uint64_t bits_of(double number) {
  return std::isnan(number) ? UINT64_MAX : std::bit_cast<std::uint64_t>(number + 0.0);
}

}  // namespace

class Grouper::Dictionary {
 public:
  void encode(const Column& column, Group* codes) {
    const DataType type = column.type();
    if (type.kind == Kind::string || type.is_vector()) return encode_bytes(column, codes);
    const auto encode_as = [&]<class T>(T, auto word) {
      for_values(column, codes, [&, values = column.values<T>().data()](std::size_t i) {
        return of_word(word(values[i]));
      });
    };
    if (type.kind == Kind::float32) return encode_as(0.0F, bits_of);
    if (type.kind == Kind::float64) return encode_as(0.0, bits_of);
    if (type.kind == Kind::boolean) return encode_as(std::uint8_t{}, std::identity());
    encode_as(std::int64_t{}, std::identity());
  }

  Group of_word(std::uint64_t word) {
    if (word < small_.size() && small_[word] != no_group) return small_[word];
    const Group code = fresh_or(words_.try_emplace(word, size_).first->second);
    if (word < most_small) {
      if (word >= small_.size()) small_.resize(std::bit_ceil(word + 1), no_group);
      small_[word] = code;
    }
    return code;
  }

  std::size_t bytes() const { return 32 * words_.size() + 64 * texts_.size() + text_bytes_; }

 private:
  static constexpr std::size_t most_small = 1 << 14;

  Group fresh_or(Group code) {
    size_ += code == size_ ? 1 : 0;
    return code;
  }

  void for_values(const Column& column, Group* codes, auto code_of) {
    const std::uint8_t* valid = column.valid().empty() ? nullptr : column.valid().data();
    for (std::size_t i = 0, size = column.size(); i < size; ++i) {
      if (valid == nullptr || valid[i] != 0) {
        codes[i] = code_of(i);
      } else {
        codes[i] = null_ != no_group ? null_ : null_ = size_++;
      }
    }
  }

  void encode_bytes(const Column& column, Group* codes) {
    const auto* bytes = reinterpret_cast<const char*>(column.bytes().data());
    const char* end = bytes + column.bytes().size();
    const std::int64_t* offsets = column.offsets().data();
    const std::size_t width = column.type().width();
    for_values(column, codes, [&](std::size_t i) {
      const std::string_view text =
          width != 0 ? std::string_view(bytes + i * width, width)
                     : std::string_view(bytes + offsets[i], bytes + offsets[i + 1]);
      std::uint64_t word = 0;
      if (text.size() < sizeof word) {
        // Its bytes and its length make a word, which is far quicker to look up.
        if (end - text.data() >= 8) {
          std::memcpy(&word, text.data(), sizeof word);
        } else {
          text.copy(reinterpret_cast<char*>(&word), text.size());
        }
        return of_word((word & low_bits(8 * text.size())) | text.size() << 56);
      }
      if (const auto found = texts_.find(text); found != texts_.end()) return found->second;
      text_bytes_ += text.size();
      return texts_.emplace(text, size_++).first->second;
    });
  }

  Group size_ = 0;
  Group null_ = no_group;
  std::vector<Group> small_;  // Answers for the least words ahead of the map.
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
  Buffer<Group> codes(keys.size() > 1 ? std::min(rows, rows_between_checks) : 0);
  Buffer<std::uint64_t> firsts;
  for (std::size_t first = 0; first < rows; first += rows_between_checks) {
    Watched::check();
    const std::size_t count = std::min(rows - first, rows_between_checks);
    if (size_ + count >= no_group) fail(ErrorCode::limit, "past the limit of 2^32 - 2^18 groups");
    Group* groups = all.data() + first;
    dictionaries_[0].encode(keys[0].slice(first, count), groups);
    for (std::size_t key = 1; key < keys.size(); ++key) {
      dictionaries_[2 * key].encode(keys[key].slice(first, count), codes.data());
      Dictionary& pairs = dictionaries_[2 * key - 1];
      for (std::size_t i = 0; i < count; ++i) {
        // Szudzik's pairing, under which small numbers stay small.
        const std::uint64_t a = groups[i], b = codes[i], greater = std::max(a, b);
        groups[i] = pairs.of_word(greater * greater + a + (a >= b ? b : 0));
      }
    }
    for (std::size_t i = 0, next = size_; i < count; ++i) {
      if (groups[i] != next) continue;
      firsts.push_back(first + i);
      size_ = ++next;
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
