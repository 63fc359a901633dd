#include "storage/snapshot/table_files.h"

#include <hopyard/error.h>

#include <deque>

#include "storage/model/arrays.h"
#include "storage/model/columns.h"
#include "storage/model/parallel.h"
#include "storage/model/watch.h"
#include "storage/snapshot/array_file.h"
#include "storage/snapshot/index_files.h"

namespace hopyard {
namespace {

// Each column being written holds up to three open files.
constexpr std::size_t columns_per_pass = 64;

std::string column_stem(const std::string& folder, std::size_t column) {
  return folder + "/column-" + std::to_string(column);
}

class ColumnWriter {
 public:
  ColumnWriter(const std::string& stem, DataType type)
      : values_(stem + ".values"), valid_(stem + ".valid") {
    if (type.kind == Kind::string) {
      offsets_.emplace(stem + ".offsets").append<std::int64_t>({&text_size_, 1});
    }
  }

  // A column fresh from the store, whose strings start at 0.
  void append(const Column& column) {
    values_.append<std::byte>(column.bytes());
    if (offsets_) {
      Buffer<std::int64_t> ends(column.size());
      for (std::size_t i = 0; i < ends.size(); ++i) ends[i] = text_size_ + column.offsets()[i + 1];
      offsets_->append<std::int64_t>(ends);
      text_size_ += column.offsets().back();
    }
    if (column.valid().empty()) {
      unwritten_valid_ += column.size();
    } else {
      catch_up_valid();
      valid_.append<std::uint8_t>(column.valid());
    }
  }

  void finish() {
    if (has_nulls_) catch_up_valid();
    values_.finish();
    valid_.finish();
    if (offsets_) offsets_->finish();
  }

 private:
  void catch_up_valid() {
    has_nulls_ = true;
    const Buffer<std::uint8_t> ones(std::min(unwritten_valid_, max_chunk_rows), 1);
    for (std::size_t count = 0; unwritten_valid_ != 0; unwritten_valid_ -= count) {
      count = std::min(unwritten_valid_, ones.size());
      valid_.append(std::span(ones.data(), count));
    }
  }

