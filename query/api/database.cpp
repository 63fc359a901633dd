// Database and Transaction, over any engine.
#include <hopyard/engine.h>
#include <hopyard/runtime.h>

#include "storage/model/fail.h"

namespace hopyard {

Database::Database(std::unique_ptr<detail::DatabaseEngine> engine) : engine_(std::move(engine)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

Result Database::execute(std::string_view text, const Params& params,
                         std::optional<std::uint64_t> seed,
                         const std::function<void(const Result&)>& each,
                         const Interrupt& interrupt) {
  return engine_->execute(text, params, seed, each, interrupt);
}

bool Database::in_transaction() const { return engine_->in_transaction(); }

ImportReport Database::import_nodes(std::string_view type, const Source& source,
                                    const ImportOptions& options, const Interrupt& interrupt) {
  const Import import{Import::Of::nodes, std::string(type), source, options};
  return import_all({&import, 1}, interrupt).at(0);
}

ImportReport Database::import_edges(std::string_view type, const Source& source,
                                    const ImportOptions& options, const Interrupt& interrupt) {
  const Import import{Import::Of::edges, std::string(type), source, options};
  return import_all({&import, 1}, interrupt).at(0);
}

std::vector<ImportReport> Database::import_all(std::span<const Import> imports,
                                               const Interrupt& interrupt) {
  return engine_->import_all(imports, interrupt);
}

Transaction Database::transaction() { return engine_->transaction(); }

Snapshot Database::snapshot(const SnapshotOptions& options) const {
  return engine_->snapshot(options);
}

Database Database::guest(const GuestOptions& options) const { return engine_->guest(options); }

void Database::compact() { engine_->compact(); }

CheckReport Database::check() { return engine_->check(); }

std::uint64_t Database::backup(const std::filesystem::path& path) const {
  return engine_->backup(path);
}

void Database::close() {
  if (engine_) engine_->close();
}

Transaction::Transaction(std::unique_ptr<detail::TransactionEngine> engine)
    : engine_(std::move(engine)) {}
Transaction::Transaction(Transaction&&) noexcept = default;
Transaction& Transaction::operator=(Transaction&&) noexcept = default;
Transaction::~Transaction() = default;

detail::TransactionEngine& Transaction::engine() const {
  if (!engine_) fail(ErrorCode::state, "the transaction has ended");
  return *engine_;
}

Snapshot Transaction::snapshot() const { return engine().snapshot(); }

Result Transaction::execute(std::string_view text, const Params& params,
                            std::optional<std::uint64_t> seed, const Interrupt& interrupt) {
  return engine().execute(text, params, seed, interrupt);
}

void Transaction::write(RowUse use, std::string_view type, const Source& rows,
                        const ImportOptions& options) {
  engine().write(use, type, rows, options);
}

void Transaction::upsert_nodes(std::string_view type, const Source& rows,
                               const ImportOptions& options) {
  write(RowUse::upsert_nodes, type, rows, options);
}

void Transaction::delete_nodes(std::string_view type, const Column& ids, OnMissing on_missing) {
  write(RowUse::delete_nodes, type, {{"id", ids.to_host()}}, {.on_missing = on_missing});
}

void Transaction::add_edges(std::string_view type, const Source& rows,
                            const ImportOptions& options) {
  write(RowUse::add_edges, type, rows, options);
}

void Transaction::update_edges(std::string_view type, const Source& rows,
                               const ImportOptions& options) {
  write(RowUse::update_edges, type, rows, options);
}

void Transaction::delete_edges(std::string_view type, const Source& rows,
                               const ImportOptions& options) {
  write(RowUse::delete_edges, type, rows, options);
}

void Transaction::create(const NodeType& type) { engine().create(type); }

void Transaction::create(const EdgeType& type) { engine().create(type); }

void Transaction::drop(std::string_view type) { engine().drop(type); }

void Transaction::add_column(std::string_view type, const ColumnDef& column) {
  engine().add_column(type, column);
}

void Transaction::drop_column(std::string_view type, std::string_view column) {
  engine().drop_column(type, column);
}

void Transaction::set_role(std::string_view type, std::string_view column, Role role) {
  engine().set_role(type, column, role);
}

Commit Transaction::commit() {
  engine();
  return std::exchange(engine_, nullptr)->commit();
}

void Transaction::rollback() { engine_.reset(); }

std::string_view version() { return HOPYARD_VERSION; }

}  // namespace hopyard
