// The client's engines, made from what a server has sent.
#pragma once

#include "tools/rpc/client/link.h"

namespace hopyard::rpc {

/// A version that the server holds, and the values that come from it. Thread-safe.
class RemoteVersion : public std::enable_shared_from_this<RemoteVersion> {
 public:
  static std::shared_ptr<const RemoteVersion> make(Turn& turn, wire::Version::Reader version,
                                                   const Attributes& attributes) {
    return std::make_shared<const RemoteVersion>(turn, version, attributes);
  }
  RemoteVersion(Turn& turn, wire::Version::Reader version, Attributes attributes);

  Nodes nodes(Decoder& in, wire::Nodes::Reader nodes) const;
  /// `dst` stands in where the message has none.
  Edges edges(Decoder& in, wire::Edges::Reader edges, std::optional<Nodes> dst = {}) const;
  Subgraph subgraph(Decoder& in, wire::Subgraph::Reader subgraph) const;
  Walks walks(Decoder& in, wire::Walks::Reader walks) const;

  Nodes get_nodes(std::string_view type, const Column* ids, Missing missing, const Shape& shape,
                  const Attributes& wanted) const;
  Nodes get_nodes_at(std::string_view type, std::span<const std::int64_t> index, Missing missing,
                     const Shape& shape) const;
  Edges get_edges(std::string_view type, const Array<std::int64_t>* ids, Missing missing,
                  const Shape& shape, const Attributes& wanted) const;

  const Held<wire::Snapshot> capability;
  const std::uint64_t number;
  const Attributes attributes;
  // In the order of the schema.
  std::vector<std::size_t> node_counts;
  std::vector<std::size_t> index_sizes;
  std::vector<std::size_t> edge_counts;
  const detail::Assembler assembler;

 private:
  Schema read_types(Decoder& in, wire::Version::Reader version);
  detail::Fetched edge_attributes(std::string type, Table columns) const;
};

Snapshot remote_snapshot(Turn& turn, wire::Version::Reader version, const Attributes& attributes);
Result remote_result(Turn& turn, wire::Result::Reader result, const Attributes& attributes);
Query remote_query(Turn& turn, wire::Query::Client query, const Attributes& attributes);
ImportReport report_of(wire::ImportReport::Reader report);

}  // namespace hopyard::rpc
