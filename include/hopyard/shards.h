// A graph that is spread over several databases, apart from how messages travel between them.
// `hopyard.ray` is built on this. As with engine.h, programs need none of it.
#pragma once

#include <hopyard/assembly.h>

namespace hopyard::detail {

/// One of `count` shards. It owns the nodes whose id's XXH3 hash leaves `number` as remainder, and
/// holds every edge with such an end.
struct Shard {
  std::size_t number = 0;
  std::size_t count = 1;
};

/// Reads one file as messages for each shard.
class RowSplitter {
 public:
  RowSplitter(const Schema& schema, Import import, std::size_t shards);

  /// One for each shard, or none after the last.
  std::vector<Bytes> next();
  const TypedRows& rows() const { return rows_; }

 private:
  bool is_of_edges_;
  TypedRows rows_;
  std::size_t shards_;
};

/// A message of a RowSplitter, with the number of edges in the files before its own.
struct SplitRows {
  Bytes message;
  std::int64_t edges_before = 0;
};

/// Declares the types in a new database.
void create_shard(Database& database, const Schema& schema);

/// Imports what `next` gives. Throws if an end that the shard owns is no node, unless it `creates`.
void load_shard(Database& database, Shard shard, const std::string& type, bool creates,
                const std::function<std::optional<SplitRows>()>& next);

/// A shard's reply to one of Exchange's requests.
Bytes answer_shard(const Snapshot& graph, const Bytes& request);

/// Gives each shard's reply to its request. An empty request needs none. Called on any thread.
using Exchange = std::function<std::vector<Bytes>(const std::vector<Bytes>& requests)>;

struct ShardedGraph {
  /// An empty database with the same types.
  Snapshot blueprint;
  std::size_t shards;
  /// By type.
  std::map<std::string, std::size_t, std::less<>> counts;
  std::map<std::string, Column, std::less<>> label_names;
  Exchange exchange;
};

Snapshot sharded_snapshot(ShardedGraph graph);

}  // namespace hopyard::detail
