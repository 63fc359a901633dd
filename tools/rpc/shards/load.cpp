// Files are split by owner wherever they are read, and each shard imports its share as one stream.
#include <hopyard/arrow.h>

#include "tools/rpc/shards/partition.h"

namespace hopyard::detail {
namespace {

using rpc::fail;
using rpc::Rows;

// For all shards together. Messages are few, and yet a reader holds little.
constexpr std::size_t bytes_at_once = std::size_t{64} << 20;

// Each edge goes to the owners of its ends.
std::vector<Rows> split_edges(const Table& edges, std::size_t shards) {
  const Array<std::int64_t> src = rpc::owners_of(edges[0].column, shards);
  const Array<std::int64_t> dst = rpc::owners_of(edges[1].column, shards);
  std::vector<Rows> rows(shards);
  for (std::int64_t i = 0; i < std::ssize(src); ++i) {
    if (src[i] < 0 || dst[i] < 0) {
      fail(ErrorCode::data, "the {} of an edge is null or -1", src[i] < 0 ? "src" : "dst");
    }
    rows[src[i]].push_back(i);
    if (dst[i] != src[i]) rows[dst[i]].push_back(i);
  }
  return rows;
}

Column shifted(const Array<std::int64_t>& numbers, std::int64_t by) {
  const rpc::Filling<std::int64_t> moved(numbers.size());
  std::ranges::transform(numbers, moved.values.begin(), [=](auto own) { return own + by; });
  return moved.array;
}

// Calls use(ids) with those that the shard owns, from the node `first` on.
void for_owned(const Snapshot& graph, Shard shard, std::string_view type, std::size_t first,
               const std::function<void(const Column&)>& use) {
  constexpr std::size_t at_once = std::size_t{1} << 20;
  for (const auto index :
       std::views::iota(first, graph.index_size(type)) | std::views::chunk(at_once)) {
    const Column ids = graph.get_nodes_at(type, std::ranges::to<Rows>(index)).ids();
    use(take_rows(ids, rpc::split_ids(ids, shard.count)[shard.number]));
  }
}

}  // namespace

RowSplitter::RowSplitter(const Schema& schema, Import import, std::size_t shards)
    : is_of_edges_(import.of == Import::Of::edges),
      rows_(schema, std::move(import)),
      shards_(shards) {}

std::vector<std::string> RowSplitter::next() {
  std::vector<std::vector<Table>> shares(shards_);
  for (std::size_t bytes = 0; bytes < bytes_at_once;) {
    const auto first = static_cast<std::int64_t>(rows_.report().rows_loaded);
    const std::optional<Table> batch = rows_.next();
    if (!batch) break;
    if (is_of_edges_ && batch->back().name == "edge_id") {
      fail(ErrorCode::data,
           "shards number their edges themselves; map edge_id to null in the option columns");
    }
    const std::vector<Rows> rows =
        is_of_edges_ ? split_edges(*batch, shards_) : rpc::split_ids(batch->at(0).column, shards_);
    for (const auto& [share, own] : std::views::zip(shares, rows)) {
      Table& table = share.emplace_back();
      for (const auto& [name, column] : *batch) {
        table.push_back({name, take_rows(column, own)});
        bytes += table.back().column.bytes().size() + own.size();
      }
      if (is_of_edges_) table.push_back({"edge_id", shifted(Array<std::int64_t>(own), first)});
    }
  }
  if (shares[0].empty()) return {};
  return shares | std::views::transform(rpc::write_tables) | std::ranges::to<std::vector>();
}

void load_shard(Database& database, Shard shard, const std::string& type, bool creates,
                const std::function<std::optional<SplitRows>()>& next) {
  const Snapshot before = database.snapshot();
  const bool is_of_edges = std::ranges::contains(before.schema().edges, type, &EdgeType::name);
  std::vector<Table> waiting;  // Last first.
  const auto next_table = [&]() -> std::optional<Table> {
    if (waiting.empty()) {
      const std::optional<SplitRows> rows = next();
      if (!rows) return std::nullopt;
      waiting.assign_range(rpc::read_tables(rows->message) | std::views::reverse);
      for (Table& table : waiting) {
        Column& last = table.back().column;
        if (is_of_edges) last = shifted(last.values<std::int64_t>(), rows->edges_before);
      }
    }
    Table table = std::move(waiting.back());
    waiting.pop_back();
    return table;
  };
  std::optional<Table> first = next_table();
  if (!first) return;
  ArrowArrayStream stream{};
  export_tables(*std::move(first), next_table, &stream);
  if (!is_of_edges) {
    database.import_nodes(type, &stream);
    return;
  }
  database.import_edges(type, &stream, {.on_missing = OnMissing::create});
  if (creates) return;
  for (const std::string& end : {before.start_type(type), before.end_type(type)}) {
    for_owned(database.snapshot(), shard, end, before.index_size(end), [&](const Column& ids) {
      if (ids.size() == 0) return;
      fail(ErrorCode::data,
           "an edge of {:?} ends at {:?}, which is no {:?} node; add it, or say on_missing = "
           "'create'",
           type, ids.text(0), end);
    });
  }
}

std::size_t count_owned(const Snapshot& graph, Shard shard, std::string_view type) {
  std::size_t count = 0;
  for_owned(graph, shard, type, 0, [&](const Column& ids) { count += ids.size(); });
  return count;
}

}  // namespace hopyard::detail
