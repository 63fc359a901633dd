#include "storage/commit/infer_types.h"

#include <fmt/format.h>

#include <deque>

#include "storage/commit/source/column_names.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr const char* default_node_type = "node";

struct NewColumn {
  std::string name;
  Evidence evidence;
  Role role = Role::none;
  std::size_t position = 0;  // In the part that it comes from.
};

struct NewType {
  std::string name;
  PlannedImport* first;
  std::array<std::string, 2> ends;  // Empty for nodes.
  bool is_from_ends = false;        // For nodes that have no source of their own.
  Evidence ids;
  std::vector<NewColumn> columns;

  bool is_of_edges() const { return !ends[0].empty(); }
};

std::string ask_for_ends(std::string_view type) {
  return fmt::format(
      "name the node types of the ends with the options src_type and dst_type, or on the command "
      "line as {}:SRC:DST=FILE",
      type);
}

// What the options say of a type before its source is read.
Wanted known_columns(const PlannedImport& plan, const std::array<std::string, 2>& key_types) {
  Wanted known{.key_types = key_types, .is_undeclared = true};
  const auto add = [&](const std::string& name) -> ColumnDef& {
    const auto found = std::ranges::find(known.columns, name, &ColumnDef::name);
    return found != known.columns.end() ? *found
                                        : known.columns.emplace_back(name, DataType{Kind::string});
  };
  if (plan.is_of_edges()) add("src");
  add(plan.is_of_edges() ? "dst" : "id");
  known.keys = known.columns.size();
  for (const auto& [name, source] : plan.options.columns) {
    if (std::holds_alternative<std::monostate>(source) || (plan.is_of_edges() && name == "edge_id"))
      continue;
    const auto* text = std::get_if<std::string>(&source);
    const std::size_t count = text != nullptr ? parse_range(*text).value_or(Positions()).count : 1;
    const bool is_key = &add(name) < known.columns.data() + known.keys;
    if (count > 1 && !is_key) {
      add(name).type = {Kind::float32, static_cast<std::uint32_t>(
                                           std::min<std::size_t>(count, DataType::max_dim))};
    }
  }
  for (const auto& [role, given] : role_options(plan.options)) {
    const auto* name = std::get_if<std::string>(&given);
    if (name == nullptr) continue;
    const auto mapped = std::ranges::find_if(
        plan.options.columns, [&](const auto& entry) { return entry.second == given; });
    const bool is_ours =
        mapped == plan.options.columns.end() || plan.options.columns.contains(*name);
    add(is_ours ? std::string(HeaderName(*name).name) : mapped->first).role = role;
  }
  if (plan.is_of_edges()) {
    add("edge_id");
    known.extras = 1;
  }
  return known;
}

// The columns of one part, apart from its keys, in its own order.
std::vector<NewColumn> columns_of(const Survey& survey, const Request& request) {
  std::vector<NewColumn> columns;
  for (std::size_t column = request.keys; column < request.wanted.declared(); ++column) {
    const std::optional<Positions>& from = survey.mapping[column];
    if (!from) continue;
    const ColumnDef& known = request.columns[column];
    columns.push_back({known.name, from->count == 1 ? survey.columns[from->first] : Evidence(),
                       known.role, from->first});
    if (from->count > 1) columns.back().evidence.add_stated(known.type, true);
  }
  const std::vector<std::size_t> used = positions_used(survey.mapping);
  for (std::size_t at = 0; at < survey.names.size(); ++at) {
    const std::string& cell = survey.names[at];
    std::string name = our_name(cell, at);
    if (std::ranges::binary_search(used, at) || request.leaves_out(name) ||
        request.leaves_out(cell))
      continue;
    const auto is_taken = [&](const std::string& own) {
      return std::ranges::contains(columns, own, &NewColumn::name) ||
             std::ranges::contains(request.columns.first(request.keys), own, &ColumnDef::name);
    };
    // Beside `label`, `~label` keeps its mark.
    if (name != cell && !cell.empty() && std::ranges::contains(survey.names, name)) name = cell;
    if (is_taken(name)) {
      fail(ErrorCode::data,
           "the source's column {} would be a second {}; give it another name, as in columns = "
           "{{other: {}}}",
           at, in_quotes(name), at);
    }
    if (cast(std::vector{name}, {Kind::string}, {}, [](std::size_t, Verdict) {}).is_null(0)) {
      fail(ErrorCode::data, "the name of the source's column {} is {}", in_quotes(name),
           describe(Verdict::not_utf8));
    }
    columns.push_back({std::move(name), survey.columns[at], Role::none, at});
  }
  std::ranges::stable_sort(columns, {}, &NewColumn::position);
  return columns;
}

