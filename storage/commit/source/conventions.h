#pragma once

#include "storage/commit/source/column_mapping.h"

namespace hopyard {

/// The decimal mark and the order of dates that some of a file's values show, and none contradicts.
class Conventions {
 public:
  /// The cells of the source's column at a position.
  using Cells = FunctionRef<std::span<const std::string_view>(std::size_t position)>;

  /// Looks at the mapped numbers and times of some rows of `width` cells.
  void add(const Request& request, const Mapping& mapping, std::size_t width, Cells cells);
  /// Whether there are values with two readings, which neither others nor the options settle.
  bool are_wanting(const CastOptions& options) const;
  /// Adds what the values of another file agree on.
  void add(const Conventions& other);
  /// Whether it has seen a number such as 1.250, and would read that as 1250.
  bool makes_thousands_of_points() const {
    return has_point_in_doubt_ && mark_.agreed() == DecimalMark::comma;
  }
  CastOptions applied_to(CastOptions options) const;

 private:
  template <class T>
  struct Agreement {
    void add(T shown) {
      if (shown == T::unknown) return;
      is_contradicted |= value != T::unknown && value != shown;
      value = shown;
    }
    T agreed() const { return is_contradicted ? T::unknown : value; }
    bool is_wanting() const { return is_needed && value == T::unknown; }

    T value = T::unknown;
    bool is_contradicted = false;
    bool is_needed = false;
  };

  Agreement<DecimalMark> mark_;
  Agreement<DateOrder> order_;
  bool has_point_in_doubt_ = false;
};

}  // namespace hopyard
