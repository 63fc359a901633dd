#pragma once

#include <hopyard/column.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct ArrowArrayStream;

namespace hopyard {

/// Paths of files, pipes, folders or globs, read in order. "-" is standard input.
struct Files {
  std::vector<std::string> paths;
};

/// What an import reads. It takes over an Arrow stream, and releases it even when it fails.
class Source {
 public:
  using Content = std::variant<Files, Table, ArrowArrayStream*>;

  Source(const char* path) : content_(Files{{path}}) {}
  Source(std::string path) : content_(Files{{std::move(path)}}) {}
  Source(Files files) : content_(std::move(files)) {}
  Source(Table table) : content_(std::move(table)) {}
  Source(std::initializer_list<NamedColumn> table) : content_(Table(table)) {}
  Source(ArrowArrayStream* stream);

  const Content& content() const { return content_; }

 private:
  Content content_;
  std::shared_ptr<ArrowArrayStream> stream_;
};

enum class ImportMode { append, replace };
enum class OnMissing { error, create, skip };
enum class OnError { error, skip };
enum class Duplicates { keep, first, last };

/// What a transaction does with some rows.
enum class RowUse : std::uint8_t {
  upsert_nodes,
  delete_nodes,
  add_edges,
  update_edges,
  delete_edges
};

/// A source's column: its name, its position from 0, or a range of positions such as "1:1434".
/// std::monostate is none, which leaves a column out.
using SourceColumn = std::variant<std::string, std::int64_t, std::monostate>;

struct ImportOptions {
  /// Our name -> the source's column. The others match by name or, without a header, in declared
  /// order after the id or the two ends. A column `edge_id` supplies ids, which no edge may have.
  std::map<std::string, SourceColumn> columns;
  /// For edges. Required when the type has edges already, so that a rerun never doubles them.
  std::optional<ImportMode> mode;
  /// Which of the source's edges with the same ends stay.
  Duplicates duplicates = Duplicates::keep;
  /// What to do with an edge whose end is no node. A null end is never created.
  OnMissing on_missing = OnMissing::error;
  /// What to do with a bad row.
  OnError on_error = OnError::error;
  /// A strptime pattern, or "s", "ms", "us" or "ns" since 1970. ISO 8601 needs none.
  std::optional<std::string> time_format;

  // For what cannot be told from a file.
  std::optional<std::string> format;  ///< "csv", "parquet", "arrow" or "npy"
  std::optional<bool> header;
  std::optional<char> delimiter;
  std::optional<char> quote;
  std::optional<std::vector<std::string>> nulls;  ///< The cells that mean null.
  std::optional<std::string> encoding;
  /// '.' or ',': the mark that starts the decimals of text with two readings, such as 1,234.
  std::optional<char> decimal;

  /// A condition on our columns or the source's. Rows that fail it are passed over, even bad ones.
  std::optional<std::string> where;

  // For a type that the import creates. One that exists must agree.
  std::optional<SourceColumn> weight;
  std::optional<SourceColumn> label;
  std::optional<SourceColumn> time;
  std::optional<bool> undirected;
  /// The node types of an edge's ends, which are created from the ends if they are missing. Without
  /// them: the only node type, or a new one called "node" if there is none.
  std::optional<std::string> src_type;
  std::optional<std::string> dst_type;

  /// Sets the option of this name from a value as the query language and Python spell it, such as
  /// ("on_missing", "create"). An entry of `columns` is named "columns.NAME". Throws on an unknown
  /// name or value.
  void set(std::string_view name, const Value& value);
};

/// One source, and the type that it goes into.
struct Import {
  enum class Of : std::uint8_t { nodes, edges };

  Of of;
  std::string type;
  Source source;
  ImportOptions options;
};

struct ImportReport {
  static constexpr std::size_t max_reasons = 1000;

  std::uint64_t rows_loaded = 0;
  std::uint64_t rows_skipped = 0;
  std::uint64_t nodes_created = 0;  ///< By OnMissing::create.
  /// The place and cause of each of the first max_reasons skipped rows.
  std::vector<std::string> reasons;
  /// The CREATE statement of each type that was missing.
  std::vector<std::string> created;
  /// Which columns were taken for keys under other names, and which were ignored.
  std::vector<std::string> notes;
};

}  // namespace hopyard
