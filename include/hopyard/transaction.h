#pragma once

#include <hopyard/import.h>
#include <hopyard/snapshot.h>

#include <memory>
#include <string_view>
#include <vector>

namespace hopyard {

namespace detail {
class TransactionEngine;
}

struct Commit {
  /// The first version that has it. A commit that changes nothing makes no new version.
  std::uint64_t version = 0;
  /// For each call of add_edges, the edge_id of each row; -1 where the row was skipped.
  std::vector<Array<std::int64_t>> edge_ids;
};

/// Changes that become durable and visible together at commit(), and are dropped without it. For
/// one thread at a time; any number may be open. Each call copies and converts its rows at once,
/// and one that throws adds nothing. Ids are looked up at commit(), in the latest version, where
/// each call sees the earlier ones. The options are an import's, without `mode` and `on_error`.
class Transaction {
 public:
  explicit Transaction(std::unique_ptr<detail::TransactionEngine> engine);
  Transaction(Transaction&&) noexcept;
  Transaction& operator=(Transaction&&) noexcept;
  ~Transaction();

  /// The version that it started from, without its own changes.
  Snapshot snapshot() const;

  /// Runs statements: writes join the transaction, and chains read snapshot().
  Result execute(std::string_view text, const Params& params = {},
                 std::optional<std::uint64_t> seed = {}, const Interrupt& interrupt = {});

  /// An id that exists has the given columns updated, and keeps the others. Later rows win.
  void upsert_nodes(std::string_view type, const Source& rows, const ImportOptions& options = {});
  /// With their edges. An unknown id is an error, unless `on_missing` is `skip`.
  void delete_nodes(std::string_view type, const Column& ids,
                    OnMissing on_missing = OnMissing::error);

  /// `duplicates` counts the edges that exist: `first` keeps them, and `last` deletes them.
  void add_edges(std::string_view type, const Source& rows, const ImportOptions& options = {});
  /// A row names an edge by `edge_id`, or else by `src` and `dst` all edges between them. One that
  /// names none is an error, unless `on_missing` is `skip`.
  void update_edges(std::string_view type, const Source& rows, const ImportOptions& options = {});
  void delete_edges(std::string_view type, const Source& rows, const ImportOptions& options = {});
  /// Any of the above. To delete nodes, the rows have the column `id`.
  void write(RowUse use, std::string_view type, const Source& rows,
             const ImportOptions& options = {});

  // A commit with any of these writes the types that it changes anew, as an import does.

  void create(const NodeType& type);
  void create(const EdgeType& type);
  /// With all its rows. The edge types of a node type must go first.
  void drop(std::string_view type);
  /// Last, and null in every row.
  void add_column(std::string_view type, const ColumnDef& column);
  void drop_column(std::string_view type, std::string_view column);
  /// The column's values must suit the role, which no other column may have.
  void set_role(std::string_view type, std::string_view column, Role role);

  /// Ends the transaction, whether it returns or throws.
  Commit commit();
  /// Does nothing to one that has ended.
  void rollback();
  bool is_open() const { return engine_ != nullptr; }

 private:
  detail::TransactionEngine& engine() const;

  std::unique_ptr<detail::TransactionEngine> engine_;
};

}  // namespace hopyard
