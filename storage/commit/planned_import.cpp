#include "storage/commit/planned_import.h"

#include "storage/commit/checked_reader.h"
#include "storage/commit/source/column_names.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

void require_node_options(const ImportOptions& options) {
  const auto refuse = [](std::string_view option) {
    fail(ErrorCode::argument, "{} applies to edges; a node that exists is updated", option);
  };
  if (options.mode == ImportMode::replace) refuse("mode 'replace'");
  if (options.duplicates != Duplicates::keep) refuse("duplicates");
  if (options.on_missing != OnMissing::error) refuse("on_missing");
  if (options.undirected == true || options.src_type || options.dst_type) {
    fail(ErrorCode::argument, "undirected, src_type and dst_type apply to edges");
  }
}

// The options that create a type may stay in a command that is run again.
template <class Type>
void require_agreement(const Type& type, ImportOptions& options) {
  const auto refuse = [&](std::string_view option) {
    fail(ErrorCode::schema, "the option {} disagrees with the type, which exists: {}", option,
         to_statement(type));
  };
  for (const auto& [role, given] : role_options(options)) {
    const std::optional<std::size_t> column = type.find(role);
    if (!column) refuse(option_name(role));
    const std::string& name = type.columns[*column].name;
    const auto* given_name = std::get_if<std::string>(&given);
    if (given_name != nullptr && is_alike(*given_name, name)) continue;
    if (given_name != nullptr && type.find(*given_name)) refuse(option_name(role));
    if (options.columns.try_emplace(name, given).first->second != given) refuse(option_name(role));
  }
  if constexpr (std::same_as<Type, EdgeType>) {
    if (options.undirected.value_or(type.undirected) != type.undirected) refuse("undirected");
    if (options.src_type.value_or(type.src_type) != type.src_type) refuse("src_type");
    if (options.dst_type.value_or(type.dst_type) != type.dst_type) refuse("dst_type");
  }
}

// Adds the source's other columns to the wanted ones, as the condition names them.
class FilterColumns {
 public:
  FilterColumns(PlannedImport& plan, Wanted& wanted) : plan_(plan), wanted_(wanted) {}

  Expression operator()(const std::string& name) {
    std::vector<ColumnDef>& columns = wanted_.columns;
    const std::size_t column = std::ranges::find(columns, name, &ColumnDef::name) - columns.begin();
    if (column == columns.size()) add(name);
    std::vector<std::size_t>& inputs = wanted_.filter_inputs;
    const std::size_t input = std::ranges::find(inputs, column) - inputs.begin();
    if (input == Expression::max_inputs) {
      fail(ErrorCode::limit, "where is past the limit of {} columns", Expression::max_inputs);
    }
    if (input == inputs.size()) inputs.push_back(column);
    return Expression::given(input, columns[column].type, name);
  }

 private:
  void add(const std::string& name) {
    if (surveys_.empty()) {
      surveys_ =
          plan_.source.survey({plan_.options, wanted_, plan_.source.limit()}, plan_.is_thorough);
    }
    std::optional<Evidence> evidence;
    std::vector<std::string> known;
    known.reserve(wanted_.columns.size());
    for (const ColumnDef& column : wanted_.columns) known.push_back(column.name);
    for (const Survey& survey : surveys_) {
      for (std::size_t at = 0; at < survey.names.size(); ++at) {
        std::string ours = our_name(survey.names[at], at);
        if (ours == name || is_alike(survey.names[at], name)) {
          (evidence ? *evidence : evidence.emplace()).merge(survey.columns[at]);
        }
        if (!std::ranges::contains(known, ours)) known.push_back(std::move(ours));
      }
    }
    if (!evidence) {
      throw Error(
          ErrorCode::schema,
          no_such("column", name, std::vector<std::string_view>(known.begin(), known.end())));
    }
    if (!plan_.is_thorough) wanted_.guesses[wanted_.columns.size()] = *evidence;
    wanted_.columns.push_back({name, inferred_type(*evidence, name)});
    ++wanted_.extras;
  }

  PlannedImport& plan_;
  Wanted& wanted_;
  std::vector<Survey> surveys_;
};

}  // namespace

Wanted PlannedImport::wanted(const Schema& schema) {
  if (is_of_edges()) {
    require_agreement(schema.edges[schema.edge_type(type())], options);
  } else {
    require_node_options(options);
    require_agreement(schema.nodes[schema.node_type(type())], options);
  }
  Wanted wanted =
      wanted_for(schema, type(), is_of_edges() ? RowUse::add_edges : RowUse::upsert_nodes);
  wanted.is_undeclared = is_undeclared;
  for (std::size_t column = 0; !is_thorough && column < wanted.columns.size(); ++column) {
    const auto found = evidence.find(wanted.columns[column].name);
    if (found != evidence.end()) wanted.guesses[column] = found->second;
  }
  if (is_of_edges()) {
    wanted.columns.push_back({"edge_id", {Kind::int64}});
    wanted.extras = 1;
  }
  if (!call.bind_filter) return wanted;
  try {
    FilterColumns columns(*this, wanted);
    wanted.filter = call.bind_filter(columns);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::schema && !wanted.guesses.empty()) throw GuessFailed();
    throw;
  }
  return wanted;
}

std::vector<std::pair<Role, SourceColumn>> role_options(const ImportOptions& options) {
  std::vector<std::pair<Role, SourceColumn>> roles;
  const auto add = [&](Role role, const std::optional<SourceColumn>& given) {
    if (given && !std::holds_alternative<std::monostate>(*given)) roles.emplace_back(role, *given);
  };
  add(Role::weight, options.weight);
  add(Role::label, options.label);
  add(Role::time, options.time);
  return roles;
}

std::string option_name(Role role) {
  return role == Role::weight ? "weight" : role == Role::label ? "label" : "time";
}

DataType inferred_type(const Evidence& evidence, std::string_view name) {
  if (evidence.has_type()) return evidence.type();
  fail(
      ErrorCode::data,
      "the source's column {} {}, or leave it out by mapping it to null in the option columns",
      in_quotes(name),
      evidence.lacks_length()
          ? "has no list among its first rows to show the length of its vectors; declare the type"
          : "holds neither numbers, strings, times nor lists of numbers of one length; convert it");
}

}  // namespace hopyard
