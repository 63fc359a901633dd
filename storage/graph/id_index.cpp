#include "storage/graph/id_index.h"

#include <xxhash.h>

#include <array>
#include <atomic>
#include <bit>

#include "storage/model/arrays.h"
#include "storage/model/columns.h"
#include "storage/model/padding_ids.h"
#include "storage/model/parallel.h"
#include "storage/model/prefetch.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

constexpr std::size_t block = 256;
constexpr std::size_t consecutive_grain = 32768;

struct IntegerIds {
  explicit IntegerIds(const Column& ids) : values(ids.values<std::int64_t>().data()) {}
  std::uint64_t hash(std::size_t row) const { return mix(values[row]); }
  void ask(std::size_t row) const { prefetch(values, row); }
  void ask_again(std::size_t /*row*/) const {}
  std::int64_t operator[](std::size_t row) const { return values[row]; }

  const std::int64_t* values;
};

struct StringIds {
  explicit StringIds(const Column& ids) : ids(ids) {}
  std::uint64_t hash(std::size_t row) const {
    const std::string_view id = (*this)[row];
    return XXH3_64bits(id.data(), id.size());
  }
  void ask(std::size_t row) const { prefetch(ids.offsets().data(), row); }
  void ask_again(std::size_t row) const {
    if (row < ids.size()) prefetch(ids.bytes().data(), ids.offsets()[row]);
  }
  std::string_view operator[](std::size_t row) const {
    const auto end = std::min<std::uint64_t>(ids.offsets()[row + 1], ids.bytes().size());
    const auto begin = std::min<std::uint64_t>(ids.offsets()[row], end);
    return {reinterpret_cast<const char*>(ids.bytes().data()) + begin, end - begin};
  }

  const Column& ids;
};

// Hashes a block of ids, and asks for each one's first slot.
template <class Ids>
std::array<std::uint64_t, block> hash_block(const Ids& ids, std::size_t begin, std::size_t end,
                                            const IdSlots& table) {
  std::array<std::uint64_t, block> hashes{};
  for (std::size_t i = begin; i < end; ++i) {
    hashes[i - begin] = ids.hash(i);
    prefetch(table.slots, table.home(hashes[i - begin]));
  }
  return hashes;
}

template <class Ids>
Buffer<std::uint64_t> build_slots(const Column& column, std::size_t room) {
  const Ids ids(column);
  Buffer<std::uint64_t> slots(std::bit_ceil(room + room / 2 + 1), IdSlots::empty);
  const IdSlots table{slots.data(), slots.size() - 1};
  for (std::size_t begin = 0; begin < column.size(); begin += block) {
    const std::size_t end = std::min(column.size(), begin + block);
    const auto hashes = hash_block(ids, begin, end, table);
    for (std::size_t row = begin; row < end; ++row) {
      if (column.is_null(row)) continue;
      add_slot(slots, hashes[row - begin], row);
    }
  }
  return slots;
}

template <class Ids>
void find_hashed(const Column& known_ids, std::span<const std::uint64_t> slots,
                 const Column& wanted_ids, NodeIndex* rows) {
  const Ids known(known_ids);
  const Ids wanted(wanted_ids);
  const IdSlots table{slots.data(), slots.size() - 1, known_ids.size()};
  parallel_for(wanted_ids.size(), 16 * block, [&](std::size_t first, std::size_t last) {
    for (std::size_t begin = first; begin < last; begin += block) {
      const std::size_t end = std::min(last, begin + block);
      const auto hashes = hash_block(wanted, begin, end, table);
      for (std::size_t i = begin; i < end; ++i) {
        rows[i] = table.probe(hashes[i - begin], [](NodeIndex) { return true; });
        known.ask(rows[i]);
      }
      for (std::size_t i = begin; i < end; ++i) known.ask_again(rows[i]);
      for (std::size_t i = begin; i < end; ++i) {
        if (rows[i] == no_node || known[rows[i]] == wanted[i]) continue;
        rows[i] =
            table.probe(hashes[i - begin], [&](NodeIndex row) { return known[row] == wanted[i]; });
      }
    }
  });
}

bool is_consecutive(const Column& column) {
  if (column.size() == 0) return true;
  if (column.type().kind != Kind::int64 || !column.valid().empty()) return false;
  const Array<std::int64_t> ids = column.values<std::int64_t>();
  const auto breaks = [](std::int64_t a, std::int64_t b) { return a == INT64_MAX || b != a + 1; };
  return std::ranges::adjacent_find(ids, breaks) == ids.end();
}

// id(row) for the rows below `size`; the others are padding.
template <class Index, class Id>
Column list_ids(std::size_t size, std::span<const Index> rows, Id id) {
  Buffer<std::int64_t> ids(rows.size());
  std::atomic<bool> padded = false;
  parallel_for(rows.size(), consecutive_grain, [&](std::size_t begin, std::size_t end) {
    bool any = false;
    for (std::size_t i = begin; i < end; ++i) {
      any |= rows[i] >= size;
      ids[i] = rows[i] < size ? id(rows[i]) : padding_id;
    }
    if (any) padded = true;
  });
  Buffer<std::uint8_t> valid(padded ? rows.size() : 0);
  std::transform(rows.begin(), rows.begin() + valid.size(), valid.begin(),
                 [size](Index row) { return row < size; });
  return to_column({Kind::int64}, ids.finish(), valid.finish());
}

}  // namespace

