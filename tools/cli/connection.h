#pragma once

#include <hopyard/service.h>

#include <functional>
#include <optional>
#include <string>

#include "tools/cli/output.h"

namespace hopyard::cli {

/// What `query` and `shell` share.
struct RunOptions {
  std::string database;  ///< A folder, or the address of a server.
  ConnectOptions server;
  bool read_only = false;
  Settings settings;
  SnapshotOptions device;
  Params params;
  std::optional<std::uint64_t> seed;
};

/// A database that is opened for writing only when a statement first writes, so that reading never
/// takes the write lock or creates a database.
class Connection {
 public:
  static constexpr std::string_view rolled_back = "the open transaction was rolled back";

  explicit Connection(RunOptions options) : options_(std::move(options)) {}

  Settings& settings() { return options_.settings; }
  bool in_transaction() const;
  /// Throws if there is no database to read.
  void open_for_reading();
  /// Runs the statements, and prints each one's result.
  void run(std::string_view text);
  /// Calls a script that makes the last use of the connection. Throws if it leaves a transaction
  /// open.
  void run_script(const std::function<void()>& script) const;
  Completions complete(std::string_view text);

 private:
  RunOptions options_;
  std::optional<Database> database_;
  bool writable_ = false;
};

}  // namespace hopyard::cli
