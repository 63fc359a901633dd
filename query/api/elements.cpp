// What is particular to Nodes and to Edges.
#include <hopyard/elements.h>
#include <hopyard/layers.h>

#include "query/api/access.h"
#include "storage/model/fail.h"

namespace hopyard {

using detail::Access;

namespace {

template <class T>
T padded(const T& elements) {
  const Shape& ragged = elements.shape();
  if (!ragged.is_ragged()) return elements;
  const Shape dense{ragged.rows(), ragged.longest_row()};
  Access::state(elements).backend->limit().require(dense.size(), sizeof(EdgeIndex));
  return Access::state(elements).arranged({dense, 0, &ragged});
}

template <class T>
T row_of(const T& elements, std::size_t row) {
  const Shape& shape = elements.shape();
  if (row >= shape.rows()) {
    fail(ErrorCode::argument, "there is no row {} among {} rows", row, shape.rows());
  }
  const std::size_t first = shape.row_begin(row);
  return Access::state(elements).arranged({{shape.row_begin(row + 1) - first}, first});
}

template <class T>
T head_of(const T& elements, std::size_t count) {
  return Access::state(elements).arranged({{std::min(count, elements.size())}});
}

}  // namespace

const std::string& Nodes::type() const { return selected().type().name; }

Column Nodes::ids() const { return selected().key(0); }

Array<std::int64_t> Nodes::index() const { return Access::state(*this).numbers(); }

Nodes Nodes::to_dense() const { return padded(*this); }

Nodes Nodes::row(std::size_t row) const { return row_of(*this, row); }

Nodes Nodes::head(std::size_t count) const { return head_of(*this, count); }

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

Nodes Edges::src_nodes() const { return Access::state(*this).src_nodes(); }

Nodes Edges::dst_nodes() const { return Access::state(*this).dst_nodes(); }

Edges Edges::to_dense() const { return padded(*this); }

Edges Edges::row(std::size_t row) const { return row_of(*this, row); }

Edges Edges::head(std::size_t count) const { return head_of(*this, count); }

const Layer& Layers::layer(std::size_t hop) const {
  if (hop < 1 || hop > layers_.size()) {
    fail(ErrorCode::argument, "there is no layer {}; they count from 1 to {}", hop, layers_.size());
  }
  return layers_[hop - 1];
}

}  // namespace hopyard
