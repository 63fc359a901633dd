#include "storage/commit/checked_reader.h"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <numeric>

#include "storage/graph/id_index.h"
#include "storage/model/fail.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

bool is_for_nodes(RowUse use) { return use == RowUse::upsert_nodes || use == RowUse::delete_nodes; }

template <class T, class Bad, class Reject>
void reject_where(const Column& column, Bad bad, const Reject& reject) {
  const Array<T> values = column.values<T>();
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (bad(values[row]) && !column.is_null(row)) [[unlikely]] {
      reject(row);
    }
  }
}

}  // namespace

std::vector<ColumnDef> wanted_columns(const Schema& schema, std::string_view name, RowUse use) {
  const auto id = [&](std::string key, std::string_view type) {
    return ColumnDef{std::move(key), {schema.nodes[schema.node_type(type)].id_kind}};
  };
  std::vector<ColumnDef> wanted;
  if (is_for_nodes(use)) {
    wanted = {id("id", name)};
    if (use == RowUse::upsert_nodes)
      wanted.append_range(schema.nodes[schema.node_type(name)].columns);
    return wanted;
  }
  const EdgeType& type = schema.edges[schema.edge_type(name)];
  if (use != RowUse::add_edges) wanted = {{"edge_id", {Kind::int64}}};
  wanted.append_range(std::array{id("src", type.src_type), id("dst", type.dst_type)});
  if (use != RowUse::delete_edges) wanted.append_range(type.columns);
  return wanted;
}

Wanted wanted_for(const Schema& schema, std::string_view name, RowUse use) {
  Wanted wanted{wanted_columns(schema, name, use)};
  if (is_for_nodes(use)) {
    wanted.keys = 1;
    wanted.key_types[0] = name;
  } else if (use == RowUse::add_edges) {
    const EdgeType& type = schema.edges[schema.edge_type(name)];
    wanted.keys = 2;
    wanted.key_types = {type.src_type, type.dst_type};
  }
  return wanted;
}

Array<NodeIndex> accepted_rows(const RowBatch& batch) {
  Buffer<NodeIndex> rows(batch.size);
  std::ranges::iota(rows, 0);
  if (!batch.rejected.empty()) {
    const auto is_rejected = [&](NodeIndex row) { return batch.is_rejected(row); };
    rows.resize(std::ranges::remove_if(rows, is_rejected).begin() - rows.begin());
  }
  return rows.finish();
}

CheckedReader::CheckedReader(OpenSource& source, const ImportOptions& options, const Wanted& wanted,
                             RowUse use, std::string_view type, ImportReport& report)
    : type_(type),
      use_(use),
      wanted_(std::span(wanted.columns).first(wanted.declared())),
      reader_(source, options, wanted, report) {}

std::optional<RowBatch> CheckedReader::next() {
  std::optional<RowBatch> batch = reader_.next();
  for (std::size_t i = 0; batch && i < wanted_.size(); ++i) check(*batch, i);
  return batch;
}

void CheckedReader::check(RowBatch& batch, std::size_t at) {
  const ColumnDef& declared = wanted_[at];
  const auto rejecting = [&](std::string problem) {
    return [&, problem = std::move(problem)](std::size_t row) {
      if (!batch.is_rejected(row)) reader_.reject(batch, row, at, problem);
    };
  };
  const bool of_edge = !is_for_nodes(use_);
  const char* role = declared.role == Role::weight ? "WEIGHT" : "TIME";
  const bool required = of_edge && (declared.role == Role::weight || declared.role == Role::time);
  if (!batch.columns[at]) {
    if (required && use_ == RowUse::add_edges && batch.size != 0) {
      fail(ErrorCode::data, "the source has no column {}, which is the {} of every {} edge",
           in_quotes(declared.name), role, in_quotes(type_));
    }
    return;
  }
  const Column& column = *batch.columns[at];
  const Kind kind = column.type().kind;
  // Other missing keys are for on_missing to judge.
  if (const bool is_id = use_ == RowUse::upsert_nodes && at == 0; is_id || required) {
    const auto reject = rejecting(is_id ? "an id cannot be null"
                                        : fmt::format("an edge's {} cannot be null", role));
    for (std::size_t row = 0; row < column.valid().size(); ++row) {
      if (column.is_null(row)) reject(row);
    }
    if (is_id && kind == Kind::int64) {
      reject_where<std::int64_t>(
          column, [](auto id) { return id == padding_id; },
          rejecting("-1 means padding, and cannot be an id"));
    }
  }
  if (declared.role == Role::weight) {
    const auto bad = []<class T>(T w) { return !(w >= 0 && w <= std::numeric_limits<T>::max()); };
    const auto reject = rejecting("a WEIGHT must be finite and not negative");
    if (kind == Kind::int64) reject_where<std::int64_t>(column, bad, reject);
    if (kind == Kind::float32) reject_where<float>(column, bad, reject);
    if (kind == Kind::float64) reject_where<double>(column, bad, reject);
  }
  if (kind == Kind::string && column.bytes().size() > max_string_bytes) {
    const auto reject =
        rejecting(fmt::format("the text is past the limit of {} bytes", max_string_bytes));
    for (std::size_t row = 0; row < column.size(); ++row) {
      if (column.string(row).size() > max_string_bytes) reject(row);
    }
  }
}

std::vector<Column> CheckedReader::pick(const RowBatch& batch, std::span<const NodeIndex> rows,
                                        std::size_t first) const {
  std::vector<Column> columns;
  for (std::size_t i = first; i < wanted_.size(); ++i) {
    const std::optional<Column>& given = batch.columns[i];
    if (!given) {
      columns.push_back(null_column(wanted_[i].type, rows.size()));
    } else {
      columns.push_back(rows.size() == batch.size ? *given : take(*given, rows));
    }
  }
  return columns;
}

void CheckedReader::note_labels(const RowBatch& batch, std::span<const NodeIndex> rows,
                                LabelNames& labels) const {
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    if (wanted_[i].role == Role::label && wanted_[i].type.kind == Kind::string &&
        batch.columns[i]) {
      labels.add(take(*batch.columns[i], rows));
    }
  }
}

}  // namespace hopyard
