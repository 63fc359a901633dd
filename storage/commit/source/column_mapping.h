// Which of a source's columns each wanted column is read from.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "storage/commit/source/request.h"

namespace hopyard {

/// Edges without a header that are wider than this, and than they are many, lie on their side.
inline constexpr std::size_t most_edge_columns = 16;

/// Consecutive columns of a source. More than one make a vector.
struct Positions {
  std::size_t first = 0;
  std::size_t count = 1;

  std::size_t end() const { return first + count; }
  bool operator==(const Positions&) const = default;
};

/// One for each wanted column; absent where the source has none.
using Mapping = std::vector<std::optional<Positions>>;

/// For a source with these names, called `origin` in messages. Throws unless it has the keys and
/// all that the option `columns` names. `advice` ends the message about a missing key.
Mapping map_by_name(const Request& request, std::span<const std::string> names,
                    std::string_view origin, std::string_view advice = {});

/// For a source of `width` columns without names. Columns that it lacks are absent, even keys.
Mapping map_by_position(const Request& request, std::size_t width);
/// Throws unless that mapping has the keys and all that the option `columns` names.
void require_complete(const Request& request, const Mapping& mapping, std::size_t width,
                      std::string_view origin);

/// "FIRST:END", without END itself.
std::optional<Positions> parse_range(std::string_view text);
/// Those that the option `columns` gives a wanted column.
std::optional<Positions> given_positions(const Request& request, std::size_t column);

/// The name that a wanted column is looked up by; none if it is mapped to positions or left out.
std::optional<std::string_view> name_sought(const Request& request, std::size_t column);

/// How many wanted columns these names hold; 0 unless every key that is sought by name is one.
std::size_t count_matches(const Request& request, std::span<const std::string> names);

/// Whether map_by_name would find the keys.
bool names_keys(const Request& request, std::span<const std::string> names);

/// The first few, for a message.
std::string list_names(std::span<const std::string> names);

/// The positions that the mapping uses, rising.
std::vector<std::size_t> positions_used(const Mapping& mapping);

}  // namespace hopyard
