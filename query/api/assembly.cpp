// What the layers below do for the engines that cannot link them.
#include <hopyard/assembly.h>

#include "query/api/access.h"
#include "query/api/local_snapshot.h"
#include "query/language/binder/edge_filter.h"
#include "query/language/binder/row_filter.h"
#include "sampler/edge_filter.h"
#include "storage/commit/checked_reader.h"
#include "storage/commit/source/paths.h"
#include "storage/model/arrow_table.h"
#include "storage/model/padding_ids.h"
#include "storage/model/take.h"
#include "storage/store/file.h"

namespace hopyard::detail {

Column take_rows(const Column& column, std::span<const std::int64_t> rows) {
  return take(column, std::span(Array(rows).as<EdgeIndex>()));
}

Column take_ids(const Column& ids, std::span<const std::int64_t> rows) {
  return with_padding_ids(take_rows(ids, rows));
}

Column concatenate(DataType type, std::span<const Column> parts) {
  if (parts.size() == 1 && parts[0].type() == type) return parts[0];
  ColumnBuilder all(type);
  for (const Column& part : parts) {
    if (part.type() != type) {
      fail(ErrorCode::argument, "{} is no part of {}", part.type().name(), type.name());
    }
    all.append(part);
  }
  return all.finish();
}

std::shared_ptr<void> allocate_bytes(std::size_t size) { return allocate(size, 1); }

void require_memory(std::size_t count, std::size_t element_size) {
  MemoryLimit().require(count, element_size);
}

Table read_stream(ArrowArrayStream& stream) { return read_whole_stream(stream); }

bool reads_neighbor(const Snapshot& embedded, std::string_view edge, std::string_view condition) {
  const Graph& graph = dynamic_cast<const LocalSnapshot&>(Access::engine(embedded)).graph();
  return bind_edge_filter(graph, find_relation(graph.schema, edge), condition, false)
      .uses_input(neighbor_input);
}

std::vector<std::string> files_of(const Files& files) { return list_files(files); }

struct TypedRows::State {
  State(Schema declared, Import given) : schema(std::move(declared)), import(std::move(given)) {}

  static Workspace workspace() { return workspace_in(std::filesystem::temp_directory_path(), {}); }

  Schema schema;
  Import import;
  ImportCall call{import, import.options.where ? row_filter(*import.options.where) : nullptr};
  OpenSource source{import.source, workspace()};
  PlannedImport plan{call, source, /*is_thorough=*/true};
  Wanted wanted = plan.wanted(schema);
  ImportReport report;
  CheckedReader reader{source,      plan.options,
                       wanted,      plan.is_of_edges() ? RowUse::add_edges : RowUse::upsert_nodes,
                       import.type, report};
  LabelNames labels{{.name = import.type}};
};

TypedRows::TypedRows(const Schema& schema, Import import)
    : state_(std::make_unique<State>(schema, std::move(import))) {}

TypedRows::~TypedRows() = default;

std::optional<Table> TypedRows::next() {
  const std::optional<RowBatch> batch = state_->reader.next();
  if (!batch) return std::nullopt;
  const Array<NodeIndex> rows = accepted_rows(*batch);
  state_->reader.note_labels(*batch, rows, state_->labels);
  state_->report.rows_loaded += rows.size();
  const std::vector<ColumnDef>& wanted = state_->wanted.columns;
  Table table;
  for (Column& column : state_->reader.pick(*batch, rows, 0)) {
    table.push_back({wanted[table.size()].name, std::move(column)});
  }
  if (state_->plan.is_of_edges() && batch->columns[table.size()]) {
    table.push_back({"edge_id", take(*batch->columns[table.size()], std::span(rows))});
  }
  return table;
}

const ImportReport& TypedRows::report() const { return state_->report; }

Column TypedRows::label_names() const { return state_->labels.names(); }

}  // namespace hopyard::detail
