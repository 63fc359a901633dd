// Comparisons, and membership in a list.
#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "storage/model/cast.h"
#include "storage/model/expression_node.h"
#include "storage/model/fail.h"
#include "storage/model/value.h"

namespace hopyard {
namespace {

constexpr DataType boolean{Kind::boolean};
constexpr double past_int64 = 0x1p63;

// Both in the order of Comparison.
constexpr std::array symbols = {"==", "!=", "<", "<=", ">", ">="};
constexpr std::array mirrored = {Comparison::equal,   Comparison::not_equal,
                                 Comparison::greater, Comparison::greater_or_equal,
                                 Comparison::less,    Comparison::less_or_equal};

template <class Compare, class T>
bool holds(T a, T b) {
  return Compare()(a, b);
}

// Rounding keeps order, so only a tie between the doubles needs a second look.
template <class Compare>
bool holds(std::int64_t a, double b) {
  const auto rounded = static_cast<double>(a);
  if (rounded != b) return Compare()(rounded, b);
  return b == past_int64 ? Compare()(0, 1) : Compare()(a, static_cast<std::int64_t>(b));
}

template <class Left, class Right, class Compare>
Column compare_block(const ExpressionNode& node, const RowBlock& block) {
  const Column left = node.operands[0]->run(block);
  return with_rows<Right>(*node.operands[1], block, [&](auto b, const auto& b_valid) {
    return make_rows<std::uint8_t>(
        boolean, block.count, both_valid(left.valid(), b_valid),
        [a = row_reader<Left>(left), b](std::size_t i) { return holds<Compare>(a(i), b(i)); });
  });
}

template <class Left, class Right = Left>
auto comparison_kernel(Comparison comparison) {
  constexpr std::array kernels = {compare_block<Left, Right, std::equal_to<>>,
                                  compare_block<Left, Right, std::not_equal_to<>>,
                                  compare_block<Left, Right, std::less<>>,
                                  compare_block<Left, Right, std::less_equal<>>,
                                  compare_block<Left, Right, std::greater<>>,
                                  compare_block<Left, Right, std::greater_equal<>>};
  return kernels[static_cast<std::size_t>(comparison)];
}

// Calls use(T()), where T is what a single value of the kind is read as.
auto with_element(Kind kind, auto use) {
  switch (kind) {
    case Kind::float32:
      return use(0.0F);
    case Kind::float64:
      return use(0.0);
    case Kind::boolean:
      return use(std::uint8_t{0});
    case Kind::string:
      return use(std::string_view());
    default:
      return use(std::int64_t{0});
  }
}

void require_comparable(DataType a, DataType b) {
  if ((a == b && !a.is_vector()) || (a.is_number() && b.is_number())) return;
  const bool time = a.kind == Kind::timestamp || b.kind == Kind::timestamp;
  fail(ErrorCode::schema, "cannot compare {} with {}{}", a.name(), b.name(),
       time ? "; a TIMESTAMP takes a date or time, such as '2026-03-01 10:00'" : "");
}

// Goes through decimal text, as an import does: rounding the double again can give another float.
std::optional<float> nearest_float(auto number) {
  const std::string text = fmt::to_string(number);
  float nearest = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), nearest).ec != std::errc()) return {};
  return nearest;
}

// Appends the constant as a value of `type`, unless none is equal to it. It is not null.
bool append_as(ColumnBuilder& out, DataType type, const Value& constant) {
  const auto append = [&](const auto& optional) {
    if (optional) out.append_value(*optional);
    return optional.has_value();
  };
  const auto* text = std::get_if<std::string>(&constant);
  if (text != nullptr && type == DataType{Kind::timestamp}) {
    if (append(parse_timestamp(*text))) return true;
    fail(ErrorCode::schema, "{} is no date or time; write one like '2026-03-01 10:00'",
         in_quotes(*text));
  }
  require_comparable(type, type_of(constant));
  if (const auto* integer = std::get_if<std::int64_t>(&constant)) {
    if (type.kind == Kind::int64) return append(std::optional(*integer));
    if (type.kind == Kind::float32) return append(nearest_float(*integer));
    const auto rounded = static_cast<double>(*integer);
    return holds<std::equal_to<>>(*integer, rounded) && append(std::optional(rounded));
  }
  if (const auto* number = std::get_if<double>(&constant)) {
    if (std::isnan(*number)) return false;
    if (type.kind == Kind::float64) return append(std::optional(*number));
    if (type.kind == Kind::float32) return append(nearest_float(*number));
    return *number >= -past_int64 && *number < past_int64 && std::trunc(*number) == *number &&
           append(std::optional(static_cast<std::int64_t>(*number)));
  }
  out.append(column_of({&constant, 1}));
  return true;
}