  ArrayWriter values_;
  ArrayWriter valid_;  // Stays empty unless there is a null.
  std::optional<ArrayWriter> offsets_;
  std::int64_t text_size_ = 0;
  std::size_t unwritten_valid_ = 0;
  bool has_nulls_ = false;
};

std::optional<std::vector<Column>> map_columns(const std::string& folder, const RowLayout& layout,
                                               std::size_t rows) {
  std::vector<Column> columns;
  for (const DataType type : layout.types) {
    if (rows == 0) {
      columns.push_back(null_column(type, 0));
      continue;
    }
    const std::string stem = column_stem(folder, columns.size());
    const bool strings = type.kind == Kind::string;
    const std::optional<Bytes> values = map_array(stem + ".values");
    const std::optional<Bytes> valid = map_array(stem + ".valid");
    const std::optional<Bytes> offsets = strings ? map_array(stem + ".offsets") : Bytes();
    if (!values || !valid || !offsets) return std::nullopt;
    try {
      columns.emplace_back(type, rows, *values, offsets->as<std::int64_t>(),
                           valid->as<std::uint8_t>());
    } catch (const Error&) {
      return std::nullopt;  // The sizes disagree.
    }
  }
  return columns;
}

Array<std::int64_t> ids_of(const RowGroup& group) {
  return tabulate<std::int64_t>(group.size(), [&](std::size_t row) { return group.key(row); });
}

}  // namespace

void write_table(const std::string& folder, Change& change, const StoredTable& table,
                 const RowLayout& layout) {
  make_folder(folder);
  for (std::size_t first = 0; first == 0 || first < layout.types.size();
       first += columns_per_pass) {
    std::deque<ColumnWriter> columns;
    for (std::size_t i = first; i < std::min(first + columns_per_pass, layout.types.size()); ++i) {
      columns.emplace_back(column_stem(folder, i), layout.types[i]);
    }
    std::deque<ArrayWriter> ends;
    if (layout.has_ends && first == 0) {
      ends.emplace_back(folder + "/src");
      ends.emplace_back(folder + "/dst");
    }
    std::optional<ArrayWriter> ids;
    if (table.has_gaps() && first == 0) ids.emplace(folder + "/ids");
    std::uint64_t written = 0;
    const auto tell = [&] {
      Watched::check();
      Watched::tell("storing", written,
                    static_cast<double>(written) / static_cast<double>(table.rows));
    };
    tell();
    change.scan(table, layout, [&](const RowGroup& group) {
      written += group.size();
      tell();
      if (ids) ids->append<std::int64_t>(ids_of(group));
      parallel_for(ends.size() + columns.size(), 1, [&](std::size_t i, std::size_t) {
        if (i < columns.size()) {
          columns[i].append(group.columns[first + i]);
        } else {
          ends[i - columns.size()].append<NodeIndex>(i == columns.size() ? group.src : group.dst);
        }
      });
    });
    for (ColumnWriter& column : columns) column.finish();
    for (ArrayWriter& end : ends) end.finish();
    if (ids) ids->finish();
  }
  sync_folder(folder);
}

std::optional<TableArrays> map_table(const std::string& folder, const StoredTable& table,
                                     const RowLayout& layout, MemoryLimit limit) {
  std::optional<std::vector<Column>> columns = map_columns(folder, layout, table.rows);
  if (!columns) return std::nullopt;
  TableArrays arrays{{.columns = *std::move(columns)}};
  if (table.rows == 0) return arrays;
  const auto map = [&]<class T>(const char* name, Array<T>& values) {
    values = map_array(folder + name).value_or(Bytes()).as<T>();
    return values.size() == table.rows;
  };
  if ((layout.has_ends && !(map("/src", arrays.rows.src) && map("/dst", arrays.rows.dst))) ||
      (table.has_gaps() && !map("/ids", arrays.rows.ids))) {
    return std::nullopt;
  }
  arrays.indexes = std::make_shared<IndexFiles>(folder, limit);
  return arrays;
}

TableArrays read_table(Change& change, const StoredTable& table, const RowLayout& layout) {
  std::vector<ColumnBuilder> columns(layout.types.begin(), layout.types.end());
  Buffer<NodeIndex> src, dst;
  Buffer<std::int64_t> ids;
  change.scan(table, layout, [&](const RowGroup& group) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].append(group.columns[i]);
    src.append(group.src);
    dst.append(group.dst);
    if (table.has_gaps()) ids.append(ids_of(group));
  });
  TableArrays arrays{{.src = src.finish(), .dst = dst.finish(), .ids = ids.finish()}};
  for (ColumnBuilder& column : columns) arrays.rows.columns.push_back(column.finish());
  return arrays;
}

std::shared_ptr<const NodeTable> make_table(const TableArrays& arrays, const StoredTable& /*table*/,
                                            const NodeType& /*type*/) {
  const std::vector<Column>& columns = arrays.rows.columns;
  return std::make_shared<NodeTable>(IdIndex(columns.front(), arrays.indexes),
                                     std::vector<StoredColumn>(columns.begin() + 1, columns.end()));
}

std::shared_ptr<const EdgeTable> make_table(const TableArrays& arrays, const StoredTable& table,
                                            const EdgeType& type) {
  const RowGroup& rows = arrays.rows;
  return std::make_shared<EdgeTable>(
      EdgeData{.ids = {table.rows, static_cast<std::int64_t>(table.next), rows.ids},
               .src = rows.src,
               .dst = rows.dst,
               .columns = {rows.columns.begin(), rows.columns.end()},
               .time_column = type.find(Role::time),
               .undirected = type.undirected,
               .src_nodes = table.src_nodes,
               .dst_nodes = table.dst_nodes},
      arrays.indexes);
}

}  // namespace hopyard
