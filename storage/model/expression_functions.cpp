// Tests on strings, and the parts of a date.
#include <chrono>

#include "storage/model/expression_node.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

template <TextTest Test>
bool holds(std::string_view text, std::string_view part) {
  if constexpr (Test == TextTest::starts_with) return text.starts_with(part);
  if constexpr (Test == TextTest::ends_with) return text.ends_with(part);
  return text.find(part) != text.npos;  // NOLINT(readability-container-contains): C++20
}

template <TextTest Test>
Column test_block(const ExpressionNode& node, const RowBlock& block) {
  const Column texts = node.operands[0]->run(block);
  return with_rows<std::string_view>(*node.operands[1], block, [&](auto part, const auto& valid) {
    return make_rows<std::uint8_t>(node.type, block.count, both_valid(texts.valid(), valid),
                                   [text = row_reader<std::string_view>(texts), part](auto i) {
                                     return holds<Test>(text(i), part(i));
                                   });
  });
}

template <DatePart Part>
Column date_block(const ExpressionNode& node, const RowBlock& block) {
  using namespace std::chrono;
  const Column times = node.operands[0]->run(block);
  const auto part = [time = row_reader<std::int64_t>(times)](std::size_t i) -> std::int64_t {
    const year_month_day date{sys_days(floor<days>(nanoseconds(time(i))))};
    if constexpr (Part == DatePart::year) return static_cast<int>(date.year());
    if constexpr (Part == DatePart::month) return static_cast<unsigned>(date.month());
    return static_cast<unsigned>(date.day());
  };
  return make_rows<std::int64_t>(node.type, block.count, times.valid(), part);
}

Operand require_kind(const Operand& given, Kind kind, std::string_view function) {
  Operand operand = typed(given, {kind});
  if (operand->type == DataType{kind}) return operand;
  fail(ErrorCode::schema, "{} takes a {}, not {}", function, DataType{kind}.name(),
       operand->type.name());
}

}  // namespace

Expression Expression::test_text(TextTest test, const Expression& text, const Expression& part) {
  using enum TextTest;
  constexpr std::array names = {"starts with", "ends with", "contains"};
  constexpr std::array kernels = {test_block<starts_with>, test_block<ends_with>,
                                  test_block<contains>};
  const auto which = static_cast<std::size_t>(test);
  std::vector operands = {require_kind(text.node_, Kind::string, names[which]),
                          require_kind(part.node_, Kind::string, names[which])};
  constexpr DataType boolean{Kind::boolean};
  if (operands[1]->is_null_constant()) return Expression(constant_node(null_column(boolean, 1)));
  return Expression(operation_node({boolean, names[which], std::move(operands), kernels[which]}));
}

Expression Expression::date_part(DatePart part, const Expression& time) {
  using enum DatePart;
  constexpr std::array names = {"year", "month", "day"};
  constexpr std::array kernels = {date_block<year>, date_block<month>, date_block<day>};
  const auto which = static_cast<std::size_t>(part);
  return Expression(operation_node({{Kind::int64},
                                    names[which],
                                    {require_kind(time.node_, Kind::timestamp, names[which])},
                                    kernels[which]}));
}

}  // namespace hopyard
