// What statements run against: a snapshot, a transaction or a database.
#pragma once

#include <hopyard/result.h>

#include <functional>

#include "query/api/caller.h"
#include "query/api/database_state.h"
#include "query/language/host.h"

namespace hopyard::detail {

Result make_result(Answer answer, Caller caller);

/// Refuses every write, unless a subclass takes it.
class SnapshotHost : public Host {
 public:
  SnapshotHost(SharedBackend backend, Caller caller)
      : caller(caller), backend_(std::move(backend)) {}

  /// Runs the text, shows each answer to `each` if that is set, and returns the last.
  Result run(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
             const Interrupt& interrupt, const std::function<void(const Result&)>& each = {});

  SharedBackend backend() override { return backend_; }
  const Schema* altered_schema() override { return nullptr; }
  std::optional<Commit> submit(std::vector<Operation> operations) override;
  std::unique_lock<std::recursive_timed_mutex> lock_changes(Watch& watch) override;
  void control(ast::Control word) override;
  std::string_view abandon(bool /*ends*/) override { return ""; }
  std::vector<ImportReport> import_all(std::span<const ImportCall> imports, Watch& watch) override;
  std::unique_ptr<Export> start_export(const std::string& path,
                                       const std::optional<std::string>& format,
                                       bool overwrite) final;

  const Caller caller;

 private:
  SharedBackend backend_;
};

/// An open transaction. It reads the version that it started from.
class PendingWrites final : public SnapshotHost {
 public:
  PendingWrites(std::weak_ptr<DatabaseState> database, SharedBackend start, Caller caller)
      : SnapshotHost(std::move(start), caller), database_(std::move(database)) {}

  const Schema& schema() { return altered_ ? altered_->schema : backend()->graph().schema; }
  /// Throws, having added nothing, if a change to the types breaks a rule.
  void add(Operation operation);
  Commit commit() const;
  /// From now on it takes no write, and cannot be committed.
  void spoil() { is_spoilt_ = true; }

  const Schema* altered_schema() override { return &schema(); }
  std::optional<Commit> submit(std::vector<Operation> operations) override;
  std::unique_lock<std::recursive_timed_mutex> lock_changes(Watch& /*watch*/) override {
    return {};
  }
  void control(ast::Control word) override;
  std::vector<ImportReport> import_all(std::span<const ImportCall> imports, Watch& watch) override;

 private:
  void require_sound() const;
  void count_in(const Operation& operation);

  std::size_t bytes_ = 0;
  bool is_spoilt_ = false;
  std::weak_ptr<DatabaseState> database_;
  std::optional<Catalog> altered_;  // The types with the changes so far, if there are any.
  std::vector<Operation> operations_;
};

/// What a Database is a handle of, and with which rights.
struct Tenancy {
  /// Throws unless the caller may write.
  Writer& writer() const;
  /// Whose BEGIN counts.
  std::uint64_t script() const { return caller == Caller::guest ? guest_number : thread_number(); }

  std::shared_ptr<DatabaseState> database;
  MemoryLimit limit = database->limit();
  Caller caller = Caller::owner;
  bool is_read_only = false;
  std::uint64_t guest_number = 0;
};

/// One call of Database::execute. A failed write spoils the open transaction, so that the
/// statements that follow neither commit without it nor commit by themselves.
class DatabaseHost final : public SnapshotHost {
 public:
  explicit DatabaseHost(const Tenancy& tenancy)
      : SnapshotHost(nullptr, tenancy.caller), tenancy_(tenancy) {}

  SharedBackend backend() override;
  const Schema* altered_schema() override;
  std::optional<Commit> submit(std::vector<Operation> operations) override;
  std::unique_lock<std::recursive_timed_mutex> lock_changes(Watch& watch) override;
  void control(ast::Control word) override;
  std::string_view abandon(bool ends) override;
  std::vector<ImportReport> import_all(std::span<const ImportCall> imports, Watch& watch) override;

 private:
  const Tenancy& tenancy_;
  const std::shared_ptr<DatabaseState> database_ = tenancy_.database;
  std::shared_ptr<PendingWrites> pending_ = database_->begun(tenancy_.script());
};

}  // namespace hopyard::detail
