// What statements run against, and what they give.
#pragma once

#include <mutex>

#include "query/language/executor/chain_run.h"
#include "storage/commit/editor.h"
#include "storage/commit/planned_import.h"

namespace hopyard {

/// What one statement gave.
struct Answer {
  std::shared_ptr<const Backend> backend;  ///< Never null. After a write, the version it made.
  std::uint64_t seed = 0;
  std::unique_ptr<const ChainRun> run;  ///< For a chain, which then has the rows.
  Table rows;
  std::string message;
  std::optional<ImportReport> report;
};

/// A file being written, which appears only when it is finished.
class Export {
 public:
  virtual ~Export() = default;

  /// Whether the file is to hold a subgraph, and not rows.
  virtual bool is_drawing() const = 0;
  virtual void draw(Answer answer) = 0;
  /// At least once, and each time with the same columns.
  virtual void add(const Table& rows) = 0;
  virtual void finish() = 0;
};

/// A host that only reads throws from all that writes.
class Host {
 public:
  virtual ~Host() = default;

  /// The version to read. Each statement asks again.
  virtual std::shared_ptr<const Backend> backend() = 0;
  /// The types as writes find them, where that is not as the backend has them.
  virtual const Schema* altered_schema() = 0;

  /// Gives the commit, unless the operations have joined an open transaction.
  virtual std::optional<Commit> submit(std::vector<Operation> operations) = 0;
  /// Keeps other statements that read and then write from running while this is held.
  virtual std::unique_lock<std::recursive_timed_mutex> lock_changes(Watch& watch) = 0;
  virtual void control(ast::Control word) = 0;
  /// Hears that a call has failed with writes undone, and whether its text would have ended the
  /// open transaction. Gives what has become of that, for the error's message.
  virtual std::string_view abandon(bool ends) = 0;
  virtual std::vector<ImportReport> import_all(std::span<const ImportCall> imports,
                                               Watch& watch) = 0;
  virtual std::unique_ptr<Export> start_export(const std::string& path,
                                               const std::optional<std::string>& format,
                                               bool overwrite) = 0;
};

/// What the statements of one call share.
struct ScriptCall {
  Host& host;
  std::shared_ptr<const ast::Script> script;
  const Parameters& parameters;
  Watch& watch;
};

}  // namespace hopyard
