#pragma once

#include <span>
#include <vector>

#include "storage/commit/label_names.h"
#include "storage/commit/source/row_reader.h"
#include "storage/model/numbering.h"

namespace hopyard {

inline constexpr std::size_t max_string_bytes = std::size_t{64} << 20;

/// The keys, and then for all but a deletion the type's columns. The keys are `id`; or `src` and
/// `dst` for new edges; or `edge_id`, `src` and `dst`, none of which a source must have.
std::vector<ColumnDef> wanted_columns(const Schema& schema, std::string_view name, RowUse use);

/// The same, for a reader.
Wanted wanted_for(const Schema& schema, std::string_view name, RowUse use);

/// Those that are not rejected.
Array<NodeIndex> accepted_rows(const RowBatch& batch);

/// Reads a source as the wanted columns, and holds each row to the rules that every write obeys.
/// Rows that break one come back rejected.
class CheckedReader {
 public:
  CheckedReader(OpenSource& source, const ImportOptions& options, const Wanted& wanted, RowUse use,
                std::string_view type, ImportReport& report);

  RowReader& rows() { return reader_; }
  std::optional<RowBatch> next();

  /// The given rows of the declared columns from `first` on, with nulls for a column that the
  /// source lacks.
  std::vector<Column> pick(const RowBatch& batch, std::span<const NodeIndex> rows,
                           std::size_t first) const;
  /// Adds the STRING labels of the given rows.
  void note_labels(const RowBatch& batch, std::span<const NodeIndex> rows,
                   LabelNames& labels) const;

 private:
  void check(RowBatch& batch, std::size_t at);

  std::string type_;
  RowUse use_;
  std::span<const ColumnDef> wanted_;  // Without the extras.
  RowReader reader_;
};

}  // namespace hopyard
