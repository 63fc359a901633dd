#include "storage/commit/source/column_names.h"

#include <algorithm>
#include <charconv>

#include "storage/model/cast_number.h"

namespace hopyard {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::string_view unnamed_prefix = "column_";

bool is_one_of(std::string_view word, Words words) {
  return std::ranges::any_of(words, [&](auto own) { return equal_ignoring_case(word, own); });
}

bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_letter(char c) { return is_upper(c) || (c >= 'a' && c <= 'z') || (c & 0x80) != 0; }

// A name without the words that only say that it is of nodes: "FromNodeId" is about "from".
struct Subject {
  explicit Subject(std::string_view name) {
    for (std::size_t at = 0, end = 1; at < name.size(); at = end++) {
      has_digits |= is_digit(name[at]);
      if (!is_letter(name[at])) continue;
      const auto starts_word = [&] {
        return is_upper(name[end]) &&
               (!is_upper(name[end - 1]) ||
                (end + 1 < name.size() && is_letter(name[end + 1]) && !is_upper(name[end + 1])));
      };
      while (end < name.size() && is_letter(name[end]) && !starts_word()) ++end;
      const std::string_view word = name.substr(at, end - at);
      if (is_one_of(word, {"id", "ids", "nid", "node", "nodeid", "vertex"})) {
        has_id = true;
      } else if (!is_one_of(word, {"n", "idx", "index"})) {
        for (const char c : word) rest += is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
      }
    }
  }

  static bool is_type(std::string_view rest, const Subject& type) {
    return !rest.empty() &&
           (rest == type.rest || rest == type.rest + "id" || std::string(rest) + "s" == type.rest);
  }
  bool names(const Subject& type) const { return rest.empty() ? has_id : is_type(rest, type); }
  bool names_end(std::size_t end, const Subject& type) const {
    const auto starts_with_one_of = [&](Words words) {
      return std::ranges::any_of(words, [&](std::string_view word) {
        return rest.starts_with(word) &&
               (rest.size() == word.size() || rest.substr(word.size()) == "id" ||
                is_type(rest.substr(word.size()), type));
      });
    };
    // Alone, start and end are more often times.
    if (has_id && rest == (end == 0 ? "start" : "end")) return true;
    return end == 0 ? starts_with_one_of({"src", "source", "from", "head", "origin"})
                    : starts_with_one_of({"dst", "dest", "destination", "target", "to", "tail"});
  }

  std::string rest;
  bool has_id = false;
  bool has_digits = false;
};

class KeyGuesser {
 public:
  KeyGuesser(const Wanted& wanted, std::span<const std::string> names,
             std::span<const std::size_t> free, std::array<bool, 2> missing, bool is_header)
      : wanted_(wanted), names_(names), missing_(missing), is_header_(is_header) {
    for (const std::size_t position : free) {
      free_.emplace_back(position, Subject(HeaderName(names[position]).name));
    }
  }

  KeyPositions guess() const {
    const auto by_type = choose([&](const Subject& name, std::size_t key) {
      return name.names(Subject(wanted_.key_types[key])) &&
             (is_header_ || (name.has_id && !name.has_digits));
    });
    const auto ids = std::ranges::count_if(free_, [](auto& own) { return own.second.has_id; });
    const auto by_direction = choose([&](const Subject& name, std::size_t key) {
      // Beside two ids, from and to may be times.
      return wanted_.keys == 2 && !name.has_digits && (name.has_id || ids < 2) &&
             name.names_end(key, Subject(wanted_.key_types[key]));
    });
    if (by_type || by_direction) return by_type ? *by_type : *by_direction;
    return is_header_ ? by_elimination() : KeyPositions();
  }

 private:
  // Each key's only match, or two that match both ends in the order of their names.
  std::optional<KeyPositions> choose(auto matches) const {
    std::array<std::vector<std::size_t>, 2> found;
    for (std::size_t key = 0; key < wanted_.keys; ++key) {
      for (const auto& [position, name] : free_) {
        if (missing_[key] && matches(name, key)) found[key].push_back(position);
      }
    }
    if (found[0].size() == 2 && found[0] == found[1]) {
      std::ranges::stable_sort(found[0], {}, [&](std::size_t at) { return names_[at]; });
      return {{found[0][0], found[0][1]}};
    }
    KeyPositions keys;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      if (!missing_[key]) continue;
      if (found[key].size() != 1) return std::nullopt;
      keys[key] = found[key][0];
    }
    return keys[0] == keys[1] ? std::nullopt : std::optional(keys);
  }

