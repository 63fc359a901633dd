#include "storage/model/cast.h"

#include <fmt/format.h>

#include "storage/model/cast_rows.h"
#include "storage/model/cast_time.h"

namespace hopyard {
namespace {

template <class From>
Verdict to_integer(From from, std::int64_t* to) {
  if constexpr (std::integral<From>) {
    *to = from;
  } else {
    // From here on, neighbouring integers share one float.
    constexpr double crowded = std::same_as<From, double>  ? 0x1p53
                               : std::same_as<From, float> ? 0x1p24
                                                           : 0x1p11;
    const double value = to_double(from);
    // pandas marks a missing integer so.
    if (std::isnan(value)) return Verdict::null;
    if (std::isinf(value)) return Verdict::out_of_range;
    if (std::abs(value) >= crowded) return Verdict::rounded_already;
    *to = static_cast<std::int64_t>(value);
    if (static_cast<double>(*to) != value) return Verdict::not_whole;
  }
  return Verdict::ok;
}

template <class To, class Convert>
Column convert_numbers(const Column& column, DataType type, OnRefusal refuse, Convert convert) {
  return with_numbers(column, [&](const auto* values) {
    return convert_rows<To>(type, column.size(), refuse, [&](std::size_t row, To* slot) {
      return column.is_null(row) ? Verdict::null : convert(values[row], slot);
    });
  });
}

Column digits_of(const Column& integers) {
  const Array<std::int64_t> values = integers.values<std::int64_t>();
  ColumnBuilder digits({Kind::string});
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (integers.is_null(row)) {
      digits.append_null();
    } else {
      const fmt::format_int text(values[row]);
      digits.append_string({text.data(), text.size()});
    }
  }
  return digits.finish();
}

Column numbers_to_times(const Column& column, const CastOptions& options, OnRefusal refuse) {
  const TimeParser parser(options);
  return convert_numbers<std::int64_t>(
      column, {Kind::timestamp}, refuse, [&]<class From>(From from, std::int64_t* slot) {
        if constexpr (std::same_as<From, std::int64_t>) {
          return parser.from_integer(from, slot);
        } else if constexpr (std::same_as<From, double>) {
          // The shortest text of a double is the fraction that was meant.
          return std::isnan(from) ? Verdict::null : parser.parse(fmt::to_string(from), slot);
        } else {
          return std::isnan(to_double(from)) ? Verdict::null : Verdict::wrong_type;
        }
      });
}

Column cast_numbers(const Column& column, DataType type, const CastOptions& options,
                    OnRefusal refuse) {
  const auto real = [](auto from, auto* slot) { return to_real(from, slot); };
  switch (type.kind) {
    case Kind::int64:
      return convert_numbers<std::int64_t>(
          column, type, refuse, [](auto from, auto* slot) { return to_integer(from, slot); });
    case Kind::float32:
      return convert_numbers<float>(column, type, refuse, real);
    case Kind::float64:
      return convert_numbers<double>(column, type, refuse, real);
    case Kind::boolean:
      return convert_numbers<std::uint8_t>(column, type, refuse, [](auto from, auto* slot) {
        const double value = to_double(from);
        *slot = value == 1;
        if (std::isnan(value)) return Verdict::null;
        return value == 0 || value == 1 ? Verdict::ok : Verdict::not_boolean;
      });
    case Kind::timestamp:
      return numbers_to_times(column, options, refuse);
    case Kind::string:
      if (column.type().kind != Kind::boolean) {
        return digits_of(cast(column, {Kind::int64}, options, refuse));
      }
      [[fallthrough]];
    default:
      return refuse_all(type, column.size(), column.valid(), refuse);
  }
}

// Copies only if the slot of some null holds anything else than it should.
Column with_clean_nulls(const Column& column) {
  if (column.valid().empty()) return column;
  const std::size_t width = column.type().width();
  std::vector<std::byte> null(width);
  write_null(column.type(), null.data());
  Buffer<std::byte> copy;
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (!column.is_null(row)) continue;
    if (std::memcmp(&column.bytes()[row * width], null.data(), width) == 0) continue;
    if (copy.empty()) copy.append(column.bytes());
    std::ranges::copy(null, &copy[row * width]);
  }
  return copy.empty() ? column : to_column(column.type(), copy.finish(), column.valid());
}

}  // namespace

