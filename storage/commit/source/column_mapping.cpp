#include "storage/commit/source/column_mapping.h"

#include <algorithm>
#include <charconv>

#include "storage/commit/source/column_names.h"
#include "storage/model/cast_number.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::size_t most_listed = 30;

// Whether the option `columns` says where it is.
bool is_mapped(const Request& request, std::size_t column) {
  return request.given(column) != nullptr && !request.leaves_out(request.columns[column].name);
}

bool is_sought(const Request& request, std::string_view name) {
  for (std::size_t column = 0; column < request.wanted.declared(); ++column) {
    if (name_sought(request, column) == name) return true;
  }
  return false;
}

std::optional<Positions> find_name(const Request& request, std::span<const std::string> names,
                                   std::string_view name, std::string_view origin) {
  const bool exact = std::ranges::find(names, name) != names.end();
  std::optional<Positions> found;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool is_it =
        trim(names[at]).empty() ? position_named(name) == at : is_alike(names[at], name);
    // A column that is exactly another's is never loosely this one's.
    if (exact ? names[at] != name : !is_it || is_sought(request, names[at])) continue;
    if (found) {
      fail(ErrorCode::data,
           "{}: the name {} is ambiguous, as column {} is {} and column {} is {}; give a position "
           "in the option columns",
           origin, in_quotes(name), found->first, in_quotes(names[found->first]), at,
           in_quotes(names[at]));
    }
    found = Positions{at};
  }
  return found;
}

[[noreturn]] void fail_too_narrow(const ColumnDef& column, std::size_t width,
                                  std::string_view origin) {
  fail(ErrorCode::data, "{} has {} column{}, too few to hold {} (positions count from 0)", origin,
       width, width == 1 ? "" : "s", in_quotes(column.name));
}

// The keys that are neither mapped nor under their own names.
std::array<bool, 2> missing_keys(const Request& request, std::span<const std::string> names) {
  std::array<bool, 2> missing{};
  for (std::size_t key = 0; key < request.keys; ++key) {
    const auto is_it = [&](const std::string& name) {
      return is_alike(name, request.columns[key].name);
    };
    missing[key] = request.given(key) == nullptr && std::ranges::none_of(names, is_it);
  }
  return missing;
}

KeyPositions guess_missing_keys(const Request& request, std::span<const std::string> names,
                                bool is_header) {
  const std::array<bool, 2> missing = missing_keys(request, names);
  if (!missing[0] && !missing[1]) return {};
  std::vector<bool> is_taken(names.size());
  for (std::size_t column = 0; column < request.wanted.declared(); ++column) {
    const std::optional<std::string_view> name = name_sought(request, column);
    const Positions given = given_positions(request, column).value_or(Positions{0, 0});
    // Columns that the source has declared were free when its keys were guessed.
    if (request.wanted.is_undeclared && column >= request.keys && !is_mapped(request, column) &&
        request.columns[column].role == Role::none) {
      continue;
    }
    for (std::size_t at = 0; at < names.size(); ++at) {
      if (name ? is_alike(names[at], *name) : at - given.first < given.count) is_taken[at] = true;
    }
  }
  std::vector<std::size_t> free;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const bool is_left_out = request.leaves_out(our_name(names[at], at));
    if (!is_taken[at] && !is_left_out && !is_alike(names[at], "edge_id")) free.push_back(at);
  }
  // A row with the name of every other declared column is a header, if the rest are no numbers.
  const auto has_digit = [&](std::size_t at) { return std::ranges::any_of(names[at], is_digit); };
  const std::size_t others = request.wanted.declared() - request.keys;
  is_header |= !request.wanted.is_undeclared && others != 0 && free.size() <= request.keys &&
               std::cmp_greater_equal(std::ranges::count(is_taken, true), others) &&
               std::ranges::none_of(free, has_digit);
  return guess_keys(request.wanted, names, free, missing, is_header);
}

}  // namespace

std::optional<Positions> parse_range(std::string_view text) {
  std::size_t first = 0;
  std::size_t end = 0;
  const auto colon = std::from_chars(text.begin(), text.end(), first);
  if (colon.ec != std::errc() || colon.ptr == text.end() || *colon.ptr != ':') return std::nullopt;
  const auto rest = std::from_chars(colon.ptr + 1, text.end(), end);
  if (rest.ec != std::errc() || rest.ptr != text.end()) return std::nullopt;
  return Positions{first, end - std::min(first, end)};
}

std::optional<Positions> given_positions(const Request& request, std::size_t column) {
  const SourceColumn* source = request.given(column);
  if (source == nullptr || std::holds_alternative<std::monostate>(*source)) return std::nullopt;
  if (const auto* position = std::get_if<std::int64_t>(source)) {
    return Positions{static_cast<std::size_t>(*position)};
  }
  const std::optional<Positions> range = parse_range(std::get<std::string>(*source));
  const ColumnDef& wanted = request.columns[column];
  if (range && range->count != std::max(wanted.type.dim, 1U)) {
    fail(ErrorCode::argument, "the range {} has {} columns, without its end, but {} is {}",
         in_quotes(std::get<std::string>(*source)), range->count, in_quotes(wanted.name),
         wanted.type.name());
  }
  return range;
}

