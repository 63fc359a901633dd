#include "storage/commit/given_rows.h"

#include <filesystem>

#include "storage/model/fail.h"
#include "storage/store/file.h"

namespace hopyard {

GivenRows::GivenRows(const Schema& schema, std::string_view type, RowUse use, const Source& source,
                     const ImportOptions& options)
    : type(type), use(use), wanted(wanted_columns(schema, type, use)), columns(wanted.size()) {
  const auto refuse_if = [](bool is_given, std::string_view option) {
    if (is_given) fail(ErrorCode::argument, "{} is for imports, and not for transactions", option);
  };
  refuse_if(options.mode.has_value(), "mode");
  refuse_if(options.on_error != OnError::error, "on_error");
  refuse_if(options.where.has_value(), "where");
  refuse_if(options.weight || options.label || options.time || options.undirected ||
                options.src_type || options.dst_type,
            "an option that creates a type");
  const auto make_spool = [] {
    return workspace_in(std::filesystem::temp_directory_path(), {}).make_spool();
  };
  OpenSource open(source, {.make_spool = make_spool});
  const Wanted read_as = wanted_for(schema, type, use);
  ImportReport report;
  CheckedReader reader(open, options, read_as, use, type, report);
  std::vector<std::optional<ColumnBuilder>> builders(wanted.size());
  while (const std::optional<RowBatch> batch = reader.next()) {
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (size == 0 && batch->columns[i]) builders[i].emplace(wanted[i].type);
      if (builders[i].has_value() != batch->columns[i].has_value()) {
        fail(ErrorCode::data, "only some of the files have the column {}",
             in_quotes(wanted[i].name));
      }
      if (builders[i]) builders[i]->append(*batch->columns[i]);
    }
    size += batch->size;
  }
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (builders[i]) columns[i] = builders[i]->finish();
  }
  const bool names_edges = use == RowUse::update_edges || use == RowUse::delete_edges;
  if (names_edges && size != 0 && !columns[0] && !(columns[1] && columns[2])) {
    fail(ErrorCode::data, "name the edges with a column edge_id, or with src and dst");
  }
}

GivenRows GivenRows::as_of(const Schema& schema) const {
  if (wanted == wanted_columns(schema, type, use)) return *this;
  Table table;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (columns[i]) table.push_back({wanted[i].name, *columns[i]});
  }
  return {schema, type, use, std::move(table), {}};
}

}  // namespace hopyard
