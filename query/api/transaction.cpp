#include <hopyard/transaction.h>

#include "query/api/access.h"
#include "query/api/database_state.h"
#include "query/api/hosts.h"
#include "storage/commit/schema_change.h"

namespace hopyard {

using detail::PendingWrites;

namespace {

void add_rows(PendingWrites& pending, std::string_view type, RowUse use, const Source& rows,
              const ImportOptions& options) {
  const auto refuse = [](std::string_view option) {
    fail(ErrorCode::argument, "{} does not apply to this call", option);
  };
  if (use != RowUse::add_edges) {
    if (options.duplicates != Duplicates::keep) refuse("duplicates");
    if (options.on_missing == OnMissing::create) refuse("on_missing = 'create'");
  }
  if (use == RowUse::upsert_nodes && options.on_missing != OnMissing::error) refuse("on_missing");
  pending.add(RowChange{
      {pending.schema(), type, use, rows, options}, options.on_missing, options.duplicates});
}

}  // namespace

Transaction Database::transaction() {
  state_->writer();
  return Transaction(std::make_unique<PendingWrites>(state_, state_->backend_on(nullptr, {})));
}

Transaction::Transaction(std::unique_ptr<PendingWrites> state) : state_(std::move(state)) {}
Transaction::Transaction(Transaction&&) noexcept = default;
Transaction& Transaction::operator=(Transaction&&) noexcept = default;
Transaction::~Transaction() = default;

PendingWrites& Transaction::state() const {
  if (!state_) fail(ErrorCode::state, "the transaction has ended");
  return *state_;
}

Snapshot Transaction::snapshot() const { return detail::Access::make<Snapshot>(state().backend()); }

Result Transaction::execute(std::string_view text, const Params& params,
                            std::optional<std::uint64_t> seed, const Interrupt& interrupt) {
  return state().run(text, params, seed, interrupt);
}

void Transaction::upsert_nodes(std::string_view type, const Source& rows,
                               const ImportOptions& options) {
  add_rows(state(), type, RowUse::upsert_nodes, rows, options);
}

void Transaction::delete_nodes(std::string_view type, const Column& ids, OnMissing on_missing) {
  add_rows(state(), type, RowUse::delete_nodes, {{"id", ids.to_host()}},
           {.on_missing = on_missing});
}

void Transaction::add_edges(std::string_view type, const Source& rows,
                            const ImportOptions& options) {
  add_rows(state(), type, RowUse::add_edges, rows, options);
}

void Transaction::update_edges(std::string_view type, const Source& rows,
                               const ImportOptions& options) {
  add_rows(state(), type, RowUse::update_edges, rows, options);
}

void Transaction::delete_edges(std::string_view type, const Source& rows,
                               const ImportOptions& options) {
  add_rows(state(), type, RowUse::delete_edges, rows, options);
}

void Transaction::create(const NodeType& type) {
  state().add([type](Catalog& catalog) { create_type(catalog, type, false); });
}

void Transaction::create(const EdgeType& type) {
  state().add([type](Catalog& catalog) { create_type(catalog, type, false); });
}

void Transaction::drop(std::string_view type) {
  state().add(std::bind_back(drop_type, std::string(type)));
}

void Transaction::add_column(std::string_view type, const ColumnDef& column) {
  state().add(std::bind_back(hopyard::add_column, std::string(type), column));
}

void Transaction::drop_column(std::string_view type, std::string_view column) {
  state().add(std::bind_back(hopyard::drop_column, std::string(type), std::string(column)));
}

void Transaction::set_role(std::string_view type, std::string_view column, Role role) {
  state().add(std::bind_back(hopyard::set_role, std::string(type), std::string(column), role));
}

Commit Transaction::commit() {
  state();
  return std::exchange(state_, nullptr)->commit();
}

void Transaction::rollback() { state_.reset(); }

}  // namespace hopyard
