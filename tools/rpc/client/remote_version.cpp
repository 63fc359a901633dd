#include "tools/rpc/client/remote.h"

namespace hopyard::rpc {

RemoteVersion::RemoteVersion(Turn& turn, wire::Version::Reader version, Attributes attributes)
    : capability(turn, version.getSnapshot()),
      number(version.getNumber()),
      attributes(std::move(attributes)),
      assembler(read_types(turn.in, version)) {}

Schema RemoteVersion::read_types(Decoder& in, wire::Version::Reader version) {
  Schema schema;
  for (const auto own : version.getTypes()) {
    if (own.isNode()) {
      schema.nodes.push_back(std::get<NodeType>(in.type(own)));
      node_counts.push_back(own.getCount());
      index_sizes.push_back(own.getNode().getIndexSize());
    } else {
      schema.edges.push_back(std::get<EdgeType>(in.type(own)));
      edge_counts.push_back(own.getCount());
    }
  }
  return schema;
}

Nodes RemoteVersion::nodes(Decoder& in, wire::Nodes::Reader nodes) const {
  const std::string type = text(nodes.getType());
  auto fetch = [self = shared_from_this(), type](const ColumnDef& column, auto keys) {
    return self->get_nodes(type, &keys[0], Missing::error, {keys[0].size()},
                           std::vector{column.name})[column.name];
  };
  const Column ids = in.column(nodes.getIds());
  return assembler.nodes(type, in.shape_of(nodes, ids.size()), ids, in.array(nodes.getIndex()),
                         {in.table(nodes.getColumns()), std::move(fetch)});
}

detail::Fetched RemoteVersion::edge_attributes(std::string type, Table columns) const {
  return {std::move(columns), [self = shared_from_this(), type = std::move(type)](
                                  const ColumnDef& column, std::span<const Column> keys) {
            const Array<std::int64_t> ids = keys[0].values<std::int64_t>();
            return self->get_edges(type, &ids, Missing::error, {ids.size()},
                                   std::vector{column.name})[column.name];
          }};
}

Edges RemoteVersion::edges(Decoder& in, wire::Edges::Reader edges, std::optional<Nodes> dst) const {
  const std::string type = text(edges.getType());
  return assembler.edges(type, in.column(edges.getEdgeIds()), nodes(in, edges.getSrc()),
                         dst ? *std::move(dst) : nodes(in, edges.getDst()),
                         edge_attributes(type, in.table(edges.getColumns())));
}

Subgraph RemoteVersion::subgraph(Decoder& in, wire::Subgraph::Reader subgraph) const {
  detail::SubgraphParts parts{.seed = subgraph.getSeed()};
  for (const auto set : subgraph.getNodes()) {
    parts.nodes.push_back(
        {nodes(in, set.getNodes()), in.array(set.getCounts()), in.array(set.getSeedIndex())});
    if (set.hasBatch()) parts.nodes.back().batch = in.array(set.getBatch());
  }
  for (const auto set : subgraph.getEdges()) {
    const std::string name = text(set.getName());
    parts.edges.push_back({name, in.column(set.getEdgeIds()),
                           edge_attributes(name, in.table(set.getColumns())),
                           in.array(set.getCounts()), in.array(set.getEdgeIndex())});
  }
  if (subgraph.hasPairs()) {
    parts.pairs = in.array(subgraph.getPairs());
    parts.pair_labels = in.array<float>(subgraph.getPairLabels());
  }
  return assembler.subgraph(std::move(parts));
}

Walks RemoteVersion::walks(Decoder& in, wire::Walks::Reader walks) const {
  return assembler.walks(
      texts(walks.getTypes()), in.array(walks.getIndex()),
      walks.hasIds() ? std::optional(in.column(walks.getIds())) : std::nullopt, walks.getSeed(),
      [self = shared_from_this()](std::string_view type, const Array<std::int64_t>& index) {
        return self->get_nodes_at(type, index, Missing::error, {index.size()});
      });
}

Nodes RemoteVersion::get_nodes(std::string_view type, const Column* ids, Missing missing,
                               const Shape& shape, const Attributes& wanted) const {
  return capability.call([&](Turn& turn, auto client) {
    auto request = client.getNodesRequest();
    auto given = request.initNodes();
    given.setType(WireText(type));
    if (ids != nullptr) turn.out.put(given.initIds(), *ids);
    given.setMissing(static_cast<wire::Missing>(missing));
    turn.out.put(given.initShape(), shape);
    put_attributes(request, wanted);
    return nodes(turn.in, turn.send(request).getNodes());
  });
}

Nodes RemoteVersion::get_nodes_at(std::string_view type, std::span<const std::int64_t> index,
                                  Missing missing, const Shape& shape) const {
  return capability.call([&](Turn& turn, auto client) {
    auto request = client.getNodesAtRequest();
    request.setType(WireText(type));
    turn.out.put(request.initIndex(), Array(index));
    request.setMissing(static_cast<wire::Missing>(missing));
    turn.out.put(request.initShape(), shape);
    put_attributes(request, attributes);
    return nodes(turn.in, turn.send(request).getNodes());
  });
}

Edges RemoteVersion::get_edges(std::string_view type, const Array<std::int64_t>* ids,
                               Missing missing, const Shape& shape,
                               const Attributes& wanted) const {
  return capability.call([&](Turn& turn, auto client) {
    auto request = client.getEdgesRequest();
    request.setType(WireText(type));
    if (ids != nullptr) turn.out.put(request.initEdgeIds(), *ids);
    request.setMissing(static_cast<wire::Missing>(missing));
    turn.out.put(request.initShape(), shape);
    put_attributes(request, wanted);
    return edges(turn.in, turn.send(request).getEdges());
  });
}

}  // namespace hopyard::rpc
