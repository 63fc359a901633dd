#pragma once

#include <hopyard/import.h>

#include <functional>

#include "storage/commit/source/open_source.h"

namespace hopyard {

/// Gives the condition of `where`, over what the function gives for each name in it.
using BindFilter = std::function<Expression(FunctionRef<Expression(const std::string& name)>)>;

struct ImportCall {
  const Import& import;
  BindFilter bind_filter;  ///< Empty without a condition.
};

/// One attempt at an import.
struct PlannedImport {
  bool is_of_edges() const { return call.import.of == Import::Of::edges; }
  const std::string& type() const { return call.import.type; }
  bool creates_end(std::size_t end) const {
    return makes_end_type[end] || options.on_missing == OnMissing::create;
  }

  /// What to read the source as, once its types are in the schema. Throws where the options
  /// disagree with them, and GuessFailed if `where` needs more than the start of the source.
  Wanted wanted(const Schema& schema);

  const ImportCall& call;
  OpenSource& source;
  /// Whether types are inferred from all of a source, and not guessed from its start.
  bool is_thorough;
  ImportOptions options = call.import.options;

  // Where the commit creates types.
  bool is_undeclared = false;
  std::array<bool, 2> makes_end_type{};
  std::map<std::string, Evidence> evidence;  ///< By our name for the column.
  std::vector<std::string> created;          ///< As in ImportReport.
};

/// The options that give roles, by role.
std::vector<std::pair<Role, SourceColumn>> role_options(const ImportOptions& options);
/// As the option is called.
std::string option_name(Role role);

/// Throws unless a column can hold what the source's column of that name does.
DataType inferred_type(const Evidence& evidence, std::string_view name);

}  // namespace hopyard
