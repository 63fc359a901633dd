#pragma once

#include <hopyard/column.h>
#include <hopyard/schema.h>
#include <hopyard/shape.h>
#include <hopyard/strategy.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace hopyard {

namespace detail {
class Selected;
struct Access;
}  // namespace detail

/// What Nodes and Edges share: elements of one type, some of which may be padding.
/// Immutable, cheap to copy and thread-safe. Each call fetches from the snapshot that made the
/// value, which the value keeps alive. Results are flat, in the order of shape().
class Elements {
 public:
  const ElementType& declaration() const;
  /// That of the snapshot, which is where results other than strings and table() are.
  const Device* device() const;
  const Shape& shape() const;
  std::size_t size() const { return shape().size(); }
  /// 0 for padding, 1 for an element.
  Array<std::uint8_t> mask() const;

  /// A declared column, or one of the keys: `id`, or `edge_id`, `src` and `dst`. Padding is null.
  Column operator[](std::string_view column) const;
  /// The keys, then the declared columns.
  Table table() const;

  /// The column in that role; absent where the type has none.
  std::optional<Column> weights() const;
  std::optional<Column> timestamps() const;
  /// A STRING label as its position in ElementType::label_names. Null and padding give -1.
  std::optional<Array<std::int64_t>> labels() const;

  /// The columns without a role side by side, in declared order; absent where there is none.
  /// INT, BOOL and TIMESTAMP columns.
  std::optional<Matrix<std::int64_t>> int_attrs() const;
  /// FLOAT, DOUBLE and vector columns, with vectors spread out.
  std::optional<Matrix<float>> float_attrs() const;
  /// STRING columns, with each element's values next to each other.
  std::optional<Column> string_attrs() const;

  /// Reduces a column of vectors or numbers over each row of a 2-D or ragged shape. Without
  /// `column`, reduces the columns of float_attrs().
  Matrix<float> embedding_agg(Reduce reduce = Reduce::sum,
                              std::optional<std::string_view> column = {}) const;

 protected:
  explicit Elements(std::shared_ptr<const detail::Selected> selected)
      : selected_(std::move(selected)) {}
  const detail::Selected& selected() const { return *selected_; }

 private:
  friend struct detail::Access;
  std::shared_ptr<const detail::Selected> selected_;
};

/// Nodes in a dense shape, or in ragged rows (Python's SparseNodes).
class Nodes : public Elements {
 public:
  const std::string& type() const;
  /// Padding is null, and -1 among integers.
  Column ids() const;
  /// Dense row numbers, below Snapshot::index_size, that a node keeps for life; -1 for padding.
  Array<std::int64_t> index() const;
  /// Ragged rows padded on the right to the longest. Dense nodes are returned as they are.
  Nodes to_dense() const;
  /// One row of the shape.
  Nodes row(std::size_t row) const;
  /// The first so many, or all if they are fewer, in one dimension.
  Nodes head(std::size_t count) const;

 private:
  friend struct detail::Access;
  using Elements::Elements;
};

/// Edges in a dense shape, or in ragged rows (Python's SparseEdges). In a sample, `src` is the node
/// that was expanded and `dst` its neighbour.
class Edges : public Elements {
 public:
  /// With a leading `~` where the edges were followed backwards.
  std::string edge_type() const;
  const std::string& src_type() const;
  const std::string& dst_type() const;
  /// -1 for padding.
  Array<std::int64_t> edge_ids() const;
  Nodes src_nodes() const;
  Nodes dst_nodes() const;
  Column src_ids() const { return src_nodes().ids(); }
  Column dst_ids() const { return dst_nodes().ids(); }
  /// As for Nodes.
  Edges to_dense() const;
  Edges row(std::size_t row) const;
  Edges head(std::size_t count) const;

 private:
  friend struct detail::Access;
  using Elements::Elements;
};

}  // namespace hopyard
