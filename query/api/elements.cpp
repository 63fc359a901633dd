// What is particular to Nodes and to Edges.
#include <hopyard/elements.h>
#include <hopyard/layers.h>

#include "query/api/access.h"
#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard {

using detail::Access;

namespace {

Shape padded_shape(const detail::Selected& selected) {
  const Shape padded{selected.shape.rows(), selected.shape.longest_row()};
  selected.backend->limit().require(padded.size(), sizeof(EdgeIndex));
  return padded;
}

// Padding is all ones, for nodes, edges and positions alike.
template <class T>
Array<T> pad_rows(const Array<T>& given, const Shape& ragged, const Shape& padded) {
  const Array<T> values = given.to_host();
  Buffer<T> out(padded.size(), static_cast<T>(-1));
  for (std::size_t row = 0; row < ragged.rows(); ++row) {
    std::copy(values.begin() + ragged.row_begin(row), values.begin() + ragged.row_begin(row + 1),
              out.data() + padded.row_begin(row));
  }
  return out.finish().to(given.device());
}

Shape row_shape(const Shape& shape, std::size_t row) {
  if (row >= shape.rows()) {
    fail(ErrorCode::argument, "there is no row {} among {} rows", row, shape.rows());
  }
  return {shape.row_begin(row + 1) - shape.row_begin(row)};
}

// Positions are kept where there are some, because they say which way an edge was followed.
template <class Arrange>
Edges rearranged(const detail::SelectedEdges& edges, const Shape& shape, Arrange arrange) {
  const auto* positions = std::get_if<Array<EdgePosition>>(&edges.which);
  using Which = detail::SelectedEdges::Which;
  return detail::make_edges(
      edges.backend, edges.relation,
      positions != nullptr ? Which(arrange(*positions)) : Which(arrange(edges.index())), shape,
      edges.arrives);
}

}  // namespace

const std::string& Nodes::type() const { return selected().type().name; }

Column Nodes::ids() const { return selected().key(0); }

Array<std::int64_t> Nodes::index() const {
  return selected().backend->widen(Access::state(*this).index);
}

Nodes Nodes::to_dense() const {
  if (!shape().is_ragged()) return *this;
  const detail::SelectedNodes& nodes = Access::state(*this);
  const Shape padded = padded_shape(nodes);
  return detail::make_nodes(
      nodes.backend,
      NodeSelection{nodes.node_type, pad_rows(nodes.index, shape(), padded), padded});
}

Nodes Nodes::row(std::size_t row) const {
  const detail::SelectedNodes& nodes = Access::state(*this);
  const Shape own = row_shape(shape(), row);
  return detail::make_nodes(
      nodes.backend,
      NodeSelection{nodes.node_type, nodes.index.slice(shape().row_begin(row), own.size()), own});
}

Nodes Nodes::head(std::size_t count) const {
  const detail::SelectedNodes& nodes = Access::state(*this);
  count = std::min(count, size());
  return detail::make_nodes(nodes.backend,
                            NodeSelection{nodes.node_type, nodes.index.slice(0, count), {count}});
}

std::string Edges::edge_type() const {
  return relation_name(selected().schema(), Access::state(*this).named());
}

const std::string& Edges::src_type() const {
  return selected().schema().nodes[Access::state(*this).named().from].name;
}

const std::string& Edges::dst_type() const {
  return selected().schema().nodes[Access::state(*this).named().to].name;
}

Array<std::int64_t> Edges::edge_ids() const { return selected().key(0).values<std::int64_t>(); }

Nodes Edges::src_nodes() const {
  return detail::make_nodes(selected().backend, Access::state(*this).src());
}

Nodes Edges::dst_nodes() const {
  return detail::make_nodes(selected().backend, Access::state(*this).dst());
}

Edges Edges::to_dense() const {
  if (!shape().is_ragged()) return *this;
  const Shape padded = padded_shape(selected());
  return rearranged(Access::state(*this), padded,
                    [&](const auto& values) { return pad_rows(values, shape(), padded); });
}

Edges Edges::row(std::size_t row) const {
  const Shape own = row_shape(shape(), row);
  return rearranged(Access::state(*this), own, [&](const auto& values) {
    return values.slice(shape().row_begin(row), own.size());
  });
}

Edges Edges::head(std::size_t count) const {
  const detail::SelectedEdges& edges = Access::state(*this);
  count = std::min(count, size());
  if (std::holds_alternative<detail::SelectedEdges::Whole>(edges.which)) {
    return detail::make_edges(edges.backend, edges.relation, count_up<EdgeIndex>(count),
                              Shape{count}, edges.arrives);
  }
  return rearranged(edges, {count}, [&](const auto& values) { return values.slice(0, count); });
}

const Layer& Layers::layer(std::size_t hop) const {
  if (hop < 1 || hop > layers_.size()) {
    fail(ErrorCode::argument, "there is no layer {}; they count from 1 to {}", hop, layers_.size());
  }
  return layers_[hop - 1];
}

}  // namespace hopyard
