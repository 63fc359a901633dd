#pragma once

#include <hopyard/arrow.h>

#include <memory>
#include <optional>
#include <string>

#include "storage/model/cast.h"

namespace hopyard {

/// One array of the Arrow C data interface, read without the Arrow library.
class ArrowField {
 public:
  /// Whether the other members may be used on an array of this type.
  static bool supports(const ArrowSchema& schema);
  static bool holds_lists(const ArrowSchema& schema);
  /// That of values(), or of a list's elements with its length where all lists have the same.
  static DataType type_of(const ArrowSchema& schema);

  /// Row 0 is the array's row `skip`. `owner` keeps the array alive; the caller, the schema.
  ArrowField(const ArrowSchema& schema, const ArrowArray& array, std::size_t skip,
             std::shared_ptr<const void> owner);

  /// Some rows as `type`, sharing the array's memory where they have that layout already.
  /// Refused rows count from `first`.
  Column read(std::size_t first, std::size_t count, DataType type, const CastOptions& options,
              OnRefusal refuse) const;
  bool holds_lists() const { return holds_lists(*schema_); }
  /// Some rows as they are, for a field that holds no lists. Times out of reach are null.
  Column values(std::size_t first, std::size_t count) const;
  Lists lists(std::size_t first, std::size_t count) const {
    return read_lists(start_ + first, count);
  }
  /// A row as a message shows it.
  std::string text(std::size_t row) const;

 private:
  // These take positions in the buffers, with every offset added.
  Column read_values(std::size_t at, std::size_t count, OnRefusal refuse) const;
  Column look_up(std::size_t at, std::size_t count) const;
  Lists read_lists(std::size_t at, std::size_t count) const;

  const ArrowSchema* schema_;
  const ArrowArray* array_;
  std::size_t start_;
  std::shared_ptr<const void> owner_;
  mutable std::optional<Column> dictionary_;  // Read once for all slices.
};

/// What Column::valid holds for `count` rows from position `at` of an array's bitmap.
Array<std::uint8_t> validity(const ArrowArray& array, std::size_t at, std::size_t count);

}  // namespace hopyard
