// Converts values to a declared type. A value that would change on the way is refused, except that
// a fraction is rounded to the nearest FLOAT or HALF.
#pragma once

#include <hopyard/column.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/model/function_ref.h"

namespace hopyard {

/// What became of one value. All after `null` are refusals.
enum class Verdict : std::uint8_t {
  ok,
  null,
  wrong_type,
  not_number,
  not_whole,
  out_of_range,
  inexact,
  rounded_already,
  ambiguous_number,
  not_boolean,
  not_utf8,
  not_time,
  not_time_format,
  needs_time_format,
  ambiguous_date,
  no_such_date,
  not_vector,
  too_short,
  too_long,
  null_element,
  wrong_part_count,
};

/// The cause of a refusal and, where there is one, its remedy.
std::string_view describe(Verdict verdict);

/// Settles 1,234 and 1.234, which either convention can read.
enum class DecimalMark : char { unknown = 0, point = '.', comma = ',' };
/// Settles 03/04/2026.
enum class DateOrder { unknown, day_first, month_first };

struct CastOptions {
  /// A strptime pattern, or "s", "ms", "us" or "ns" since 1970. Empty for none.
  std::string time_format;
  /// The texts that mean null. Without it, NA and its like are null in every type but STRING.
  std::optional<std::vector<std::string>> nulls;
  DecimalMark decimal_mark = DecimalMark::unknown;
  DateOrder date_order = DateOrder::unknown;
};

/// Called on the caller's thread for each refused row, in order. The row becomes null.
using OnRefusal = FunctionRef<void(std::size_t row, Verdict)>;

/// The column as `type`, with the slots of nulls as Column documents them. It shares the column's
/// memory when nothing has to change.
Column cast(const Column& column, DataType type, const CastOptions& options, OnRefusal refuse);

/// As cast, from text. A view without an address is null.
Column cast_text(std::span<const std::string_view> cells, DataType type, const CastOptions& options,
                 OnRefusal refuse);

/// Whether text without surrounding blanks is null in every type but STRING.
bool means_null(std::string_view text, const CastOptions& options);

/// Row i is the elements from offsets[i] to offsets[i + 1], less offsets[0].
struct Lists {
  Column elements;
  Array<std::int64_t> offsets;
  Array<std::uint8_t> valid;  ///< As Column::valid.

  static Lists of_length(std::size_t length, std::size_t rows, Column elements,
                         Array<std::uint8_t> valid);
};

/// As cast, from lists of numbers to vectors.
Column cast_lists(const Lists& lists, DataType type, OnRefusal refuse);

/// ISO 8601, or another spelling that has only one reading. UTC unless the text gives an offset.
std::optional<Timestamp> parse_timestamp(std::string_view text);

}  // namespace hopyard
