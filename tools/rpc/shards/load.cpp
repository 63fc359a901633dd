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

// The ends from the node `first` on that the shard owns, but has no node for.
Column missing_nodes(const Snapshot& graph, Shard shard, const std::string& type,
                     std::size_t first) {
  constexpr std::size_t at_once = std::size_t{1} << 20;
  const std::string ends = rpc::ends_of(type);
  std::vector<Column> missing;
  for (const auto index :
       std::views::iota(first, graph.index_size(ends)) | std::views::chunk(at_once)) {
    const Column ids = graph.get_nodes_at(ends, std::ranges::to<Rows>(index)).ids();
    const Array<std::uint8_t> is_node = graph.get_nodes(type, ids, Missing::pad).mask();
    Rows rows = std::move(rpc::split_ids(ids, shard.count)[shard.number]);
    std::erase_if(rows, [&](std::int64_t row) { return is_node[row] != 0; });
    missing.push_back(take_rows(ids, rows));
  }
  return concatenate({graph.schema().nodes[graph.schema().node_type(type)].id_kind}, missing);
}

}  // namespace

RowSplitter::RowSplitter(const Schema& schema, Import import, std::size_t shards)
    : is_of_edges_(import.of == Import::Of::edges),
      rows_(schema, std::move(import)),
      shards_(shards) {}

std::vector<Bytes> RowSplitter::next() {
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

void create_shard(Database& database, const Schema& schema) {
  Transaction changes = database.transaction();
  for (const NodeType& type : schema.nodes) {
    changes.create(type);
    changes.create(NodeType{{rpc::ends_of(type.name)}, type.id_kind});
  }
  for (EdgeType type : schema.edges) {
    type.src_type = rpc::ends_of(type.src_type);
    type.dst_type = rpc::ends_of(type.dst_type);
    changes.create(type);
  }
  changes.commit();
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
  for (const std::string& ends : {before.start_type(type), before.end_type(type)}) {
    const std::string end = ends.substr(rpc::ends_of("").size());
    const Column ids = missing_nodes(database.snapshot(), shard, end, before.index_size(ends));
    if (ids.size() == 0) continue;
    if (!creates) {
      fail(ErrorCode::data,
           "an edge of {:?} ends at {:?}, which is no {:?} node; add it, or say on_missing = "
           "'create'",
           type, ids.text(0), end);
    }
    database.import_nodes(end, {{"id", ids}});
  }
}

}  // namespace hopyard::detail
