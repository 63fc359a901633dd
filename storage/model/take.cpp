// Gathers rows. Reads are prefetched well ahead, and a result too large for the cache is written
// with streaming stores, which spare memory the read that an ordinary store causes.
#include "storage/model/take.h"

#include <array>
#include <atomic>
#include <cstring>
#include <numeric>

#include "storage/model/arrays.h"
#include "storage/model/column_view.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"
#include "storage/model/prefetch.h"
#include "storage/model/stream_copy.h"

namespace hopyard {
namespace {

constexpr std::size_t narrow_grain = 8192;
constexpr std::size_t wide_grain_bytes = std::size_t{256} << 10;
constexpr std::size_t streamed_from_bytes = std::size_t{16} << 20;

template <class Index>
Array<std::uint8_t> take_valid(const Column& column, std::span<const Index> rows) {
  const std::size_t size = column.size();
  const std::uint8_t* valid = column.valid().empty() ? nullptr : column.valid().data();
  const auto inside = [&](Index row) { return row < size; };
  if (valid == nullptr && all_below(rows, size)) return {};
  Buffer<std::uint8_t> out(rows.size());
  parallel_for(rows.size(), 8 * narrow_grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      out[i] = inside(rows[i]) && (valid == nullptr || valid[rows[i]] != 0);
    }
  });
  return out.finish();
}

// Returns whether every row is one of the column's.
template <class Word, class Index>
bool take_words(const Column& column, std::span<const Index> rows, std::byte* bytes) {
  const auto* values = reinterpret_cast<const Word*>(column.bytes().data());
  auto* out = reinterpret_cast<Word*>(bytes);
  Word null{};
  write_null(column.type(), reinterpret_cast<std::byte*>(&null));
  std::atomic<bool> are_inside = true;
  parallel_for(rows.size(), narrow_grain,
               [=, &are_inside, size = column.size()](auto begin, auto end) {
                 bool has_outside = false;
                 for_each_ahead<far_ahead>(
                     begin, end, [&](std::size_t i) { prefetch(values, rows[i]); },
                     [&](std::size_t i) {
                       has_outside |= rows[i] >= size;
                       out[i] = rows[i] < size ? values[rows[i]] : null;
                     });
                 if (has_outside) are_inside = false;
               });
  return are_inside;
}

// source(i) is where the value of result i lies, or null.
template <class Source>
void copy_found(DataType type, std::size_t rows, std::byte* out, Source source) {
  const std::size_t width = type.width();
  const bool streamed = rows * width >= streamed_from_bytes;
  // A multiple of 64 rows, so that every block starts on a cache line.
  const std::size_t grain = (wide_grain_bytes / width / cache_line + 1) * cache_line;
  std::vector<std::byte> null(width);
  write_null(type, null.data());
  parallel_for(rows, grain, [&](std::size_t begin, std::size_t end) {
    std::array<const std::byte*, 1024> sources;
    for (std::size_t first = begin; first < end; first += sources.size()) {
      const std::size_t count = std::min(sources.size(), end - first);
      for (std::size_t i = 0; i < count; ++i) {
        const std::byte* found = source(first + i);
        sources[i] = found != nullptr ? found : null.data();
      }
      copy_rows(std::span(sources).first(count), width, out + first * width, streamed);
    }
  });
}

template <class Index>
Column take_strings(const Column& column, std::span<const Index> rows, MemoryLimit limit) {
  const std::int64_t* offsets = column.offsets().data();
  const auto stored = static_cast<std::int64_t>(column.bytes().size());
  Buffer<std::int64_t> starts(rows.size());
  Buffer<std::int64_t> ends(rows.size() + 1);
  ends[0] = 0;
  parallel_for(rows.size(), narrow_grain, [&](std::size_t begin, std::size_t end) {
    for_each_ahead<far_ahead>(
        begin, end, [&](std::size_t i) { prefetch(offsets, rows[i]); },
        [&](std::size_t i) {
          const bool inside = rows[i] < column.size();
          const std::int64_t start = inside ? offsets[rows[i]] : 0;
          const std::int64_t stop = inside ? offsets[rows[i] + 1] : 0;
          if (start < 0 || stop < start || stop > stored) {
            fail(ErrorCode::corrupt, "the offsets of a STRING column are damaged");
          }
          starts[i] = start;
          ends[i + 1] = stop - start;
        });
  });
  for (std::size_t i = 0; i < rows.size(); ++i) ends[i + 1] += ends[i];
  const auto total = static_cast<std::size_t>(ends[rows.size()]);
  limit.require(total, 1);
  Buffer<std::byte> bytes(total);
  const std::byte* text = column.bytes().data();
  parallel_for(rows.size(), narrow_grain, [&](std::size_t begin, std::size_t end) {
    for_each_ahead<16>(
        begin, end, [&](std::size_t i) { prefetch(text, starts[i]); },
        [&](std::size_t i) {
          std::copy_n(text + starts[i], ends[i + 1] - ends[i], bytes.data() + ends[i]);
        });
  });
  return Column(column.type(), rows.size(), bytes.finish(), ends.finish(),
                take_valid(column, rows));
}