std::uint64_t id_hash(const Column& ids, std::size_t row) {
  return ids.type().kind == Kind::string ? StringIds(ids).hash(row) : IntegerIds(ids).hash(row);
}

Buffer<std::uint64_t> hash_ids(const Column& ids, std::size_t room) {
  return (ids.type().kind == Kind::string ? build_slots<StringIds> : build_slots<IntegerIds>)(ids,
                                                                                              room);
}

IdIndex::IdIndex(Column ids, const std::shared_ptr<const IndexStore>& store)
    : ids_(std::move(ids)), count_(size() - std::ranges::count(ids_.base().valid(), 0)) {
  const auto build = [&ids = ids_.base()](const IndexOutput& out) {
    if (!is_consecutive(ids)) out.append(0, hash_ids(ids, ids.size()));
  };
  slots_ = load_index(store, "id-index", 1, build)[0].as<std::uint64_t>();
}

Array<NodeIndex> IdIndex::rows() const {
  if (count_ == size()) return count_up<NodeIndex>(count_);
  Buffer<NodeIndex> rows;
  rows.reserve(count_);
  for (NodeIndex row = 0, end = size(); row < end; ++row) {
    if (!ids_.is_null(row)) rows.push_back(row);
  }
  return rows.finish();
}

Array<NodeIndex> IdIndex::find(const Column& ids) const {
  Buffer<NodeIndex> rows(ids.size());
  find_ids(ids_.base(), slots_, ids, rows.data());
  if (ids_.changes() != nullptr) find_in_changes(ids, rows.data());
  for (std::size_t i = 0; i < ids.valid().size(); ++i) {
    if (ids.valid()[i] == 0) rows[i] = no_node;
  }
  return rows.finish();
}

void find_ids(const Column& known, std::span<const std::uint64_t> slots, const Column& ids,
              NodeIndex* rows) {
  if (known.size() == 0) {
    std::fill_n(rows, ids.size(), no_node);
  } else if (slots.empty()) {
    const std::uint64_t first = known.bytes().as<std::uint64_t>()[0];
    const std::uint64_t* wanted = ids.values<std::uint64_t>().data();
    parallel_for(
        ids.size(), consecutive_grain,
        [=, size = static_cast<NodeIndex>(known.size())](std::size_t begin, std::size_t end) {
          for (std::size_t i = begin; i < end; ++i) {
            const std::uint64_t row = wanted[i] - first;
            // In halves, which the oldest vector instructions can compare.
            const auto low = static_cast<NodeIndex>(row);
            const bool is_known = (static_cast<NodeIndex>(row >> 32) == 0) & (low < size);
            rows[i] = is_known ? low : no_node;
          }
        });
  } else if (known.type().kind == Kind::string) {
    find_hashed<StringIds>(known, slots, ids, rows);
  } else {
    find_hashed<IntegerIds>(known, slots, ids, rows);
  }
}

void IdIndex::find_in_changes(const Column& ids, NodeIndex* rows) const {
  const StoredColumn::Changes& changes = *ids_.changes();
  const HistoryView deleted = changes.patches.view();
  const IdSlots table{appended_.data(), appended_.size() - 1, size()};
  parallel_for(ids.size(), 16 * block, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (rows[i] != no_node && deleted.find(rows[i]) == nullptr) continue;
      const auto has_it = [&](NodeIndex row) {
        return deleted.find(row) == nullptr &&
               std::ranges::equal(row_bytes(changes.appended, row - ids_.base().size()),
                                  row_bytes(ids, i));
      };
      rows[i] = appended_.empty() ? no_node : table.probe(id_hash(ids, i), has_it);
    }
  });
}

Column IdIndex::ids_of(std::span<const NodeIndex> rows, MemoryLimit limit) const {
  if (ids_.type().kind == Kind::string) return take(ids_, rows, limit);
  const IntegerIdView view = integer_view({});
  if (slots_.empty() && view.table.rows == size()) {
    return list_ids(size(), rows, [first = view.first](NodeIndex row) { return first + row; });
  }
  if (slots_.empty()) return list_ids(size(), rows, [&](NodeIndex row) { return view.id(row); });
  return with_padding_ids(take(ids_, rows, limit));
}

IntegerIdView IdIndex::integer_view(const Placement& place) const {
  const Column& base = ids_.base();
  IntegerIdView view{.table = {place(slots_), slots_.size() - 1, base.size()},
                     .first = base.size() == 0 ? 0 : IntegerIds(base)[0],
                     .appended = {place(appended_), appended_.size() - 1, size()}};
  if (!slots_.empty()) view.base_ids = {base, place};
  if (const StoredColumn::Changes* changes = ids_.changes()) {
    view.appended_ids = {changes->appended, place};
    view.deleted = changes->patches.view(place);
  }
  return view;
}

Column ids_of_edges(const EdgeIds& ids, std::span<const EdgeIndex> edges) {
  return list_ids(ids.size, edges, [view = ids.view()](EdgeIndex edge) { return view.id(edge); });
}

}  // namespace hopyard