// Gives out the roles that no name in the header has found. A column without a name takes the
// role's.
void place_roles(std::vector<NewColumn>& columns, ImportOptions& options) {
  for (const auto& [role, given] : role_options(options)) {
    if (std::ranges::contains(columns, role, &NewColumn::role)) continue;
    const auto* name = std::get_if<std::string>(&given);
    const auto found = std::ranges::find_if(columns, [&](const NewColumn& column) {
      if (name == nullptr) return std::cmp_equal(column.position, std::get<std::int64_t>(given));
      return columns.size() == 1 && position_named(column.name);
    });
    if (found == columns.end() || found->role != Role::none) {
      std::vector<std::string_view> known;
      known.reserve(columns.size());
      for (const NewColumn& column : columns) known.push_back(column.name);
      fail(ErrorCode::data, "for the option {}, the source has {}", option_name(role),
           no_such("free column",
                   name != nullptr ? *name : std::to_string(std::get<std::int64_t>(given)), known));
    }
    found->role = role;
    if (!position_named(found->name)) continue;
    found->name = name != nullptr ? *name : option_name(role);
    options.columns[found->name] = static_cast<std::int64_t>(found->position);
  }
}

// For a key that was only guessed.
void require_ids(const Survey& survey, const Request& request, std::size_t key) {
  const std::size_t at = survey.mapping[key]->first;
  const std::string& name = request.columns[key].name;
  Evidence values = survey.columns[at];
  const DataType plain = values.type();
  values.use = Evidence::Use::key;
  const bool is_measured = plain.kind == Kind::float64 || plain.is_vector();
  if (!is_measured || values.type().kind == Kind::int64 || request.given(key) != nullptr ||
      is_alike(survey.names[at], name))
    return;
  fail(ErrorCode::data,
       "{}: column {} has fractions, and so is unlikely to be the {}; choose that with the option "
       "columns",
       survey.origin, at, name);
}

// For ends that no option gives types to.
void require_one_kind(const NewType& type, const Survey& survey, const ImportOptions& options) {
  const std::string& src = survey.names[survey.mapping[0]->first];
  const std::string& dst = survey.names[survey.mapping[1]->first];
  if (options.src_type || options.dst_type || !name_different_things(src, dst)) return;
  fail(ErrorCode::data, "{}: {} and {} may be of different node types; {}", survey.origin,
       in_quotes(src), in_quotes(dst), ask_for_ends(type.name));
}

Evidence::Use use_of(Role role, const ImportOptions& options) {
  using enum Evidence::Use;
  if (role == Role::time) return options.time_format ? formatted_time : time;
  return role == Role::weight ? weight : role == Role::label ? label : plain;
}

class Inference {
 public:
  Inference(const Schema& schema, std::span<PlannedImport> imports)
      : schema_(schema), imports_(imports) {
    for (PlannedImport& plan : imports) {
      if (!plan.is_of_edges() && !schema.contains(plan.type())) learn(add(plan.type(), plan), plan);
    }
    for (PlannedImport& plan : imports) {
      if (plan.is_of_edges() && !schema.contains(plan.type())) learn(add_edges(plan), plan);
    }
  }

  Schema declare() {
    Schema created;
    for (const bool edges : {false, true}) {
      for (NewType& type : types_) {
        if (type.is_of_edges() == edges) declare(type, created);
      }
    }
    for (PlannedImport& plan : imports_) {
      const NewType* type = find(plan.type());
      if (type == nullptr) continue;
      for (const NewColumn& column : type->columns) plan.evidence[column.name] = column.evidence;
      if (!type->is_of_edges()) plan.evidence["id"] = type->ids;
      for (std::size_t end = 0; type->is_of_edges() && end < 2; ++end) {
        if (const NewType* nodes = created_end(*type, end, plan))
          plan.evidence[end == 0 ? "src" : "dst"] = nodes->ids;
      }
    }
    return created;
  }

 private:
  NewType* find(const std::string& name) {
    const auto found = std::ranges::find(types_, name, &NewType::name);
    return found == types_.end() ? nullptr : &*found;
  }

  NewType& add(const std::string& name, PlannedImport& plan) {
    if (NewType* type = find(name)) return *type;
    NewType& type = types_.emplace_back(name, &plan);
    type.ids.use = Evidence::Use::key;
    return type;
  }

