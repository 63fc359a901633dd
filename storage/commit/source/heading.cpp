#include "storage/commit/source/heading.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/commit/source/column_names.h"
#include "storage/model/fail.h"

namespace hopyard {

bool Heading::has_names() const { return !std::ranges::all_of(names, &std::string::empty); }

void require_agreement(const Request& request, const Heading& first, const Heading& other) {
  if (first.has_names() != other.has_names()) {
    const auto [named, unnamed] =
        first.has_names() ? std::tie(first, other) : std::tie(other, first);
    const auto agree = [](const auto& own, const auto& by_order) {
      return !own || !by_order || own == by_order;
    };
    if (std::ranges::equal(named.mapping, unnamed.mapping, agree) && !request.wanted.is_undeclared)
      return;
    fail(ErrorCode::data,
         "{} has a header and {} has none; declare the type with its columns in their order, or "
         "join the files",
         named.origin, unnamed.origin);
  }
  for (std::size_t key = 0; first.has_names() && key < request.keys; ++key) {
    const std::string& name = first.names[first.mapping[key]->first];
    const std::string& own = other.names[other.mapping[key]->first];
    if (request.given(key) != nullptr || own == name || !std::ranges::contains(other.names, name))
      continue;
    fail(ErrorCode::data,
         "{} would be the column {} of {}, but {} of {}; choose with the option columns",
         request.columns[key].name, in_quotes(name), first.origin, in_quotes(own), other.origin);
  }
}

void require_left_out(const Request& request, const Heading& heading) {
  std::vector<std::string> known;
  for (const ColumnDef& column : request.columns) known.push_back(column.name);
  for (std::size_t at = 0; at < heading.names.size(); ++at)
    known.push_back(our_name(heading.names[at], at));
  for (const auto& [name, source] : request.options.columns) {
    if (!request.leaves_out(name) || std::ranges::contains(known, name) ||
        std::ranges::contains(heading.names, name))
      continue;
    fail(ErrorCode::data, "in the option columns: {}",
         no_such("column", name, std::vector<std::string_view>(known.begin(), known.end())));
  }
}

std::vector<std::string> notes_on(const Request& request, const Heading& heading) {
  std::vector<std::string> notes;
  for (std::size_t key = 0; key < request.keys; ++key) {
    const std::size_t at = heading.mapping[key]->first;
    if (heading.names[at].empty() || request.given(key) != nullptr ||
        is_alike(heading.names[at], request.columns[key].name))
      continue;
    notes.push_back(fmt::format("{} is the column {}", request.columns[key].name,
                                in_quotes(our_name(heading.names[at], at))));
  }
  const std::vector<std::size_t> used = positions_used(heading.mapping);
  std::vector<std::string> unused;
  for (std::size_t at = 0; at < heading.names.size(); ++at) {
    // The last cell of Graph-Learn's files is read as the positions after it.
    const bool is_joined = at + 1 == heading.names.size() && !used.empty() && used.back() > at;
    std::string name = our_name(heading.names[at], at);
    if (!std::ranges::binary_search(used, at) && !is_joined && !request.leaves_out(name))
      unused.push_back(std::move(name));
  }
  if (!unused.empty()) notes.push_back("not declared, and so ignored: " + list_names(unused));
  return notes;
}

}  // namespace hopyard
