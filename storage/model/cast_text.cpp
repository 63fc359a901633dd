#include <boost/locale/utf.hpp>

#include <array>

#include "storage/model/cast_number.h"
#include "storage/model/cast_rows.h"
#include "storage/model/cast_time.h"

namespace hopyard {
namespace {

using Cells = std::span<const std::string_view>;

constexpr std::array<std::string_view, 9> null_words = {"na",   "n/a", "#n/a", "<na>", "null",
                                                        "none", "nan", "nat",  "\\n"};
constexpr std::array<std::string_view, 5> true_words = {"true", "t", "yes", "y", "on"};
constexpr std::array<std::string_view, 5> false_words = {"false", "f", "no", "n", "off"};

bool is_one_of(std::string_view text, Cells words) {
  return std::ranges::any_of(words, [&](auto word) { return equal_ignoring_case(text, word); });
}

bool is_listed_null(std::string_view text, const CastOptions& options) {
  return options.nulls && std::ranges::find(*options.nulls, text) != options.nulls->end();
}

bool is_ascii(std::string_view text) {
  std::uint64_t bits = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    bits |= word;
  }
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return (bits & 0x8080808080808080) == 0;
}

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  if (is_ascii(text)) return true;
  for (const char* at = text.begin(); at != text.end();) {
    const utf::code_point point = utf::utf_traits<char>::decode(at, text.end());
    if (point == utf::illegal || point == utf::incomplete) return false;
  }
  return true;
}

// Whether a STRING column can stay as it is.
bool is_clean(const Column& column) {
  const std::int64_t* offsets = column.offsets().data();
  const char* bytes = reinterpret_cast<const char*>(column.bytes().data());
  const bool ascii = is_ascii({bytes + offsets[0], bytes + offsets[column.size()]});
  if (ascii && column.valid().empty()) return true;
  for (std::size_t row = 0; row < column.size(); ++row) {
    const std::string_view text = column.string(row);
    if (column.is_null(row) ? !text.empty() : !ascii && !is_utf8(text)) return false;
  }
  return true;
}

Column to_strings(Cells cells, const CastOptions& options, OnRefusal refuse) {
  std::size_t total = 0;
  for (const std::string_view cell : cells) total += cell.size();
  Buffer<char> bytes(total);
  Buffer<std::int64_t> offsets(cells.size() + 1);
  Buffer<Verdict> verdicts(cells.size());
  const auto copy = [&](auto is_valid) {
    char* end = bytes.data();
    offsets[0] = 0;
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const std::string_view cell = cells[row];
      const bool is_null = cell.data() == nullptr || is_listed_null(cell, options);
      verdicts[row] = is_null ? Verdict::null : is_valid(cell) ? Verdict::ok : Verdict::not_utf8;
      if (verdicts[row] == Verdict::ok) end = std::ranges::copy(cell, end).out;
      offsets[row + 1] = end - bytes.data();
    }
    return std::string_view(bytes.data(), end);
  };
  // Most text is ASCII, which is quicker to see in all of it at once.
  std::string_view all = copy([](std::string_view) { return true; });
  if (!is_ascii(all)) all = copy(is_utf8);
  bytes.resize(all.size());
  return Column({Kind::string}, cells.size(), bytes.finish().as<std::byte>(), offsets.finish(),
                settle(verdicts, refuse));
}

Verdict parse_boolean(std::string_view text, std::uint8_t* out) {
  *out = text == "1" || text == "1.0" || is_one_of(text, true_words);
  const bool known = *out != 0 || text == "0" || text == "0.0" || is_one_of(text, false_words);
  return known ? Verdict::ok : Verdict::not_boolean;
}

std::string_view without_brackets(std::string_view text) {
  for (const std::string_view pair : {"[]", "()", "{}"}) {
    if (text.starts_with(pair[0]) && text.ends_with(pair[1])) {
      return trim(text.substr(1, text.size() - 2));
    }
  }
  return text;
}

