#include <fmt/format.h>
#include <rocksdb/sst_file_reader.h>
#include <rocksdb/sst_file_writer.h>

#include <bit>
#include <cstring>
#include <map>
#include <random>

#include "storage/model/columns.h"
#include "storage/store/file.h"
#include "storage/store/records.h"
#include "storage/store/store_state.h"

namespace hopyard {
namespace {

constexpr std::uint64_t staged_file_bytes = std::uint64_t{256} << 20;
// The chunks of a row group: the two ends, if it has them, its columns, and its ids if it lists
// them.
constexpr std::uint32_t src_slot = 0;
constexpr std::uint32_t dst_slot = 1;
constexpr std::uint32_t first_column_slot = 2;
constexpr std::uint32_t ids_slot = UINT32_MAX;

// How many rows from `first` on fit the chunk limits in every column; at least one.
std::size_t fitting_rows(const RowGroup& group, std::size_t first) {
  std::size_t count = std::min(max_chunk_rows, group.size() - first);
  for (const Column& column : group.columns) {
    if (const std::size_t width = column.type().width(); width != 0) {
      count = std::min(count, max_chunk_bytes / width);
    } else {
      const std::int64_t* starts = column.offsets().data() + first;
      const auto end = starts[0] + static_cast<std::int64_t>(max_chunk_bytes);
      count = std::upper_bound(starts + 1, starts + 1 + count, end) - (starts + 1);
    }
  }
  return std::max<std::size_t>(count, 1);
}

RowGroup read_group(rocksdb::Iterator& chunks, std::uint32_t table, std::uint64_t first,
                    const RowLayout& layout, bool may_list_ids) {
  const auto record = [&](std::uint32_t slot) {
    const std::string key = chunk_key(table, first, slot);
    chunks.Seek(key);
    check(chunks.status());
    if (!chunks.Valid() || chunks.key() != key) {
      fail(ErrorCode::corrupt, "the store has lost rows from {} of table {}", first, table);
    }
    return as_bytes(chunks.value());
  };
  RowGroup group{.first = first};
  if (layout.has_ends) {
    group.src = decode_ends(record(src_slot));
    group.dst = decode_ends(record(dst_slot));
  }
  for (const DataType type : layout.types) {
    group.columns.push_back(decode_chunk(record(first_column_slot + group.columns.size()), type));
  }
  if (const std::string key = chunk_key(table, first, ids_slot); may_list_ids) {
    chunks.Next();
    check(chunks.status());
    if (chunks.Valid() && chunks.key() == key) {
      group.ids = decode_chunk(as_bytes(chunks.value()), {Kind::int64}).values<std::int64_t>();
    }
  }
  const auto differs = [&](const Column& column) { return column.size() != group.size(); };
  if (group.size() == 0 || std::ranges::any_of(group.columns, differs) ||
      (!group.ids.empty() && group.ids.size() != group.size()) ||
      (layout.has_ends && (group.src.size() != group.size() || group.dst.size() != group.size()))) {
    fail(ErrorCode::corrupt, "the chunks at row {} of table {} differ in length", first, table);
  }
  return group;
}

// Where the table's next group from `least` on starts, if it has one.
std::optional<std::uint64_t> next_group(rocksdb::Iterator& chunks, std::uint32_t table,
                                        std::uint64_t least) {
  const std::string key = chunk_key(table, least, 0);
  constexpr std::size_t prefix = 1 + sizeof table;
  chunks.Seek(key);
  check(chunks.status());
  if (!chunks.Valid() || !chunks.key().starts_with({key.data(), prefix})) return std::nullopt;
  std::memcpy(&least, chunks.key().data() + prefix, sizeof least);
  return std::byteswap(least);
}

}  // namespace

struct Change::State {
  Store::State& store;
  std::vector<std::string> files;  // Empty for one whose table has been dropped again.
  std::unique_ptr<rocksdb::SstFileWriter> writer;
  std::pair<std::uint32_t, std::uint64_t> last_group;
  // The file that holds each staged group, by table and first row.
  std::map<std::pair<std::uint32_t, std::uint64_t>, std::size_t> groups;

  void finish_file() {
    if (writer) check(std::exchange(writer, nullptr)->Finish());
  }

