// Each value becomes a word that sorts as it does, so that most comparisons read no column.
#include "query/language/executor/ordering.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <bit>
#include <cmath>
#include <cstring>

#include "sampler/rules/random.h"
#include "storage/model/arrays.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr std::uint64_t null_word = UINT64_MAX;
constexpr std::uint64_t nan_word = UINT64_MAX - 1;
constexpr std::uint64_t sign = std::uint64_t{1} << 63;
constexpr std::size_t sorted_at_once = std::size_t{1} << 16;

struct Item {
  std::uint64_t word;  // Of the first key.
  std::uint64_t row;
};

class SortKey {
 public:
  SortKey(const Column& column, bool descending)
      : column_(column), flip_(descending ? UINT64_MAX : 0) {
    const Kind kind = column.type().kind;
    if (kind == Kind::float32) {
      fill_with<float>();
    } else if (kind == Kind::float64) {
      fill_with<double>();
    } else if (kind == Kind::boolean) {
      fill_with<std::uint8_t>();
    } else if (kind != Kind::string) {
      fill_with<std::int64_t>();
    } else {
      fill_with_text();
    }
  }

  const std::uint64_t* words() const { return words_.address(); }

  // For two rows with the same word.
  std::strong_ordering settle(std::uint64_t word, std::uint64_t a, std::uint64_t b) const {
    if (word == null_word) {
      if (const auto nulls = column_.is_null(a) <=> column_.is_null(b); std::is_neq(nulls))
        return nulls;
    }
    if (!is_cut_) return std::strong_ordering::equal;
    if (flip_ != 0) std::swap(a, b);
    return column_.string(a) <=> column_.string(b);
  }

 private:
  template <class T>
  void fill_with() {
    fill([values = column_.values<T>().data(), flip = flip_](std::size_t row) {
      if constexpr (std::floating_point<T>) {
        const auto bits = std::bit_cast<std::uint64_t>(values[row] + 0.0);
        return std::isnan(values[row]) ? nan_word : (bits >= sign ? ~bits : bits | sign) ^ flip;
      } else {
        return static_cast<std::uint64_t>(values[row]) ^ sign ^ flip;
      }
    });
  }

  // Seven bytes from where the strings first differ, and then their length, as far as it is told.
  void fill_with_text() {
    std::optional<std::string_view> shared;
    std::size_t longest = 0;
    for (std::size_t row = 0; row < column_.size(); ++row) {
      if (column_.is_null(row)) continue;
      const std::string_view text = column_.string(row);
      shared = {text.begin(), std::ranges::mismatch(text, shared.value_or(text)).in1};
      longest = std::max(longest, text.size());
    }
    const std::size_t skipped = shared.value_or("").size();
    is_cut_ = longest > skipped + 7;
    fill([this, skipped](std::size_t row) {
      std::uint64_t word = 0;
      const std::size_t length =
          column_.string(row).copy(reinterpret_cast<char*>(&word), 7, skipped);
      return (std::byteswap(word) | length) ^ flip_;
    });
  }

  void fill(auto word) {
    const std::uint8_t* valid = column_.valid().empty() ? nullptr : column_.valid().data();
    words_ = tabulate<std::uint64_t>(column_.size(), [=](std::size_t row) -> std::uint64_t {
      return valid == nullptr || valid[row] != 0 ? word(row) : null_word;
    });
  }

  const Column& column_;
  std::uint64_t flip_;
  bool is_cut_ = false;  // Whether strings with one word may differ.
  Array<std::uint64_t> words_;
};

struct Before {
  bool operator()(Item a, Item b) const { return a.word != b.word ? a.word < b.word : tied(a, b); }

  bool tied(Item a, Item b) const {
    for (const SortKey& key : keys) {
      const std::uint64_t own = &key == keys.data() ? a.word : key.words()[a.row];
      if (&key != keys.data() && own != key.words()[b.row]) return own < key.words()[b.row];
      if (const auto order = key.settle(own, a.row, b.row); std::is_neq(order))
        return std::is_lt(order);
    }
    return a.row < b.row;
  }

  std::span<const SortKey> keys;
};

Buffer<Item> best_items(const std::uint64_t* words, std::size_t rows, std::size_t count,
                        Before before) {
  Buffer<Item> heap(count);
  for (std::size_t row = 0; row < count; ++row) heap[row] = {words[row], row};
  std::make_heap(heap.begin(), heap.end(), before);
  for (std::size_t row = count; row < rows; ++row) {
    if (!before({words[row], row}, heap[0])) continue;
    std::pop_heap(heap.begin(), heap.end(), before);
    heap[count - 1] = {words[row], row};
    std::push_heap(heap.begin(), heap.end(), before);
  }
  std::sort_heap(heap.begin(), heap.end(), before);
  return heap;
}

Buffer<Item> all_items(const std::uint64_t* words, std::size_t rows, Before before) {
  Buffer<Item> items(rows);
  parallel_for(rows, sorted_at_once, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) items[row] = {words[row], row};
    boost::sort::pdqsort_branchless(items.data() + begin, items.data() + end, before);
  });
  Buffer<Item> merged(rows > sorted_at_once ? rows : 0);
  for (std::size_t run = sorted_at_once; run < rows; run *= 2) {
    parallel_for(rows, 2 * run, [&, from = items.data()](std::size_t begin, std::size_t end) {
      const Item* middle = from + std::min(end, begin + run);
      std::merge<const Item*, const Item*>(from + begin, middle, middle, from + end,
                                           merged.data() + begin, before);
    });
    std::swap(items, merged);
  }
  return items;
}

}  // namespace

Array<std::uint64_t> sort_rows(const plan::Order& order, std::span<const Column> keys,
                               MemoryLimit limit) {
  const std::size_t rows = keys[0].size();
  const std::size_t count = std::min(rows, order.limit);
  if (count == 0) return {};
  const bool keeps_few = count <= std::min(rows / 16, sorted_at_once);
  limit.require(rows, keys.size() * sizeof(std::uint64_t) + (keeps_few ? 0 : 2 * sizeof(Item)));
  std::vector<SortKey> sorted_by;
  sorted_by.reserve(keys.size());
  for (const auto [key, column] : std::views::zip(order.keys, keys)) {
    sorted_by.emplace_back(column, key.descending);
  }
  const std::uint64_t* words = sorted_by[0].words();
  const Buffer<Item> items =
      keeps_few ? best_items(words, rows, count, {sorted_by}) : all_items(words, rows, {sorted_by});
  return tabulate<std::uint64_t>(count,
                                 [from = items.data()](std::size_t i) { return from[i].row; });
}

// Fisher and Yates's shuffle, from the inside out. No draw depends on another, so each place is
// asked for well ahead.
Array<std::uint64_t> shuffled(std::span<const std::uint64_t> values, std::uint64_t key) {
  Buffer<std::uint64_t> out(values.size());
  std::array<std::uint64_t, 2 * far_ahead> places;
  for (std::size_t first = 0; first < values.size(); first += sorted_at_once) {
    Watched::check();
    for_each_ahead<far_ahead>(
        first, std::min(values.size(), first + sorted_at_once),
        [&](std::size_t i) {
          prefetch(out.data(), places[i % places.size()] = RandomStream(key, i).below(i + 1));
        },
        [&](std::size_t i) {
          out[i] = values[i];
          std::swap(out[i], out[places[i % places.size()]]);
        });
  }
  return out.finish();
}

}  // namespace hopyard
