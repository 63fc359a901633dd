#include <fmt/format.h>
#include <hopyard/error.h>
#include <hopyard/output.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "tools/cli/commands.h"
#include "tools/cli/progress_bar.h"

namespace hopyard::cli {
namespace {

// A database that this has created goes again if nothing gets into it.
std::vector<ImportReport> import_into(const std::string& path, std::span<const Import> imports) {
  namespace fs = std::filesystem;
  const InterruptKey key(SA_RESETHAND);
  std::error_code ignored;
  const bool was_absent = !fs::exists(fs::symlink_status(path, ignored));
  Database database = Database::open(path);
  try {
    ProgressBar bar;
    return database.import_all(imports,
                               {.should_stop = InterruptKey::pressed, .progress = bar.shower()});
  } catch (...) {
    if (was_absent && database.snapshot().version() == 0) fs::remove_all(path, ignored);
    throw;
  }
}

}  // namespace

void run_import(const ImportCommand& command) {
  if (is_address(command.database)) {
    throw Error(ErrorCode::argument, "a server reads no files; import into the database's folder");
  }
  std::vector<Import> imports = command.inputs;
  // Nodes go first, so that edges find their ends.
  std::ranges::stable_sort(imports, {}, &Import::of);
  const std::vector<ImportReport> reports = import_into(command.database, imports);
  for (const auto& [import, report] : std::views::zip(imports, reports)) {
    for (const std::string& statement : report.created) print_text(printable(statement) + ";\n");
    std::string message = fmt::format("{:?}: {} loaded, {} skipped", import.type,
                                      report.rows_loaded, report.rows_skipped);
    if (report.nodes_created != 0)
      message += fmt::format(", {} ends created", report.nodes_created);
    print_message(message);
    print_details(report);
  }
}

}  // namespace hopyard::cli
