#include "storage/commit/source/conventions.h"

#include "storage/model/cast_number.h"
#include "storage/model/cast_time.h"

namespace hopyard {

void Conventions::add(const Request& request, const Mapping& mapping, std::size_t width,
                      Cells cells) {
  const TimeParser times(request.cast);
  for (std::size_t column = 0; column < mapping.size(); ++column) {
    const Positions from = mapping[column].value_or(Positions{0, 0});
    const DataType type = request.columns[column].type;
    const bool is_number = type.is_number() || from.count > 1;
    if ((!is_number && type.kind != Kind::timestamp) || from.end() > width) continue;
    for (std::size_t position = from.first; position < from.end(); ++position) {
      for (const std::string_view padded : cells(position)) {
        const std::string_view cell = trim(padded);
        std::int64_t value = 0;
        if (is_number) {
          mark_.add(decimal_mark_shown(cell));
          if (parse_integer(cell, {}, &value) != Verdict::ambiguous_number) continue;
          mark_.is_needed = true;
          has_point_in_doubt_ |= cell.contains('.');
        } else {
          order_.add(date_order_shown(cell));
          order_.is_needed =
              order_.is_needed || times.parse(cell, &value) == Verdict::ambiguous_date;
        }
      }
    }
  }
}

void Conventions::add(const Conventions& other) {
  mark_.add(other.mark_.agreed());
  order_.add(other.order_.agreed());
}

bool Conventions::are_wanting(const CastOptions& options) const {
  return order_.is_wanting() ||
         (mark_.is_wanting() && options.decimal_mark == DecimalMark::unknown);
}

CastOptions Conventions::applied_to(CastOptions options) const {
  if (options.decimal_mark == DecimalMark::unknown) options.decimal_mark = mark_.agreed();
  options.date_order = order_.agreed();
  return options;
}

}  // namespace hopyard