std::string_view describe(Verdict verdict) {
  switch (verdict) {
    case Verdict::ok:
    case Verdict::null:
      break;
    case Verdict::wrong_type:
      return "the source's type does not convert to the declared one";
    case Verdict::not_number:
      return "not a number";
    case Verdict::not_whole:
      return "not a whole number";
    case Verdict::out_of_range:
      return "outside the range of the declared type";
    case Verdict::inexact:
      return "the declared type cannot hold it exactly";
    case Verdict::rounded_already:
      return "written as a float, so its last digits may be lost; supply an integer";
    case Verdict::ambiguous_number:
      return "ambiguous: the mark may start decimals or separate thousands; set the option "
             "decimal to '.' or ','";
    case Verdict::not_boolean:
      return "not a boolean such as true, false, yes, no, 1 or 0";
    case Verdict::not_utf8:
      return "not UTF-8; name a file's encoding with the option encoding, such as 'windows-1252'";
    case Verdict::not_time:
      return "not a time such as 2026-03-01 10:00:00; describe it with the option time_format";
    case Verdict::not_time_format:
      return "does not match time_format";
    case Verdict::needs_time_format:
      return "a number is a time only with the option time_format: 's', 'ms', 'us' or 'ns' since "
             "1970, or a pattern";
    case Verdict::ambiguous_date:
      return "ambiguous: the day or the month may come first; set the option time_format, such "
             "as '%d/%m/%Y' or '%m/%d/%Y %H:%M'";
    case Verdict::no_such_date:
      return "no such date or time of day";
    case Verdict::not_vector:
      return "not a list of numbers such as [0.5, 1]";
    case Verdict::too_short:
      return "fewer numbers than the declared length";
    case Verdict::too_long:
      return "more numbers than the declared length";
    case Verdict::null_element:
      return "a vector is null as a whole or not at all";
    case Verdict::wrong_part_count:
      return "the parts between its colons are not one for each declared number and string";
  }
  return {};
}

Array<std::uint8_t> settle(std::span<const Verdict> verdicts, OnRefusal refuse) {
  // All equal their neighbours and the first is ok: one memcmp for the usual case.
  if (verdicts.empty() || (verdicts[0] == Verdict::ok &&
                           std::memcmp(&verdicts[0], &verdicts[0] + 1, verdicts.size() - 1) == 0)) {
    return {};
  }
  Buffer<std::uint8_t> valid(verdicts.size());
  for (std::size_t row = 0; row < verdicts.size(); ++row) {
    valid[row] = verdicts[row] == Verdict::ok;
    if (verdicts[row] > Verdict::null) refuse(row, verdicts[row]);
  }
  return valid.finish();
}

Column refuse_all(DataType type, std::size_t rows, const Array<std::uint8_t>& valid,
                  OnRefusal refuse) {
  for (std::size_t row = 0; row < rows; ++row) {
    if (valid.empty() || valid[row] != 0) refuse(row, Verdict::wrong_type);
  }
  return null_column(type, rows);
}

Column cast(const Column& column, DataType type, const CastOptions& options, OnRefusal refuse) {
  const DataType from = column.type();
  if (from.kind == Kind::string) return cast_strings(column, type, options, refuse);
  if (from == type) return with_clean_nulls(column);
  if (from.is_vector()) {
    const Column elements = to_column({from.kind}, column.bytes());
    return cast_lists(Lists::of_length(from.dim, column.size(), elements, column.valid()), type,
                      refuse);
  }
  if (from.kind == Kind::timestamp || type.dim > 1) {
    return refuse_all(type, column.size(), column.valid(), refuse);
  }
  if (type.is_vector()) {
    return cast_lists(Lists::of_length(1, column.size(), column, column.valid()), type, refuse);
  }
  return cast_numbers(column, type, options, refuse);
}

}  // namespace hopyard