std::optional<std::string_view> name_sought(const Request& request, std::size_t column) {
  const SourceColumn* source = request.given(column);
  if (source == nullptr) return request.columns[column].name;
  if (!is_mapped(request, column) || given_positions(request, column)) return std::nullopt;
  return std::get<std::string>(*source);
}

Mapping map_by_name(const Request& request, std::span<const std::string> names,
                    std::string_view origin, std::string_view advice) {
  const KeyPositions guessed = guess_missing_keys(request, names, /*is_header=*/true);
  Mapping mapping;
  for (std::size_t column = 0; column < request.columns.size(); ++column) {
    const std::optional<std::string_view> name = name_sought(request, column);
    std::optional<Positions> found =
        name ? find_name(request, names, *name, origin) : given_positions(request, column);
    if (column < request.keys && guessed[column]) found = Positions{*guessed[column]};
    if (found && found->end() > names.size()) {
      fail_too_narrow(request.columns[column], names.size(), origin);
    }
    if (!found && is_mapped(request, column)) {
      const std::vector<std::string_view> known(names.begin(), names.end());
      fail(ErrorCode::data, "{} has {}", origin, no_such("column", *name, known));
    }
    if (!found && column < request.keys) {
      fail(ErrorCode::data, "{} has no column {}; it has {}. Choose one with the option columns{}",
           origin, in_quotes(*name), list_names(names), advice);
    }
    mapping.push_back(found);
  }
  return mapping;
}

Mapping map_by_position(const Request& request, std::size_t width) {
  Mapping mapping;
  for (std::size_t column = 0; column < request.columns.size(); ++column) {
    mapping.push_back(given_positions(request, column));
  }
  const std::vector<std::size_t> taken = positions_used(mapping);
  std::size_t next = 0;
  for (std::size_t column = 0; column < mapping.size(); ++column) {
    if (request.given(column) == nullptr) {
      while (std::ranges::binary_search(taken, next)) ++next;
      if (const auto position = position_named(request.columns[column].name)) {
        mapping[column] = Positions{std::min(*position, width)};
      } else if (column <
                 (request.wanted.is_undeclared ? request.keys : request.wanted.declared())) {
        mapping[column] = Positions{next};
      }
    }
    if (mapping[column]) next = mapping[column]->end();
    if (next > width) mapping[column].reset();
  }
  return mapping;
}

void require_complete(const Request& request, const Mapping& mapping, std::size_t width,
                      std::string_view origin) {
  for (std::size_t column = 0; column < mapping.size(); ++column) {
    const bool is_given = is_mapped(request, column);
    if (mapping[column] || (!is_given && column >= request.keys)) continue;
    if (const auto name = name_sought(request, column); is_given && name) {
      fail(ErrorCode::data, "{} has no header, so the option columns needs a position, not {}",
           origin, in_quotes(*name));
    }
    fail_too_narrow(request.columns[column], width, origin);
  }
}

std::size_t count_matches(const Request& request, std::span<const std::string> names) {
  const KeyPositions guessed = guess_missing_keys(request, names, /*is_header=*/false);
  std::size_t matches = 0;
  for (std::size_t column = 0; column < request.wanted.declared(); ++column) {
    const std::optional<std::string_view> name = name_sought(request, column);
    const bool is_key = column < request.keys;
    if (!name || (request.wanted.is_undeclared && !is_key && !is_mapped(request, column))) continue;
    if ((is_key && guessed[column]) ||
        std::ranges::any_of(names, [&](const auto& other) { return is_alike(other, *name); })) {
      ++matches;
    } else if (is_key) {
      return 0;
    }
  }
  return matches;
}

bool names_keys(const Request& request, std::span<const std::string> names) {
  const KeyPositions guessed = guess_missing_keys(request, names, /*is_header=*/true);
  return guessed[0] || guessed[1] || missing_keys(request, names) == std::array{false, false};
}

std::string list_names(std::span<const std::string> names) {
  std::string list;
  for (const std::string& name : names.first(std::min(names.size(), most_listed))) {
    list += (list.empty() ? "" : ", ") + in_quotes(name);
  }
  if (names.size() > most_listed) list += ", ...";
  return names.empty() ? "none" : list;
}

std::vector<std::size_t> positions_used(const Mapping& mapping) {
  std::vector<std::size_t> used;
  for (const std::optional<Positions>& positions : mapping) {
    for (std::size_t i = 0; positions && i < positions->count; ++i) {
      used.push_back(positions->first + i);
    }
  }
  std::ranges::sort(used);
  used.erase(std::ranges::unique(used).begin(), used.end());
  return used;
}

}  // namespace hopyard
