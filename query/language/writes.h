// The statements that change a database.
#pragma once

#include "query/language/host.h"

namespace hopyard {

/// Sets the answer's message and report. Throws Error.
void run_write(const ast::Write& write, const ScriptCall& call, Answer& answer);

/// Throws unless there is such a type, of the kind that the statement says.
bool is_edge_type(const Schema& schema, const ast::TypeName& type);

/// "1 row", "2 rows".
std::string counted(std::size_t count, std::string_view noun);

}  // namespace hopyard
