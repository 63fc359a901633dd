// The state of Nodes and Edges: which elements, and the backend that their attributes come from.
#pragma once

#include <hopyard/elements.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "sampler/backend.h"
#include "storage/graph/lazy.h"
#include "storage/model/buffer.h"

namespace hopyard::detail {

using SharedBackend = std::shared_ptr<const Backend>;

/// Some slots of a value, in a shape of their own.
struct Arrangement {
  Shape shape;
  std::size_t first = 0;
  /// The value's, if its rows are to be padded on the right. Otherwise the slots run from `first`.
  const Shape* ragged = nullptr;

  /// Padding is all ones, for nodes, edges and positions alike.
  template <class T>
  Array<T> operator()(const Array<T>& given) const {
    if (ragged == nullptr) return given.slice(first, shape.size());
    const Array<T> values = given.to_host();
    Buffer<T> out(shape.size(), static_cast<T>(-1));
    for (std::size_t row = 0; row < ragged->rows(); ++row) {
      std::copy(values.begin() + ragged->row_begin(row),
                values.begin() + ragged->row_begin(row + 1), out.data() + shape.row_begin(row));
    }
    return out.finish().to(given.device());
  }
};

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
  /// By default from the gathered columns.
  virtual Matrix<float> reduce(std::span<const std::size_t> columns, Reduce reduce) const;

  /// For elements of a graph that is elsewhere, it has only the schema.
  const SharedBackend backend;
  const Shape shape;
};

class NodesState : public Selected {
 public:
  NodesState(SharedBackend backend, Shape shape, std::uint32_t type)
      : Selected(std::move(backend), std::move(shape)), node_type(type) {}

  const ElementType& type() const final { return schema().nodes[node_type]; }
  std::vector<std::string_view> key_names() const final { return {"id"}; }
  /// As Nodes::index.
  virtual Array<std::int64_t> numbers() const = 0;
  virtual Nodes arranged(const Arrangement& arrangement) const = 0;

  const std::uint32_t node_type;
};

class EdgesState : public Selected {
 public:
  using Selected::Selected;

  const ElementType& type() const final { return schema().edges[named().edge_type]; }
  std::vector<std::string_view> key_names() const final { return {"edge_id", "src", "dst"}; }
  /// From `src` to `dst`.
  virtual Relation named() const = 0;
  virtual Nodes src_nodes() const = 0;
  virtual Nodes dst_nodes() const = 0;
  virtual Edges arranged(const Arrangement& arrangement) const = 0;
};

class SelectedNodes final : public NodesState {
 public:
  /// `whole` says that they are all of the type, in order, so that its columns can be shared.
  SelectedNodes(SharedBackend backend, NodeSelection nodes, bool whole = false)
      : NodesState(std::move(backend), std::move(nodes.shape), nodes.type),
        index(std::move(nodes.index)),
        whole(whole) {}

  const NodeTable& table() const { return *backend->graph().nodes[node_type]; }

  Array<std::uint8_t> mask() const override;
  Column key(std::size_t key) const override;
  Column column(std::size_t column) const override;
  Matrix<float> reduce(std::span<const std::size_t> columns, Reduce reduce) const override;
  Array<std::int64_t> numbers() const override { return backend->widen(index); }
  Nodes arranged(const Arrangement& arrangement) const override;

  const Array<NodeIndex> index;
  const bool whole;
};

class SelectedEdges final : public EdgesState {
 public:
  struct Whole {};
  /// All of the type in order, some by index, or some by position in the relation's rows.
  using Which = std::variant<Whole, Array<EdgeIndex>, Array<EdgePosition>>;

  SelectedEdges(SharedBackend backend, Relation relation, Which which, Shape shape,
                bool arrives = false)
      : EdgesState(std::move(backend), std::move(shape)),
        relation(relation),
        which(std::move(which)),
        arrives(arrives) {}

  const EdgeTable& table() const { return *backend->graph().edges[relation.edge_type]; }
  /// no_edge for padding.
  const Array<EdgeIndex>& index() const;
  NodeSelection src() const { return arrives ? reached() : left(); }
  NodeSelection dst() const { return arrives ? left() : reached(); }

  Array<std::uint8_t> mask() const override;
  Column key(std::size_t key) const override;
  Column column(std::size_t column) const override;
  Relation named() const override;
  Nodes src_nodes() const override;
  Nodes dst_nodes() const override;
  Edges arranged(const Arrangement& arrangement) const override;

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