// Removes what parts two numbers and gives its mark: a space for blanks alone, 0 for nothing.
char take_separator(std::string_view& text) {
  char mark = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (is_blank(c)) {
      if (mark == 0) mark = ' ';
    } else if (mark <= ' ' && (c == ',' || c == ';' || c == '|' || c == ':')) {
      mark = c;
    } else {
      break;
    }
  }
  return mark;
}

template <class T>
Verdict parse_vector(std::string_view text, std::size_t dim, T* out) {
  text = without_brackets(text);
  char first_mark = 0;
  for (std::size_t i = 0; i < dim; ++i) {
    if (text.empty()) return Verdict::too_short;
    std::conditional_t<std::same_as<T, Half>, double, float> value = 0;
    Verdict verdict = take_real(text, &value);
    if (verdict == Verdict::ok) verdict = to_real(value, out + i);
    if (verdict != Verdict::ok)
      return verdict == Verdict::not_number ? Verdict::not_vector : verdict;
    if (text.empty()) continue;
    // One mark throughout, so that "0,5;1,5" is never four numbers.
    const char mark = take_separator(text);
    if (i == 0) first_mark = mark;
    if (mark == 0 || mark != first_mark) return Verdict::not_vector;
  }
  return text.empty() ? Verdict::ok : Verdict::too_long;
}

template <class T, class Parse>
Column parse_cells(Cells cells, DataType type, const CastOptions& options, OnRefusal refuse,
                   Parse parse) {
  return convert_rows<T>(type, cells.size(), refuse, [&](std::size_t row, T* slot) {
    const std::string_view text = trim(cells[row]);
    if (text.empty() || is_listed_null(text, options)) return Verdict::null;
    const Verdict verdict = parse(text, slot);
    return verdict != Verdict::ok && means_null(text, options) ? Verdict::null : verdict;
  });
}

}  // namespace

bool means_null(std::string_view text, const CastOptions& options) {
  return text.empty() ||
         (options.nulls ? is_listed_null(text, options) : is_one_of(text, null_words));
}

Column cast_text(Cells cells, DataType type, const CastOptions& options, OnRefusal refuse) {
  const DecimalMark mark = options.decimal_mark;
  const auto real = [=](auto text, auto* slot) { return parse_real(text, mark, slot); };
  const auto vector = [=](auto text, auto* slot) { return parse_vector(text, type.dim, slot); };
  switch (type.kind) {
    case Kind::int64:
      return parse_cells<std::int64_t>(cells, type, options, refuse, [=](auto text, auto* slot) {
        const Verdict verdict = parse_integer(text, mark, slot);
        if (verdict != Verdict::not_number) [[likely]]
          return verdict;
        // As a source's BOOL column converts.
        *slot = equal_ignoring_case(text, true_words[0]) ? 1 : 0;
        return *slot == 1 || equal_ignoring_case(text, false_words[0]) ? Verdict::ok : verdict;
      });
    case Kind::float32:
      return type.is_vector() ? parse_cells<float>(cells, type, options, refuse, vector)
                              : parse_cells<float>(cells, type, options, refuse, real);
    case Kind::float64:
      return parse_cells<double>(cells, type, options, refuse, real);
    case Kind::half:
      return parse_cells<Half>(cells, type, options, refuse, vector);
    case Kind::boolean:
      return parse_cells<std::uint8_t>(cells, type, options, refuse, parse_boolean);
    case Kind::timestamp: {
      const TimeParser parser(options);
      return parse_cells<std::int64_t>(cells, type, options, refuse, [&](auto text, auto* slot) {
        return parser.parse(text, slot);
      });
    }
    case Kind::string:
      break;
  }
  return to_strings(cells, options, refuse);
}

Column cast_strings(const Column& column, DataType type, const CastOptions& options,
                    OnRefusal refuse) {
  if (type == column.type() && !options.nulls && is_clean(column)) return column;
  Buffer<std::string_view> cells(column.size(), {});
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (column.is_null(row)) continue;
    // A column of empty strings has no bytes to point into.
    cells[row] = column.string(row).empty() ? "" : column.string(row);
  }
  return cast_text(cells, type, options, refuse);
}

}  // namespace hopyard
