#include "query/api/hosts.h"

#include "query/api/export_file.h"
#include "query/language/run.h"
#include "storage/model/columns.h"

namespace hopyard::detail {
namespace {

[[noreturn]] void refuse_write() {
  fail(ErrorCode::state, "a snapshot cannot be changed; run this with the database's execute");
}

}  // namespace

Result SnapshotHost::run(std::string_view text, const Params& params,
                         std::optional<std::uint64_t> seed, const Interrupt& interrupt,
                         const std::function<void(const Result&)>& each) {
  std::optional<Result> last;
  run_script(*this, text, params, seed, interrupt, [&](Answer answer) {
    last = make_result(std::move(answer), caller);
    if (each) each(*last);
  });
  return *std::move(last);
}

std::optional<Commit> SnapshotHost::submit(std::vector<Operation> /*operations*/) {
  refuse_write();
}

std::unique_lock<std::recursive_timed_mutex> SnapshotHost::lock_changes(Watch& /*watch*/) {
  refuse_write();
}

void SnapshotHost::control(ast::Control /*word*/) { refuse_write(); }

std::vector<ImportReport> SnapshotHost::import_all(std::span<const ImportCall> /*imports*/,
                                                   Watch& /*watch*/) {
  refuse_write();
}

std::unique_ptr<Export> SnapshotHost::start_export(const std::string& path,
                                                   const std::optional<std::string>& format,
                                                   bool overwrite) {
  require_owner(caller, "write a file");
  return std::make_unique<ExportFile>(path, ExportOptions{format, overwrite}, backend()->limit());
}

void PendingWrites::require_sound() const {
  if (is_spoilt_) fail(ErrorCode::state, "an earlier statement failed, so nothing is committed");
}

void PendingWrites::count_in(const Operation& operation) {
  std::size_t bytes = bytes_ + 1024;
  if (const auto* change = std::get_if<RowChange>(&operation)) {
    for (const auto& column : change->rows.columns) bytes += column ? byte_size(*column) : 0;
  }
  if (const std::size_t most = backend()->limit().bytes(); bytes > most) {
    fail(ErrorCode::limit, "the transaction is past the limit of {} bytes", most);
  }
  bytes_ = bytes;
}

void PendingWrites::add(Operation operation) {
  if (caller == Caller::guest) count_in(operation);
  if (const auto* change = std::get_if<SchemaChange>(&operation)) {
    if (!altered_) altered_ = backend()->graph().generation->catalog();
    (*change)(*altered_);
  }
  operations_.push_back(std::move(operation));
}

Commit PendingWrites::commit() const {
  require_sound();
  const std::shared_ptr<DatabaseState> database = database_.lock();
  if (!database) fail(ErrorCode::state, "the database is closed");
  return database->writer().commit(operations_);
}

std::optional<Commit> PendingWrites::submit(std::vector<Operation> operations) {
  require_sound();
  for (Operation& operation : operations) add(std::move(operation));
  return std::nullopt;
}

void PendingWrites::control(ast::Control /*word*/) {
  fail(ErrorCode::state, "this is a transaction already; end it with its commit or rollback");
}

std::vector<ImportReport> PendingWrites::import_all(std::span<const ImportCall> /*imports*/,
                                                    Watch& /*watch*/) {
  fail(ErrorCode::state, "an import is a commit of its own; run it outside the transaction");
}

Writer& Tenancy::writer() const {
  if (is_read_only) fail(ErrorCode::state, "the database is open read-only");
  return database->writer();
}

std::string_view DatabaseHost::abandon(bool ends) {
  if (!pending_) return "";
  pending_->spoil();
  if (!ends) return "the transaction has failed, and takes no more writes; end it with ROLLBACK";
  database_->set_begun(tenancy_.script(), nullptr);
  return "the transaction was rolled back";
}

SharedBackend DatabaseHost::backend() {
  return pending_ ? pending_->backend() : database_->query_backend(tenancy_.limit);
}

const Schema* DatabaseHost::altered_schema() {
  return pending_ ? pending_->altered_schema() : nullptr;
}

std::optional<Commit> DatabaseHost::submit(std::vector<Operation> operations) {
  Writer& writer = tenancy_.writer();
  return pending_ ? pending_->submit(std::move(operations)) : writer.commit(operations);
}

std::unique_lock<std::recursive_timed_mutex> DatabaseHost::lock_changes(Watch& watch) {
  tenancy_.writer();
  return pending_ ? pending_->lock_changes(watch) : database_->lock_changes(watch);
}

void DatabaseHost::control(ast::Control word) {
  tenancy_.writer();
  const bool begins = word == ast::Control::begin;
  if (begins && pending_) fail(ErrorCode::state, "a transaction is open; COMMIT or ROLLBACK first");
  if (!begins && !pending_) fail(ErrorCode::state, "no transaction is open on this thread");
  const std::shared_ptr<PendingWrites> ended = std::exchange(
      pending_, begins ? std::make_shared<PendingWrites>(database_, backend(), caller) : nullptr);
  database_->set_begun(tenancy_.script(), pending_);
  if (word == ast::Control::commit) ended->commit();
}

std::vector<ImportReport> DatabaseHost::import_all(std::span<const ImportCall> imports,
                                                   Watch& watch) {
  if (pending_) return pending_->import_all(imports, watch);
  for (const ImportCall& call : imports) require_readable(caller, call.import.source);
  return tenancy_.writer().import_all(imports, watch);
}

}  // namespace hopyard::detail
