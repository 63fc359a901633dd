// What a column's values show of its type.
#pragma once

#include <exception>

#include "storage/model/cast.h"

namespace hopyard {

/// Gives the narrowest type that loses nothing of the values that it has seen.
class Evidence {
 public:
  /// What the column is for, which limits its types.
  enum class Use : std::uint8_t { plain, key, weight, label, time, formatted_time };

  /// A view without an address is null.
  void add_text(std::span<const std::string_view> cells, const CastOptions& options);
  /// Values that have a type already.
  void add(const Column& values);
  void add(const Lists& lists);
  /// The type that the source states, for when all values are null. A list of any length has 0.
  void add_stated(DataType type, bool is_list);
  /// The type in a header such as `dist:int`.
  void add_hint(std::string_view type);
  void add_unusable() { seen_ |= unusable; }
  /// Beside decimal points, 1,2 is more likely a list.
  void rule_out_decimal_comma() { seen_ |= (seen_ & decimal_comma) != 0 ? text : no_sign; }
  void merge(const Evidence& other);

  bool is_empty() const { return (seen_ & ~hints) == 0; }
  bool shows_decimal_point() const {
    return (seen_ & decimal_point) != 0 && plain_type().is_number();
  }
  /// Whether further values may settle that it has a type.
  bool lacks_length() const { return is_empty() && is_list_ && !stated_.is_vector(); }
  /// False for values that no column can hold.
  bool has_type() const { return (seen_ & unusable) == 0 && !lacks_length(); }
  DataType type() const;
  /// Whether the cells would leave the type as it is.
  bool allows(std::span<const std::string_view> cells, const CastOptions& options) const;

  Use use = Use::plain;

 private:
  enum Sign : std::uint32_t {
    no_sign = 0,
    integer = 1 << 0,
    wide = 1 << 1,     // An integer that a DOUBLE may not hold.
    padding = 1 << 2,  // The integer -1.
    grouped = 1 << 3,  // An integer such as 1,234,567.
    fraction = 1 << 4,
    odd_number = 1 << 5,  // Such as 12E3 and inf, which are as likely to be codes.
    typed_single = 1 << 6,
    typed_double = 1 << 7,
    time = 1 << 8,
    text = 1 << 9,
    vector = 1 << 10,
    bare_list = 1 << 11,  // Such as 555 1234, which is as likely to be text.
    half_vector = 1 << 12,
    unusable = 1 << 13,
    single_hint = 1 << 14,
    double_hint = 1 << 15,
    whole_fraction = 1 << 16,  // Such as 2.0 and 1e+05, as pandas and R write integers.
    decimal_point = 1 << 17,
    decimal_comma = 1 << 18,
    first_boolean = 1 << 19,  // And a further bit for each spelling.
  };
  static constexpr std::uint32_t integers = integer | wide | padding | grouped;
  static constexpr std::uint32_t marks = decimal_point | decimal_comma;
  static constexpr std::uint32_t typed_reals = typed_single | typed_double;
  static constexpr std::uint32_t vectors = vector | bare_list | half_vector;
  static constexpr std::uint32_t hints = single_hint | double_hint;
  static constexpr std::uint32_t booleans = ~(first_boolean - 1);

  static std::uint32_t signs_of(std::int64_t value);
  static std::uint32_t signs_of_number(std::string_view cell, DecimalMark mark);
  std::uint32_t signs_of_list(std::string_view cell);
  std::uint32_t note_length(std::size_t length, std::uint32_t sign);
  bool has_only(std::uint32_t signs) const { return (seen_ & ~(signs | hints | marks)) == 0; }
  DataType plain_type() const;

  std::uint32_t seen_ = 0;
  std::uint32_t length_ = 0;
  DataType stated_{Kind::string};
  bool is_list_ = false;
};

/// A value has come that the types guessed from the start of a source do not allow.
struct GuessFailed : std::exception {};

}  // namespace hopyard