  void start_file() {
    finish_file();
    make_folder(store.staging);
    // A name that is left over may be a link to a file of the store, so none comes twice.
    std::random_device random;
    files.push_back(fmt::format("{}/{:08x}{:08x}.sst", store.staging, random(), random()));
    writer = std::make_unique<rocksdb::SstFileWriter>(rocksdb::EnvOptions(store.options),
                                                      store.options, nullptr,
                                                      /*invalidate_page_cache=*/false);
    check(writer->Open(files.back()));
  }

  void put(const std::string& key, const Bytes& record) const {
    check(writer->Put(key, as_slice(record)));
  }
};

Change::Change(Store& store) : state_(std::make_unique<State>(State{*store.state_})) {}

Change::~Change() {
  state_->writer.reset();
  if (!state_->files.empty()) discard(state_->store.staging);
}

void Change::put(std::uint32_t table, const RowGroup& group) {
  State& state = *state_;
  for (std::size_t at = 0, count = 0; at < group.size(); at += count) {
    count = fitting_rows(group, at);
    const std::uint64_t first = group.key(at);
    // A file of one table's rising keys overlaps no other, and so is never compacted.
    if (!state.writer || state.last_group.first != table || state.last_group.second >= first ||
        state.writer->FileSize() > staged_file_bytes) {
      state.start_file();
    }
    state.last_group = {table, first};
    state.groups[state.last_group] = state.files.size() - 1;
    if (!group.src.empty()) {
      state.put(chunk_key(table, first, src_slot), encode_chunk(group.src.slice(at, count)));
      state.put(chunk_key(table, first, dst_slot), encode_chunk(group.dst.slice(at, count)));
    }
    std::uint32_t slot = first_column_slot;
    for (const Column& column : group.columns) {
      state.put(chunk_key(table, first, slot++), encode_chunk(column.slice(at, count)));
    }
    if (group.key(at + count - 1) != first + count - 1) {
      state.put(chunk_key(table, first, ids_slot),
                encode_chunk(Column(group.ids.slice(at, count))));
    }
  }
}

void Change::drop(std::uint32_t table) {
  State& state = *state_;
  state.start_file();
  check(state.writer->DeleteRange(chunk_key(table, 0, 0), chunk_key(table, UINT64_MAX, 0)));
  state.finish_file();
  std::erase_if(state.groups, [&](const auto& group) {
    if (group.first.first == table) state.files[group.second].clear();
    return group.first.first == table;
  });
}

void Change::finish_files() { state_->finish_file(); }

void Change::scan(const StoredTable& table, const RowLayout& layout,
                  FunctionRef<void(const RowGroup&)> visit) {
  State& state = *state_;
  state.finish_file();
  const rocksdb::ReadOptions options;
  const std::unique_ptr<rocksdb::Iterator> stored(state.store.db->NewIterator(options));
  std::size_t open_file = SIZE_MAX;
  std::unique_ptr<rocksdb::SstFileReader> reader;
  std::unique_ptr<rocksdb::Iterator> staged;
  for (std::uint64_t first = table.first, rows = 0; rows < table.rows;) {
    if (table.has_gaps()) {
      const auto next = state.groups.lower_bound({table.id, first});
      const bool is_staged = next != state.groups.end() && next->first.first == table.id;
      // Edges are staged only after those that are stored.
      first = next_group(*stored, table.id, first).value_or(is_staged ? next->first.second : first);
    }
    const auto found = state.groups.find({table.id, first});
    if (found != state.groups.end() && found->second != open_file) {
      open_file = found->second;
      staged.reset();
      reader = std::make_unique<rocksdb::SstFileReader>(state.store.options);
      check(reader->Open(state.files[open_file]));
      staged.reset(reader->NewIterator(options));
    }
    const RowGroup group = read_group(found == state.groups.end() ? *stored : *staged, table.id,
                                      first, layout, table.has_gaps());
    visit(group);
    first = group.key(group.size() - 1) + 1;
    rows += group.size();
  }
}

void Change::commit(const Catalog& catalog) {
  State& state = *state_;
  state.start_file();
  state.put(catalog_key, encode_catalog(catalog));
  state.finish_file();
  std::vector<std::string> files = state.files;
  std::erase(files, "");
  state.store.ingest(files);
}

}  // namespace hopyard
