// What the names in a source's header say.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "storage/commit/source/request.h"

namespace hopyard {

/// A name such as `~from` or `dist:int`, as graph tools write them, in its parts.
struct HeaderName {
  explicit HeaderName(std::string_view cell);

  std::string_view name;
  std::string_view type;  ///< Empty if it has none.
};

/// What a source's column is called in a type made from it. One without a name is `column_N`.
std::string our_name(std::string_view cell, std::size_t position);
/// The N of `column_N`.
std::optional<std::size_t> position_named(std::string_view name);

/// Whether the cell has the name, apart from ASCII case, blanks, and the marks of a HeaderName.
bool is_alike(std::string_view cell, std::string_view name);

/// Whether the names of two ends, such as `userId` and `movieId`, suggest two node types.
bool name_different_things(std::string_view src, std::string_view dst);

using KeyPositions = std::array<std::optional<std::size_t>, 2>;

/// Finds the `missing` keys under other names, such as `source` and `user_id`, among the `free`
/// positions: all of them or none. Unless the row is known to be the header, only names that data
/// would not have count.
KeyPositions guess_keys(const Wanted& wanted, std::span<const std::string> names,
                        std::span<const std::size_t> free, std::array<bool, 2> missing,
                        bool is_header);

}  // namespace hopyard
