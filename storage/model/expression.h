// The one expression evaluator. Expressions are built from the leaves up, and each step checks its
// types and throws ErrorCode::schema if they do not suit. They run a column at a time.
#pragma once

#include <hopyard/column.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>

#include "storage/model/edge_ids.h"
#include "storage/model/memory_limit.h"
#include "storage/model/numbering.h"
#include "storage/model/stored_column.h"

namespace hopyard {

enum class Comparison : std::uint8_t {
  equal,
  not_equal,
  less,
  less_or_equal,
  greater,
  greater_or_equal,
};

enum class Arithmetic : std::uint8_t { add, subtract, multiply, divide, remainder };

/// `and` and `or`.
enum class Connective : std::uint8_t { all, any };

enum class TextTest : std::uint8_t { starts_with, ends_with, contains };
enum class DatePart : std::uint8_t { year, month, day };
enum class Score : std::uint8_t { dot, cosine, l2 };

/// The rows first, first + 1, and so on.
struct RowRange {
  std::uint64_t first = 0;
};

/// Which row of an input's columns each result reads. A row past the end, as padding is, is null.
/// For Expression::given, the values themselves.
using InputRows =
    std::variant<RowRange, std::span<const NodeIndex>, std::span<const EdgeIndex>, const Column*>;

struct ExpressionNode;

/// A typed tree over constants and columns. Immutable, cheap to copy and thread-safe. Null follows
/// SQL. Recursion follows the tree, so whoever builds one from users' text bounds its depth.
class Expression {
 public:
  static constexpr std::size_t max_inputs = 64;

  /// A list of numbers is a FLOAT vector. Null takes the type of whatever it is combined with.
  static Expression constant(const Value& value);
  /// A column, read at the rows of the numbered input. `name` stands for it in key(), and so
  /// must tell it from the input's other columns.
  static Expression column(std::size_t input, StoredColumn column, std::string_view name);
  /// The same for the ids of edges.
  static Expression edge_ids(std::size_t input, const EdgeIds& ids, std::string_view name);
  /// The same for what a function gives for any rows of the input.
  static Expression computed(std::size_t input, DataType type, std::string_view name,
                             std::function<Column(std::span<const std::uint64_t>)> values);
  /// The same for values that are not there until it is evaluated.
  static Expression given(std::size_t input, DataType type, std::string_view name);

  /// Numbers compare exactly, except that a constant beside a FLOAT is first rounded to one, as an
  /// import would round it. A constant string beside a TIMESTAMP is read as a date and time.
  static Expression compare(Comparison comparison, const Expression& left, const Expression& right);
  /// Whether the value equals one of the constants, each compared as by compare().
  static Expression is_in(const Expression& value, std::span<const Value> list);
  static Expression is_null(const Expression& value);

  /// Two INTs give an INT, and throw ErrorCode::argument on overflow when evaluated. Division, and
  /// any other numbers, give a DOUBLE. Division and remainder by zero give null.
  static Expression calculate(Arithmetic arithmetic, const Expression& left,
                              const Expression& right);

  /// By bytes.
  static Expression test_text(TextTest test, const Expression& text, const Expression& part);
  /// In UTC.
  static Expression date_part(DatePart part, const Expression& time);
  /// A DOUBLE. The cosine of a vector of zeros is null.
  static Expression score(Score score, const Expression& left, const Expression& right);

  /// Every condition is evaluated for every row.
  static Expression combine(Connective connective, std::span<const Expression> conditions);
  static Expression negation(const Expression& condition);
  /// This expression, if it can be a condition. Throws otherwise.
  Expression as_condition() const;

  DataType type() const;
  bool is_constant() const;
  bool uses_input(std::size_t input) const;
  /// Equal keys mean equal results, over the same columns. Spelling makes no difference to it.
  std::string key() const;

  /// `count` results. Each input that is used has at least that many rows; others are ignored.
  /// Many rows are spread over the threads.
  Column evaluate(std::span<const InputRows> inputs, std::size_t count,
                  MemoryLimit limit = {}) const;
  /// The same for a condition: writes 1 where it is true, and 0 where it is false or null.
  void test(std::span<const InputRows> inputs, std::span<std::uint8_t> out) const;

 private:
  explicit Expression(std::shared_ptr<const ExpressionNode> node) : node_(std::move(node)) {}
  std::shared_ptr<const ExpressionNode> node_;
};

}  // namespace hopyard