template <class Index>
Column take_rows(const Column& column, std::span<const Index> rows, MemoryLimit limit) {
  const DataType type = column.type();
  if (type.kind == Kind::string) return take_strings(column, rows, limit);
  const std::size_t width = type.width();
  limit.require(rows.size(), width);
  Buffer<std::byte> bytes(rows.size() * width);
  bool are_inside = false;
  if (type.is_vector()) {
    copy_found(type, rows.size(), bytes.data(),
               [=, values = column.bytes().data(), size = column.size()](std::size_t i) {
                 return rows[i] < size ? values + rows[i] * width : nullptr;
               });
  } else if (type.kind == Kind::boolean) {
    are_inside = take_words<std::uint8_t>(column, rows, bytes.data());
  } else if (type.kind == Kind::float32) {
    are_inside = take_words<float>(column, rows, bytes.data());
  } else if (type.kind == Kind::float64) {
    are_inside = take_words<double>(column, rows, bytes.data());
  } else {
    are_inside = take_words<std::int64_t>(column, rows, bytes.data());
  }
  if (are_inside && column.valid().empty()) return Column(type, rows.size(), bytes.finish());
  return Column(type, rows.size(), bytes.finish(), {}, take_valid(column, rows));
}

template <class Index>
Column take_changed_strings(const StoredColumn& column, std::span<const Index> rows,
                            MemoryLimit limit) {
  Buffer<Index> in_base(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool is_unchanged =
        rows[i] < column.size() && &column.locate(rows[i]).first == &column.base();
    in_base[i] = is_unchanged ? rows[i] : ~Index{0};
  }
  const Column unchanged = take_strings(column.base(), std::span<const Index>(in_base), limit);
  ColumnBuilder all(column.type());
  for (std::size_t i = 0, bytes = unchanged.bytes().size(); i < rows.size(); ++i) {
    if (in_base[i] == rows[i] || rows[i] >= column.size()) {
      all.append(unchanged, i);
    } else {
      const auto [part, row] = column.locate(rows[i]);
      limit.require(bytes += part.string(row).size(), 1);
      all.append(part, row);
    }
  }
  return all.finish();
}

template <class Index>
Column take_rows(const StoredColumn& column, std::span<const Index> rows, MemoryLimit limit) {
  if (column.changes() == nullptr) return take_rows(column.base(), rows, limit);
  const DataType type = column.type();
  if (type.kind == Kind::string) return take_changed_strings(column, rows, limit);
  const std::size_t width = type.width();
  limit.require(rows.size(), width);
  Buffer<std::byte> bytes(rows.size() * width);
  Buffer<std::uint8_t> valid(rows.size());
  copy_found(type, rows.size(), bytes.data(),
             [=, view = ColumnView(column), valid = valid.data()](std::size_t i) {
               const std::byte* found = view.find(rows[i], width);
               valid[i] = found != nullptr ? 1 : 0;
               return found;
             });
  if (std::ranges::find(valid, 0) == valid.end()) valid = {};
  return Column(type, rows.size(), bytes.finish(), {}, valid.finish());
}

}  // namespace

Column take(const StoredColumn& column, std::span<const NodeIndex> rows, MemoryLimit limit) {
  return take_rows(column, rows, limit);
}

Column take(const StoredColumn& column, std::span<const EdgeIndex> rows, MemoryLimit limit) {
  return take_rows(column, rows, limit);
}

Column take_range(const StoredColumn& column, std::uint64_t first, std::size_t count,
                  MemoryLimit limit) {
  const Column& base = column.base();
  const bool is_patched = column.changes() != nullptr && column.changes()->patched.size() != 0;
  if (!is_patched && first <= base.size() && count <= base.size() - first) {
    Column rows = base.slice(first, count);
    // Offsets come from a file. Damaged ones fall through to take, which reports them.
    if (std::ranges::is_sorted(rows.offsets())) return rows;
  }
  limit.require(count, sizeof(EdgeIndex));
  Buffer<EdgeIndex> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return take(column, std::span<const EdgeIndex>(rows), limit);
}

Column take(const Column& column, std::span<const NodeIndex> rows, MemoryLimit limit) {
  return take_rows(column, rows, limit);
}

Column take(const Column& column, std::span<const EdgeIndex> rows, MemoryLimit limit) {
  return take_rows(column, rows, limit);
}

}  // namespace hopyard
