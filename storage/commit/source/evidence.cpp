#include "storage/commit/source/evidence.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "storage/model/cast_number.h"
#include "storage/model/cast_time.h"

namespace hopyard {
namespace {

// In pairs. Any but the first may be other words, such as NO for Norway and F for female, unless
// both of the pair occur.
constexpr std::array<std::string_view, 10> boolean_words = {"true", "false", "yes", "no", "y",
                                                            "n",    "t",     "f",   "on", "off"};
constexpr std::string_view list_marks = " \t\r\n,;|:[](){}";
constexpr std::int64_t greatest_exact_double = std::int64_t{1} << 53;
constexpr std::int64_t greatest_exact_float = std::int64_t{1} << 24;
constexpr std::size_t exact_double_digits = 15;

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

bool has_leading_zero(std::string_view digits) {
  return digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
}

// Whether a DOUBLE would not give the number back as it is written.
bool loses_digits(std::string_view digits, double value) {
  const std::string_view mantissa = digits.substr(0, digits.find_first_of("eE"));
  if (value == 0)
    return mantissa.find_first_of("123456789") != std::string_view::npos && !mantissa.contains(',');
  const std::size_t point = digits.find('.');
  const std::size_t first = digits.find_first_not_of("0.");
  const std::size_t last = digits.find_last_not_of('0');
  if (point == std::string_view::npos ||
      last - first <= std::numeric_limits<double>::max_digits10 ||
      digits.find_first_not_of("0123456789.") != std::string_view::npos || point == 0) {
    return false;
  }
  return fmt::format("{:.{}f}", value, digits.size() - point - 1) != digits;
}

// Nearly every id is one, and needs no more looking at.
bool is_short_count(std::string_view cell) {
  return cell.size() - 1 < exact_double_digits && std::ranges::all_of(cell, is_digit) &&
         !has_leading_zero(cell);
}

}  // namespace

std::uint32_t Evidence::signs_of(std::int64_t value) {
  if (value == -1) return padding;
  return value > greatest_exact_double || value < -greatest_exact_double ? wide : integer;
}

// 0 if it is no number.
std::uint32_t Evidence::signs_of_number(std::string_view cell, DecimalMark mark) {
  double real = 0;
  const Verdict verdict = parse_real(cell, mark, &real);
  if (verdict == Verdict::not_number) return 0;
  const std::string_view digits = without_sign(cell);
  if (verdict == Verdict::out_of_range || has_leading_zero(digits)) return text;
  const auto whole =
      static_cast<std::size_t>(std::ranges::find_if_not(digits, is_digit) - digits.begin());
  std::int64_t value = 0;
  if (whole == digits.size()) {
    if (cell == "-0") return odd_number;
    return cell[0] != '+' && parse_integer(cell, mark, &value) == Verdict::ok ? signs_of(value)
                                                                              : text;
  }
  if (whole > exact_double_digits || loses_digits(digits, std::abs(real))) return text;
  if (digits.find_first_of(".,+-") == std::string_view::npos &&
      std::ranges::any_of(digits, [](char c) { return c >= 'A'; })) {
    return odd_number;
  }
  const DecimalMark shown = mark != DecimalMark::unknown ? mark : decimal_mark_shown(cell);
  const bool has_mark = digits.contains(static_cast<char>(shown));
  const std::uint32_t mark_sign = !has_mark                     ? no_sign
                                  : shown == DecimalMark::point ? decimal_point
                                                                : decimal_comma;
  if (real != std::trunc(real) || parse_integer(cell, mark, &value) != Verdict::ok)
    return fraction | mark_sign;
  if (!has_mark && digits.find_first_of("eE") == std::string_view::npos)
    return grouped | signs_of(value);
  return signs_of(value) == wide ? fraction | mark_sign
                                 : whole_fraction | mark_sign | signs_of(value);
}

std::uint32_t Evidence::note_length(std::size_t length, std::uint32_t sign) {
  if (length == 0 || length > DataType::max_dim || (length_ != 0 && length_ != length)) return text;
  length_ = static_cast<std::uint32_t>(length);
  return sign;
}

std::uint32_t Evidence::signs_of_list(std::string_view cell) {
  static constexpr auto is_mark = [] {
    std::array<bool, 256> marks{};
    for (const char c : list_marks) marks[c] = true;
    return marks;
  }();
  const auto parts = [](char c) { return is_mark[static_cast<unsigned char>(c)]; };
  bool is_evident = parts(cell[0]);
  std::size_t length = 0;
  for (const char* at = cell.begin();
       (at = std::find_if_not(at, cell.end(), parts)) != cell.end();) {
    const char* start = std::exchange(at, std::find_if(at, cell.end(), parts));
    const std::string_view digits = without_sign({start, at});
    if (length++ == 0 && digits.contains('.')) is_evident = true;
    std::int64_t value = 0;
    const bool is_long_integer = digits.size() > 7 && std::ranges::all_of(digits, is_digit);
    if (has_leading_zero(digits) ||
        (is_long_integer &&
         (parse_integer(digits, {}, &value) != Verdict::ok || value > greatest_exact_float))) {
      return text;
    }
  }
  // Such as a position on a map, or an accountant's (100).
  if (length < 3 && cell[0] != '[') return text;
  const std::uint32_t sign = note_length(length, is_evident ? vector : bare_list);
  if (sign == text) return text;
  const Column read = cast_text({&cell, 1}, {Kind::float32, length_}, {}, [](auto, auto) {});
  return read.is_null(0) ? text : sign;
}

void Evidence::add_text(std::span<const std::string_view> cells, const CastOptions& options) {
  const TimeParser times(options);
  for (std::string_view cell : cells) {
    if ((seen_ & text) != 0) return;
    if (!options.nulls && is_short_count(cell)) {
      seen_ |= integer;
      continue;
    }
    cell = trim(cell);
    if (means_null(cell, options)) continue;
    if (const std::uint32_t signs = signs_of_number(cell, options.decimal_mark)) {
      seen_ |= signs;
      continue;
    }
    const auto* word = std::ranges::find_if(
        boolean_words, [&](std::string_view own) { return equal_ignoring_case(cell, own); });
    std::int64_t nanoseconds = 0;
    const Verdict as_time = cell[0] == '[' ? Verdict::not_time : times.parse(cell, &nanoseconds);
    if (word != boolean_words.end()) {
      seen_ |= first_boolean << (word - boolean_words.begin());
    } else if (as_time == Verdict::ok || as_time == Verdict::ambiguous_date) {
      seen_ |= time;
    } else {
      seen_ |= signs_of_list(cell);
    }
  }
}

void Evidence::add(const Column& values) {
  const auto [kind, dim] = values.type();
  add_stated(values.type(), dim != 0);
  if (std::ranges::count(values.valid(), 0) == std::ssize(values)) return;
  if (dim != 0) {
    const std::uint32_t sign = note_length(dim, kind == Kind::half ? half_vector : vector);
    seen_ |= sign == text ? unusable : sign;
  } else if (kind == Kind::int64) {
    const Array<std::int64_t> numbers = values.values<std::int64_t>();
    for (std::size_t row = 0; row < numbers.size(); ++row) {
      if (!values.is_null(row)) seen_ |= signs_of(numbers[row]);
    }
  } else {
    seen_ |= kind == Kind::float64     ? typed_double
             : kind == Kind::boolean   ? first_boolean
             : kind == Kind::timestamp ? time
             : kind == Kind::string    ? text
                                       : typed_single;
  }
}

// Lists of another length than the first are for the import to refuse, with their place.
void Evidence::add(const Lists& lists) {
  for (std::size_t row = 0; length_ == 0 && row + 1 < lists.offsets.size(); ++row) {
    const std::int64_t length = lists.offsets[row + 1] - lists.offsets[row];
    if (length == 0 || (!lists.valid.empty() && lists.valid[row] == 0)) continue;
    const std::uint32_t sign =
        note_length(length, lists.elements.type().kind == Kind::half ? half_vector : vector);
    seen_ |= sign == text ? unusable : sign;
    if (sign == text) return;
  }
}

void Evidence::add_stated(DataType type, bool is_list) {
  if (is_list && (type.kind == Kind::string || type.kind == Kind::timestamp)) add_unusable();
  const bool narrows = is_list != (type.kind == Kind::half);
  stated_ = {narrows ? Kind::float32 : type.kind, type.dim};
  is_list_ = is_list;
}

void Evidence::add_hint(std::string_view type) {
  if (equal_ignoring_case(type, "string")) seen_ |= text;
  if (equal_ignoring_case(type, "float")) seen_ |= single_hint;
  if (equal_ignoring_case(type, "double")) seen_ |= double_hint;
}

void Evidence::merge(const Evidence& other) {
  seen_ |= other.seen_;
  if (other.length_ != 0) seen_ |= note_length(other.length_, 0);
  if (stated_.kind == Kind::string || other.stated_.is_vector()) {
    stated_ = other.stated_;
    is_list_ = other.is_list_;
  }
}

DataType Evidence::plain_type() const {
  if (is_empty()) return stated_;
  if (has_only(integers) && ((seen_ & hints) == 0 || (seen_ & wide) != 0)) return {Kind::int64};
  const bool is_surely_real = (seen_ & (fraction | whole_fraction | typed_reals | hints)) != 0;
  if (is_surely_real && (seen_ & marks) != marks &&
      has_only((integers & ~wide) | fraction | whole_fraction | odd_number | typed_reals)) {
    const bool is_single = seen_ == typed_single || (seen_ & hints) == single_hint;
    return {is_single ? Kind::float32 : Kind::float64};
  }
  if (has_only(time)) return {Kind::timestamp};
  if (has_only(vectors) && !has_only(bare_list)) {
    return {has_only(half_vector) ? Kind::half : Kind::float32, length_};
  }
  const std::uint32_t words = seen_ / first_boolean;
  constexpr std::uint32_t true_words = 0x155;
  const bool is_boolean = (words & 3) != 0 || (words & words >> 1 & true_words) != 0;
  return {has_only(booleans) && is_boolean ? Kind::boolean : Kind::string};
}

// Where values do not suit their role, the import refuses them with their place.
DataType Evidence::type() const {
  const DataType plain = plain_type();
  const bool is_whole =
      is_empty() ? plain.kind != Kind::string : has_only(integers | whole_fraction | typed_reals);
  switch (use) {
    case Use::plain:
      break;
    case Use::key:
      return {is_whole && (seen_ & (padding | grouped)) == 0 ? Kind::int64 : Kind::string};
    case Use::weight:
      return plain.is_number() ? plain : DataType{Kind::float64};
    case Use::label:
      return {is_whole || (!is_empty() && has_only(3 * first_boolean)) ? Kind::int64
                                                                       : Kind::string};
    case Use::time:
      return {is_whole && plain.kind != Kind::timestamp ? Kind::int64 : Kind::timestamp};
    case Use::formatted_time:
      return {Kind::timestamp};
  }
  return plain;
}

bool Evidence::allows(std::span<const std::string_view> cells, const CastOptions& options) const {
  Evidence with_them = *this;
  with_them.add_text(cells, options);
  return with_them.type() == type();
}

}  // namespace hopyard