  std::string only_node_type(const PlannedImport& plan) const {
    std::vector<std::string> names;
    names.reserve(schema_.nodes.size() + types_.size());
    for (const NodeType& type : schema_.nodes) names.push_back(type.name);
    for (const NewType& type : types_) {
      if (!type.is_of_edges()) names.push_back(type.name);
    }
    if (names.size() <= 1) return names.empty() ? default_node_type : names[0];
    fail(ErrorCode::schema, "there is no edge type {}; to create it, {}", in_quotes(plan.type()),
         ask_for_ends(plan.type()));
  }

  NewType& add_edges(PlannedImport& plan) {
    if (NewType* type = find(plan.type())) {
      if (type->is_of_edges()) return *type;
      fail(ErrorCode::schema, "{} cannot be a type of both nodes and edges",
           in_quotes(plan.type()));
    }
    const ImportOptions& options = plan.options;
    const std::array ends = {options.src_type ? *options.src_type : only_node_type(plan),
                             options.dst_type ? *options.dst_type : only_node_type(plan)};
    for (const std::string& end : ends) {
      if (end.empty() || end == plan.type()) {
        fail(ErrorCode::schema, "{} cannot be the node type of an end of {}", in_quotes(end),
             in_quotes(plan.type()));
      }
      if (!schema_.contains(end) && find(end) == nullptr) add(end, plan).is_from_ends = true;
    }
    NewType& type = add(plan.type(), plan);
    type.ends = ends;
    return type;
  }

  // The new node type that the import adds nodes to at this end, if any.
  NewType* created_end(const NewType& edges, std::size_t end, const PlannedImport& plan) {
    NewType* nodes = find(edges.ends[end]);
    const bool creates =
        nodes != nullptr && (nodes->is_from_ends || plan.options.on_missing == OnMissing::create);
    return creates ? nodes : nullptr;
  }

  void learn(NewType& type, PlannedImport& plan) {
    plan.is_undeclared = true;
    const Wanted known =
        known_columns(plan, type.is_of_edges() ? type.ends : std::array{type.name, type.name});
    const ImportOptions options = plan.options;
    const Request request(options, known, plan.source.limit());
    for (const Survey& survey : plan.source.survey(request, plan.is_thorough)) {
      if (type.is_of_edges() && type.first == &plan) require_one_kind(type, survey, options);
      for (std::size_t key = 0; key < known.keys; ++key) {
        require_ids(survey, request, key);
        NewType* nodes = type.is_of_edges() ? created_end(type, key, plan) : &type;
        plan.makes_end_type[key] = nodes != nullptr;
        if (nodes != nullptr) nodes->ids.merge(survey.columns[survey.mapping[key]->first]);
      }
      std::vector<NewColumn> columns = columns_of(survey, request);
      place_roles(columns, plan.options);
      for (NewColumn& column : columns) {
        // Files may differ in the case of a name, unless one has both.
        const auto is_respelt = [&](const NewColumn& own) {
          return is_alike(column.name, own.name) &&
                 !std::ranges::contains(columns, own.name, &NewColumn::name);
        };
        const auto respelt = std::ranges::find_if(type.columns, is_respelt);
        if (respelt != type.columns.end()) column.name = respelt->name;
        merge(type, column, options);
      }
    }
  }

  static void merge(NewType& type, const NewColumn& column, const ImportOptions& options) {
    auto known = std::ranges::find(type.columns, column.name, &NewColumn::name);
    if (known == type.columns.end()) {
      known = type.columns.insert(known, {column.name});
    }
    known->evidence.merge(column.evidence);
    if (column.role == Role::none) return;
    known->role = column.role;
    known->evidence.use = use_of(column.role, options);
  }

  static void declare(const NewType& type, Schema& created) {
    ElementType element{type.name};
    for (const NewColumn& column : type.columns) {
      element.columns.push_back(
          {column.name, inferred_type(column.evidence, column.name), column.role});
    }
    const bool undirected = type.first->options.undirected.value_or(false);
    type.first->created.push_back(
        type.is_of_edges()
            ? to_statement(
                  created.edges.emplace_back(element, type.ends[0], type.ends[1], undirected))
            : to_statement(created.nodes.emplace_back(element, type.ids.type().kind)));
  }

  const Schema& schema_;
  std::span<PlannedImport> imports_;
  std::deque<NewType> types_;
};

}  // namespace

Schema infer_types(const Schema& schema, std::span<PlannedImport> imports) {
  return Inference(schema, imports).declare();
}

}  // namespace hopyard
