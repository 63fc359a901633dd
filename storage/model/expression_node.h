// The inside of an Expression, shared by the files that implement its operations.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "storage/model/columns.h"
#include "storage/model/expression.h"

namespace hopyard {

/// The results from `first` to `first + count` of one evaluation.
struct RowBlock {
  std::span<const InputRows> inputs;
  std::size_t first = 0;
  std::size_t count = 0;
  MemoryLimit limit;
};

using Operand = std::shared_ptr<const ExpressionNode>;

struct ExpressionNode {
  DataType type;
  std::string label;  ///< Tells the node from any other with the same operands.
  std::vector<Operand> operands;
  std::function<Column(const ExpressionNode&, const RowBlock&)> kernel;
  std::uint64_t inputs = 0;        ///< A bit for each input that the tree reads.
  std::size_t row_bytes = 0;       ///< About what a row of its widest column takes.
  std::optional<Column> constant;  ///< The one row of a tree that reads no input.
  bool untyped = false;            ///< The literal null, whose `type` is only a default.

  /// A row for each of the block's.
  Column run(const RowBlock& block) const { return kernel(*this, block); }
  bool is_null_constant() const { return constant && constant->is_null(0); }
};

Operand constant_node(Column value);
/// Completes a node that has operands. If they are all constants, so is the result.
Operand operation_node(ExpressionNode node);
/// The operand, or a null of that type in place of the literal null.
Operand typed(const Operand& operand, DataType type);
/// An INT or FLOAT operand as a DOUBLE, rounded to nearest.
Operand as_double(const Operand& operand);

/// Validity that holds where both do. Empty stands for all valid.
Array<std::uint8_t> both_valid(const Array<std::uint8_t>& a, const Array<std::uint8_t>& b);

/// out[i] = value(i). At -O2 only a loop of known length whose stores alias nothing is vectorised.
template <class T, class F>
[[gnu::flatten]] void fill_rows(T* out, std::size_t count, F value) {
  std::size_t i = 0;
  for (std::array<T, 16> lanes; i + lanes.size() <= count; i += lanes.size()) {
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) lanes[lane] = value(i + lane);
    std::ranges::copy(lanes, out + i);
  }
  for (; i < count; ++i) out[i] = value(i);
}

/// The column of value(i), in which the slots of nulls hold what Column promises.
template <class T, class F>
Column make_rows(DataType type, std::size_t count, Array<std::uint8_t> valid, F value) {
  Buffer<T> out(count);
  fill_rows(out.data(), count, value);
  if (!valid.empty()) {
    fill_rows(out.data(), count, [values = out.data(), known = valid.data()](std::size_t i) {
      const T computed = values[i];
      return known[i] != 0 ? computed : std::numeric_limits<T>::quiet_NaN();  // 0 for integers
    });
  }
  return to_column(type, out.finish(), std::move(valid));
}

/// A function from row to value, which borrows the column.
template <class T>
auto row_reader(const Column& column) {
  if constexpr (std::same_as<T, std::string_view>) {
    return [text = reinterpret_cast<const char*>(column.bytes().data()),
            offsets = column.offsets().data()](std::size_t i) {
      return std::string_view(text + offsets[i], text + offsets[i + 1]);
    };
  } else {
    return [values = reinterpret_cast<const T*>(column.bytes().data())](std::size_t i) {
      return values[i];
    };
  }
}

/// Calls use(reader, validity) with the operand's rows. A constant, which must not be null, is read
/// as one value rather than repeated.
template <class T, class Use>
Column with_rows(const ExpressionNode& operand, const RowBlock& block, Use use) {
  if (operand.constant) {
    return use([value = row_reader<T>(*operand.constant)(0)](std::size_t) { return value; },
               Array<std::uint8_t>());
  }
  const Column rows = operand.run(block);
  return use(row_reader<T>(rows), rows.valid());
}

}  // namespace hopyard
