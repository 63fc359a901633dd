#pragma once

#include <hopyard/import.h>
#include <hopyard/schema.h>

#include <array>
#include <map>

#include "storage/commit/source/evidence.h"
#include "storage/files/file_formats.h"
#include "storage/model/expression.h"

namespace hopyard {

/// The columns to read a source as.
struct Wanted {
  /// The keys, then the type's own, and last `extras` that are found only by name or by the option
  /// `columns`.
  std::vector<ColumnDef> columns;
  /// Every source must have these: `id`, or `src` and `dst`.
  std::size_t keys = 0;
  std::size_t extras = 0;
  /// The node type of each key, which a source may name its column after.
  std::array<std::string, 2> key_types;
  /// Whether the source is to declare the type, and so must show its layout by itself.
  bool is_undeclared = false;
  /// By column, what the start of the source has shown. A value against it throws GuessFailed.
  std::map<std::size_t, Evidence> guesses;
  /// Rows that fail it are passed over. Its input i is the column filter_inputs[i].
  std::optional<Expression> filter;
  std::vector<std::size_t> filter_inputs;

  std::size_t declared() const { return columns.size() - extras; }
};

/// What an import wants of every part of its source. It borrows its arguments.
struct Request {
  /// Throws if the options are malformed, or do not suit the columns.
  Request(const ImportOptions& options, const Wanted& wanted, MemoryLimit limit);

  /// What the option `columns` says of a wanted column, if anything.
  const SourceColumn* given(std::size_t column) const;
  /// Whether that option says to leave out a column of this name.
  bool leaves_out(std::string_view name) const;

  const ImportOptions& options;
  const Wanted& wanted;
  std::span<const ColumnDef> columns = wanted.columns;
  std::size_t keys = wanted.keys;
  CastOptions cast;
  std::optional<FileFormat> format;
  /// About the most memory that one batch takes.
  std::size_t batch_bytes;
  std::size_t batch_rows;
};

/// Throws on an unknown name.
FileFormat parse_format(std::string_view name);

}  // namespace hopyard