  // In a new type a wrong id shows as repeated ids, but in one that exists it would update the
  // wrong nodes. Wrong ends would make a graph.
  KeyPositions by_elimination() const {
    if (wanted_.keys == 1) {
      const bool is_first = !free_.empty() && free_[0].first == 0;
      return is_first && wanted_.is_undeclared ? KeyPositions{0} : KeyPositions();
    }
    auto ends = free_;
    std::erase_if(ends, [&](const auto& own) { return trim(names_[own.first]).empty(); });
    if (ends.size() > 2 && wanted_.is_undeclared) {
      std::erase_if(ends,
                    [](const auto& own) { return !own.second.has_id || own.second.rest.empty(); });
    }
    if (ends.size() != 2 || !missing_[0] || !missing_[1]) return {};
    const auto is_end = [&](std::size_t i, std::size_t key) {
      const Subject type(wanted_.key_types[key]);
      return ends[i].second.names_end(key, type) ||
             (wanted_.key_types[0] != wanted_.key_types[1] && ends[i].second.names(type));
    };
    if (is_end(0, 1) || is_end(1, 0)) std::swap(ends[0], ends[1]);
    if (is_end(0, 1) || is_end(1, 0)) return {};
    return {ends[0].first, ends[1].first};
  }

  const Wanted& wanted_;
  std::span<const std::string> names_;
  std::array<bool, 2> missing_;
  bool is_header_;
  std::vector<std::pair<std::size_t, Subject>> free_;
};

}  // namespace

HeaderName::HeaderName(std::string_view cell) : name(trim(cell)) {
  // Neo4j's personId:ID(Person) and :START_ID(Person), and the index that pandas saves.
  if (const std::size_t id = name.find("ID(");
      id != name.npos && name.ends_with(')') && name.contains(':')) {
    name = name.substr(0, id + 2);
  }
  if (name.ends_with(":ID")) name = "id";
  if (name == "__index_level_0__") name = "index_id";
  if (name.size() > 1 && (name[0] == '~' || name[0] == ':')) name.remove_prefix(1);
  const std::size_t colon = name.rfind(':');
  if (colon == std::string_view::npos || colon == 0) return;
  if (is_one_of(name.substr(colon + 1),
                {"byte", "short", "int", "int32", "int64", "long", "float", "double", "bool",
                 "boolean", "string", "date", "datetime"})) {
    type = name.substr(colon + 1);
    name = trim(name.substr(0, colon));
  }
}

std::string our_name(std::string_view cell, std::size_t position) {
  const std::string_view name = HeaderName(cell).name;
  return name.empty() ? std::string(unnamed_prefix) + std::to_string(position) : std::string(name);
}

std::optional<std::size_t> position_named(std::string_view name) {
  std::size_t position = 0;
  if (!name.starts_with(unnamed_prefix)) return std::nullopt;
  const auto [end, error] =
      std::from_chars(name.begin() + unnamed_prefix.size(), name.end(), position);
  return error == std::errc() && end == name.end() ? std::optional(position) : std::nullopt;
}

bool is_alike(std::string_view cell, std::string_view name) {
  return equal_ignoring_case(trim(cell), trim(name)) ||
         equal_ignoring_case(HeaderName(cell).name, trim(name));
}

bool name_different_things(std::string_view src, std::string_view dst) {
  const Subject from(HeaderName(src).name), to(HeaderName(dst).name);
  const bool are_named = (from.has_id && to.has_id) || from.rest == "item" || to.rest == "item";
  // As follower and followee do not.
  const bool are_akin = from.rest.substr(0, 4) == to.rest.substr(0, 4);
  return are_named && !are_akin && !from.rest.empty() && !to.rest.empty() && !from.names_end(0, to);
}

KeyPositions guess_keys(const Wanted& wanted, std::span<const std::string> names,
                        std::span<const std::size_t> free, std::array<bool, 2> missing,
                        bool is_header) {
  return KeyGuesser(wanted, names, free, missing, is_header).guess();
}

}  // namespace hopyard