template <class T>
ExpressionNode membership(const Operand& value, const Column& list, bool has_null) {
  std::vector<T> sorted(list.size());
  fill_rows(sorted.data(), sorted.size(), row_reader<T>(list));
  std::ranges::sort(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  std::string label = has_null ? "in null" : "in";
  for (const T item : sorted) {
    if constexpr (std::same_as<T, std::string_view>) {
      fmt::format_to(std::back_inserter(label), " {:?}", item);
    } else {
      fmt::format_to(std::back_inserter(label), " {}", item);
    }
  }
  // `list` owns the text of the strings in `sorted`.
  auto kernel = [owner = list, sorted = std::move(sorted), has_null](const ExpressionNode& node,
                                                                     const RowBlock& block) {
    const Column rows = node.operands[0]->run(block);
    const Column found = make_rows<std::uint8_t>(
        boolean, block.count, rows.valid(), [&, row = row_reader<T>(rows)](std::size_t i) {
          const T wanted = row(i);
          // Halves without a branch, as no predictor could learn these.
          const T* first = sorted.data();
          for (std::size_t size = sorted.size(); size > 1; size -= size / 2) {
            first += first[size / 2] <= wanted ? size / 2 : 0;
          }
          return !sorted.empty() && *first == wanted;
        });
    // Beside a null, a value that is not found might still be in the list.
    const auto values = found.values<std::uint8_t>();
    return to_column(boolean, values, has_null ? values : found.valid());
  };
  return {boolean, std::move(label), {value}, std::move(kernel)};
}

}  // namespace

Expression Expression::compare(Comparison comparison, const Expression& left,
                               const Expression& right) {
  Operand a = typed(left.node_, right.type());
  Operand b = typed(right.node_, left.type());
  // The kernels take a constant on the right, where it is converted to the type on the left.
  if (a->constant && (!b->constant || b->type.kind == Kind::timestamp)) {
    std::swap(a, b);
    comparison = mirrored[static_cast<std::size_t>(comparison)];
  }
  if (b->constant && !b->is_null_constant() && a->type != b->type && !b->type.is_vector()) {
    ColumnBuilder converted(a->type);
    if (append_as(converted, a->type, value_at(*b->constant, 0))) {
      b = constant_node(converted.finish());
    }
  }
  require_comparable(a->type, b->type);
  if (a->is_null_constant() || b->is_null_constant()) {
    return Expression(constant_node(null_column(boolean, 1)));
  }
  ExpressionNode node{.type = boolean, .label = symbols[static_cast<std::size_t>(comparison)]};
  if (a->type == b->type) {
    node.kernel =
        with_element(a->type.kind, [&]<class T>(T) { return comparison_kernel<T>(comparison); });
    node.operands = {a, b};
  } else if (a->type.kind == Kind::int64) {
    node.kernel = comparison_kernel<std::int64_t, double>(comparison);
    node.operands = {a, as_double(b)};
  } else if (b->type.kind == Kind::int64) {
    comparison = mirrored[static_cast<std::size_t>(comparison)];
    node.label = symbols[static_cast<std::size_t>(comparison)];
    node.kernel = comparison_kernel<std::int64_t, double>(comparison);
    node.operands = {b, as_double(a)};
  } else {
    node.kernel = comparison_kernel<double>(comparison);
    node.operands = {as_double(a), as_double(b)};
  }
  return Expression(operation_node(std::move(node)));
}

Expression Expression::is_in(const Expression& value, std::span<const Value> list) {
  if (value.node_->untyped) return Expression(constant_node(null_column(boolean, 1)));
  const DataType type = value.type();
  require_comparable(type, type);
  ColumnBuilder items(type);
  bool has_null = false;
  for (const Value& item : list) {
    if (std::holds_alternative<std::monostate>(item)) {
      has_null = true;
    } else {
      append_as(items, type, item);
    }
  }
  return Expression(operation_node(with_element(type.kind, [&]<class T>(T) {
    return membership<T>(value.node_, items.finish(), has_null);
  })));
}

}  // namespace hopyard
