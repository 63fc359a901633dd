// The state of Nodes and Edges: which elements, and the backend that their attributes come from.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sampler/backend.h"
#include "storage/graph/lazy.h"

namespace hopyard::detail {

using SharedBackend = std::shared_ptr<const Backend>;

class Selected {
 public:
  Selected(SharedBackend backend, Shape shape)
      : backend(std::move(backend)), shape(std::move(shape)) {}
  virtual ~Selected() = default;

  const Schema& schema() const { return backend->graph().schema; }

  virtual const ElementType& type() const = 0;
  virtual Array<std::uint8_t> mask() const = 0;
  virtual std::vector<std::string_view> key_names() const = 0;
  /// By position in key_names() and in the type's columns.
  virtual Column key(std::size_t key) const = 0;
  virtual Column column(std::size_t column) const = 0;
  virtual Matrix<float> reduce(std::span<const std::size_t> columns, Reduce reduce) const = 0;

  const SharedBackend backend;
  const Shape shape;
};

class SelectedNodes final : public Selected {
 public:
  /// `whole` says that they are all of the type, in order, so that its columns can be shared.
  SelectedNodes(SharedBackend backend, NodeSelection nodes, bool whole = false)
      : Selected(std::move(backend), std::move(nodes.shape)),
        node_type(nodes.type),
        index(std::move(nodes.index)),
        whole(whole) {}

  const NodeTable& table() const { return *backend->graph().nodes[node_type]; }

  const ElementType& type() const override { return schema().nodes[node_type]; }
  Array<std::uint8_t> mask() const override;
  std::vector<std::string_view> key_names() const override { return {"id"}; }
  Column key(std::size_t key) const override;
  Column column(std::size_t column) const override;
  Matrix<float> reduce(std::span<const std::size_t> columns, Reduce reduce) const override;

  const std::uint32_t node_type;
  const Array<NodeIndex> index;
  const bool whole;
};

class SelectedEdges final : public Selected {
 public:
  struct Whole {};
  /// All of the type in order, some by index, or some by position in the relation's rows.
  using Which = std::variant<Whole, Array<EdgeIndex>, Array<EdgePosition>>;

  SelectedEdges(SharedBackend backend, Relation relation, Which which, Shape shape,
                bool arrives = false)
      : Selected(std::move(backend), std::move(shape)),
        relation(relation),
        which(std::move(which)),
        arrives(arrives) {}

  const EdgeTable& table() const { return *backend->graph().edges[relation.edge_type]; }
  /// no_edge for padding.
  const Array<EdgeIndex>& index() const;
  NodeSelection src() const { return arrives ? reached() : left(); }
  NodeSelection dst() const { return arrives ? left() : reached(); }
  /// From `src` to `dst`.
  Relation named() const;

  const ElementType& type() const override { return schema().edges[relation.edge_type]; }
  Array<std::uint8_t> mask() const override;
  std::vector<std::string_view> key_names() const override { return {"edge_id", "src", "dst"}; }
  Column key(std::size_t key) const override;
  Column column(std::size_t column) const override;
  Matrix<float> reduce(std::span<const std::size_t> columns, Reduce reduce) const override;

  const Relation relation;
  const Which which;
  const bool arrives;  ///< Whether `relation` leads from `dst` to `src`.

 private:
  NodeSelection left() const;
  NodeSelection reached() const;
  Array<NodeIndex> stored_end(bool dst) const;

  Lazy<Array<EdgeIndex>> index_;
};

}  // namespace hopyard::detail
