#include "storage/commit/source/graph_learn.h"

#include <algorithm>

#include "storage/commit/source/column_names.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::array<std::pair<Role, std::string_view>, 3> roles = {
    {{Role::weight, "weight"}, {Role::label, "label"}, {Role::time, "timestamp"}}};

bool is_text(std::string_view cell) { return HeaderName(cell).type == "string"; }

bool has_the_shape(std::span<const std::string> header, std::size_t keys) {
  if (keys == 0 || header.size() < keys) return false;
  const auto numbers = header.subspan(
      keys, header.size() - keys - (header.size() > keys && is_text(header.back()) ? 1 : 0));
  return std::ranges::none_of(header, [](auto& cell) { return HeaderName(cell).type.empty(); }) &&
         numbers.size() <= roles.size() && std::ranges::none_of(numbers, is_text);
}

std::size_t parts_of(DataType type) { return std::max(type.dim, 1U); }

}  // namespace

std::optional<Mapping> map_graph_learn(const Request& request, std::span<const std::string> header,
                                       std::span<const std::string> row, std::string_view origin) {
  if (request.wanted.is_undeclared || !request.options.columns.empty() ||
      !has_the_shape(header, request.keys)) {
    return std::nullopt;
  }
  const bool has_attributes = header.size() > request.keys && is_text(header.back());
  std::vector<std::size_t> numbers;
  for (std::size_t at = request.keys; at < header.size() - (has_attributes ? 1 : 0); ++at) {
    numbers.push_back(at);
  }
  Mapping mapping(request.columns.size());
  const auto take = [&](std::size_t column, std::string_view name) {
    const auto found =
        std::ranges::find_if(numbers, [&](auto at) { return is_alike(header[at], name); });
    if (found == numbers.end()) return false;
    mapping[column] = Positions{*found};
    numbers.erase(found);
    return true;
  };
  std::vector<std::size_t> attributes;
  std::size_t parts = 0;
  bool is_named = false;  // Whether the last cell has the name of one attribute.
  for (std::size_t column = 0; column < request.wanted.declared(); ++column) {
    const ColumnDef& declared = request.columns[column];
    if (column < request.keys) {
      mapping[column] = Positions{column};
      if (request.keys == 2 && is_alike(header[1 - column], declared.name)) return std::nullopt;
    } else if (take(column, declared.name)) {
      const auto is_role = [&](auto role) { return is_alike(declared.name, role.second); };
      if (declared.role == Role::none && std::ranges::none_of(roles, is_role)) return std::nullopt;
    } else if (declared.role == Role::none) {
      attributes.push_back(column);
      parts += parts_of(declared.type);
      is_named |= is_alike(header.back(), declared.name);
    } else if (has_attributes && is_alike(header.back(), declared.name)) {
      return std::nullopt;
    }
  }
  if (is_named && (row.empty() || std::ranges::count(row.back(), ':') + 1UZ != parts))
    return std::nullopt;

  std::vector<std::size_t> unplaced;
  for (const auto& [role, name] : roles) {
    const std::size_t column =
        std::ranges::find(request.columns, role, &ColumnDef::role) - request.columns.begin();
    if (column < mapping.size() && !mapping[column] && !take(column, name))
      unplaced.push_back(column);
  }
  std::erase_if(numbers, [&](std::size_t at) {
    return std::ranges::any_of(roles, [&](auto role) { return is_alike(header[at], role.second); });
  });
  if (!unplaced.empty() && !numbers.empty() && unplaced.size() != numbers.size()) {
    fail(ErrorCode::data,
         "{}: cannot tell which column holds {}; in Graph-Learn's files, name them weight, label "
         "and timestamp, or declare a role for each",
         origin, in_quotes(request.columns[unplaced[0]].name));
  }
  for (std::size_t i = 0; i < std::min(unplaced.size(), numbers.size()); ++i) {
    mapping[unplaced[i]] = Positions{numbers[i]};
  }
  for (std::size_t i = 0; has_attributes && i < attributes.size(); ++i) {
    mapping[attributes[i]] = Positions{header.size() + i};
  }
  return mapping;
}

void JoinedCells::next(DataType type, std::span<std::string_view> out, OnRefusal refuse) {
  const bool is_last = --left_ == 0;
  for (std::size_t row = 0; row < out.size(); ++row) {
    const std::string_view rest = std::exchange(rest_[row], {});
    out[row] = is_alone_ ? rest : std::string_view();
    if (is_alone_ || rest.data() == nullptr) continue;
    std::size_t end = 0;
    std::size_t parts = 1;
    for (; end < rest.size() && (rest[end] != ':' || parts < parts_of(type)); ++end) {
      parts += rest[end] == ':' ? 1 : 0;
    }
    if (parts < parts_of(type) || is_last != (end == rest.size())) {
      refuse(row, Verdict::wrong_part_count);
      continue;
    }
    if (end != 0) out[row] = rest.substr(0, end);
    if (!is_last) rest_[row] = rest.substr(end + 1);
  }
}

}  // namespace hopyard
