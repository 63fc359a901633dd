// Leaves, constant folding and the loop over blocks. The operations are in the files beside this.
#include "storage/model/expression.h"

#include <fmt/format.h>

#include "storage/model/arrays.h"
#include "storage/model/cast.h"
#include "storage/model/expression_node.h"
#include "storage/model/fail.h"
#include "storage/model/parallel.h"
#include "storage/model/take.h"
#include "storage/model/value.h"

namespace hopyard {
namespace {

// Few enough that an operation finds its operands in the cache.
constexpr std::size_t block_rows = 2048;
constexpr std::size_t block_bytes = std::size_t{1} << 20;
constexpr std::size_t blocks_per_task = 8;

std::size_t rows_per_block(const ExpressionNode& node) {
  return std::min(block_rows, block_bytes / (node.row_bytes + 1) + 1);
}

Column read_column(const StoredColumn& column, const InputRows& input, const RowBlock& block) {
  return std::visit(
      [&]<class Rows>(const Rows& rows) {
        if constexpr (std::same_as<Rows, RowRange>) {
          return take_range(column, rows.first + block.first, block.count, block.limit);
        } else if constexpr (std::is_pointer_v<Rows>) {
          return rows->slice(block.first, block.count);
        } else {
          return take(column, rows.subspan(block.first, block.count), block.limit);
        }
      },
      input);
}

Array<std::uint64_t> row_numbers(const InputRows& input, const RowBlock& block) {
  if (const auto* edges = std::get_if<std::span<const EdgeIndex>>(&input)) {
    return Array(edges->subspan(block.first, block.count));
  }
  if (const auto* range = std::get_if<RowRange>(&input)) {
    return tabulate<std::uint64_t>(
        block.count, [first = range->first + block.first](std::size_t i) { return first + i; });
  }
  const NodeIndex* nodes = std::get<std::span<const NodeIndex>>(input).data() + block.first;
  return tabulate<std::uint64_t>(block.count, [nodes](std::size_t i) { return nodes[i]; });
}

Operand input_node(std::size_t input, DataType type, std::string_view name, char mark,
                   std::size_t row_bytes, decltype(ExpressionNode::kernel) kernel) {
  if (input >= Expression::max_inputs) {
    fail(ErrorCode::limit, "an expression reads at most {} nodes, edges or columns of rows",
         Expression::max_inputs);
  }
  return std::make_shared<const ExpressionNode>(
      ExpressionNode{.type = type,
                     .label = fmt::format("{}{}{:?}", input, mark, name),
                     .kernel = std::move(kernel),
                     .inputs = std::uint64_t{1} << input,
                     .row_bytes = row_bytes});
}

Column as_vector(const Column& list) {
  if (!list.type().is_number() || list.size() - 1 >= DataType::max_dim) {
    fail(ErrorCode::schema, "expected a single value, or a vector of 1 to {} numbers, not a list",
         DataType::max_dim);
  }
  const DataType type{Kind::float32, static_cast<std::uint32_t>(list.size())};
  return copy_of(cast_lists(Lists::of_length(list.size(), 1, list.to_host(), {}), type,
                            [](std::size_t, Verdict verdict) {
                              fail(ErrorCode::argument, "bad vector: {}", describe(verdict));
                            }));
}

ExpressionNode repeat(Column value) {
  const DataType type = value.type();
  return {.type = type,
          .label = value.is_null(0) ? type.name() + " null"
                                    : fmt::format("{} {:?}", type.name(), value.text(0)),
          .kernel =
              [](const ExpressionNode& node, const RowBlock& block) {
                const Buffer<NodeIndex> zeros(block.count, 0);
                return take(*node.constant, std::span<const NodeIndex>(zeros), block.limit);
              },
          .constant = std::move(value)};
}

void append_key(const ExpressionNode& node, std::string& key) {
  key += '(' + node.label;
  for (const Operand& operand : node.operands) append_key(*operand, key);
  key += ')';
}

}  // namespace

Operand constant_node(Column value) {
  return std::make_shared<const ExpressionNode>(repeat(std::move(value)));
}

Operand operation_node(ExpressionNode node) {
  for (const Operand& operand : node.operands) {
    node.inputs |= operand->inputs;
    node.row_bytes = std::max(node.row_bytes, operand->row_bytes);
  }
  if (node.inputs == 0) return constant_node(node.run({.count = 1}));
  return std::make_shared<const ExpressionNode>(std::move(node));
}

Operand typed(const Operand& operand, DataType type) {
  return operand->untyped ? constant_node(null_column(type, 1)) : operand;
}

Array<std::uint8_t> both_valid(const Array<std::uint8_t>& a, const Array<std::uint8_t>& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  Buffer<std::uint8_t> valid(a.size());
  fill_rows(valid.data(), valid.size(),
            [a = a.data(), b = b.data()](std::size_t i) { return (a[i] != 0) & (b[i] != 0); });
  return valid.finish();
}

Expression Expression::constant(const Value& value) {
  if (const auto* list = std::get_if<Column>(&value)) {
    return Expression(constant_node(as_vector(*list)));
  }
  ExpressionNode node = repeat(column_of({&value, 1}));
  node.untyped = std::holds_alternative<std::monostate>(value);
  return Expression(std::make_shared<const ExpressionNode>(std::move(node)));
}

Expression Expression::column(std::size_t input, StoredColumn column, std::string_view name) {
  const DataType type = column.type();
  const std::size_t row_bytes = column.base().bytes().size() / (column.base().size() + 1);
  return Expression(
      input_node(input, type, name, '.', row_bytes,
                 [input, column = std::move(column)](const auto&, const RowBlock& block) {
                   return read_column(column, block.inputs[input], block);
                 }));
}

Expression Expression::edge_ids(std::size_t input, const EdgeIds& ids, std::string_view name) {
  return computed(input, {Kind::int64}, name, [ids](std::span<const std::uint64_t> rows) {
    const EdgeIdView view = ids.view();
    Buffer<std::uint8_t> valid(rows.size());
    fill_rows(valid.data(), rows.size(), [=](std::size_t i) { return rows[i] < view.size; });
    return make_rows<std::uint64_t>({Kind::int64}, rows.size(), valid.finish(),
                                    [=](std::size_t i) { return view.id(rows[i]); });
  });
}

Expression Expression::computed(std::size_t input, DataType type, std::string_view name,
                                std::function<Column(std::span<const std::uint64_t>)> values) {
  return Expression(input_node(input, type, name, ':', type.width(),
                               [input, values = std::move(values)](const auto&, const auto& block) {
                                 return values(row_numbers(block.inputs[input], block));
                               }));
}

Expression Expression::given(std::size_t input, DataType type, std::string_view name) {
  return column(input, null_column(type, 0), name);
}

bool Expression::is_constant() const { return node_->constant.has_value(); }

DataType Expression::type() const { return node_->type; }

bool Expression::uses_input(std::size_t input) const {
  return input < max_inputs && (node_->inputs >> input & 1) != 0;
}

std::string Expression::key() const {
  std::string key;
  append_key(*node_, key);
  return key;
}

Column Expression::evaluate(std::span<const InputRows> inputs, std::size_t count,
                            MemoryLimit limit) const {
  limit.require(count, node_->type.width());
  const std::size_t grain = rows_per_block(*node_);
  if (node_->operands.empty() || count <= grain) return node_->run({inputs, 0, count, limit});
  ColumnBuilder results(node_->type);
  parallel_in_order(count, grain, [&](std::size_t begin, std::size_t end, InTurn in_turn) {
    const Column rows = node_->run({inputs, begin, end - begin});
    in_turn([&] { results.append(rows); });
  });
  return results.finish();
}

void Expression::test(std::span<const InputRows> inputs, std::span<std::uint8_t> out) const {
  const Operand condition = as_condition().node_;
  const std::size_t grain = rows_per_block(*condition);
  parallel_for(out.size(), blocks_per_task * grain, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += grain) {
      const Column rows = condition->run({inputs, first, std::min(grain, end - first)});
      std::ranges::copy(both_valid(rows.values<std::uint8_t>(), rows.valid()), &out[first]);
    }
  });
}

}  // namespace hopyard
