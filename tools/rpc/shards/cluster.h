#pragma once

#include "tools/rpc/shards/round.h"

namespace hopyard::rpc {

/// The shards of a graph, and the values whose attributes come from them. Thread-safe.
class Cluster : public std::enable_shared_from_this<Cluster> {
 public:
  explicit Cluster(detail::ShardedGraph graph);

  DataType id_type(std::string_view type) const;
  /// Ids of the type's kind, with padding as results have it. Unknown ones become padding at once,
  /// or fail the round.
  Column checked_ids(std::string_view type, const Column& ids, Missing missing, Round& round) const;
  Column checked_ids(const Nodes& nodes, Round& round) const;

  Nodes nodes(std::string_view type, Shape shape, Column ids) const;
  detail::Fetched edge_attributes(const std::string& edge) const;

  const detail::ShardedGraph graph;
  const detail::Assembler assembler;
};

[[noreturn]] void refuse_across_shards(std::string_view what);

}  // namespace hopyard::rpc
