#include "storage/model/column_text.h"

#include <fmt/compile.h>
#include <hwy/base.h>

#include <chrono>
#include <cmath>

namespace hopyard {
namespace {

using namespace std::string_view_literals;

void append_real(TextBuffer& out, auto value, bool finite_only) {
  if (finite_only && !std::isfinite(value)) {
    out.append("null"sv);
  } else {
    fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), value);
  }
}

void append_timestamp(TextBuffer& out, std::int64_t nanoseconds) {
  using namespace std::chrono;
  constexpr std::int64_t day = 86'400'000'000'000;
  const year_month_day date(sys_days(floor<days>(std::chrono::nanoseconds(nanoseconds))));
  const hh_mm_ss time(std::chrono::nanoseconds((nanoseconds % day + day) % day));
  fmt::format_to(fmt::appender(out), FMT_COMPILE("{}-{:02}-{:02} {:02}:{:02}:{:02}.{:09}"),
                 int{date.year()}, unsigned{date.month()}, unsigned{date.day()},
                 time.hours().count(), time.minutes().count(), time.seconds().count(),
                 time.subseconds().count());
  const std::size_t last = std::string_view(out.data(), out.size()).find_last_not_of('0');
  out.resize(out[last] == '.' ? last : last + 1);
}

}  // namespace

void append_value(TextBuffer& out, const Column& column, std::size_t row, bool finite_only) {
  // Column::values would count a reference for each cell.
  const auto at = [&]<class T>(std::size_t i, T) {
    return reinterpret_cast<const T*>(column.bytes().data())[i];
  };
  const auto [kind, dim] = column.type();
  if (dim != 0) {
    for (std::size_t i = row * dim; i < (row + 1) * dim; ++i) {
      out.append(i == row * dim ? "["sv : ", "sv);
      append_real(out, kind == Kind::half ? hwy::F32FromF16(at(i, hwy::float16_t())) : at(i, 0.0F),
                  finite_only);
    }
    out.push_back(']');
  } else if (kind == Kind::float32) {
    append_real(out, at(row, 0.0F), finite_only);
  } else if (kind == Kind::float64) {
    append_real(out, at(row, 0.0), finite_only);
  } else if (kind == Kind::boolean) {
    out.append(at(row, std::uint8_t()) != 0 ? "true"sv : "false"sv);
  } else if (kind == Kind::timestamp) {
    append_timestamp(out, at(row, std::int64_t()));
  } else {
    fmt::format_to(fmt::appender(out), FMT_COMPILE("{}"), at(row, std::int64_t()));
  }
}

std::string Column::text(std::size_t row) const {
  if (device() != nullptr) return slice(row, 1).to_host().text(0);
  if (is_null(row)) return {};
  if (type_.kind == Kind::string) return std::string(string(row));
  TextBuffer out;
  append_value(out, *this, row, false);
  return fmt::to_string(out);
}

}  // namespace hopyard
