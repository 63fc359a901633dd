// The embedded database and its transactions.
#include "query/api/hosts.h"
#include "query/api/local_snapshot.h"
#include "query/language/binder/row_filter.h"
#include "storage/commit/schema_change.h"

namespace hopyard {
namespace {

class LocalTransaction final : public detail::TransactionEngine {
 public:
  explicit LocalTransaction(const detail::Tenancy& tenancy)
      : pending_(tenancy.database, tenancy.database->backend_on(nullptr, {}, tenancy.limit),
                 tenancy.caller) {}

  Snapshot snapshot() override { return make_snapshot(pending_.backend(), pending_.caller); }

  Result execute(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
                 const Interrupt& interrupt) override {
    return pending_.run(text, params, seed, interrupt);
  }

  void write(RowUse use, std::string_view type, const Source& rows,
             const ImportOptions& options) override {
    const auto refuse = [](std::string_view option) {
      fail(ErrorCode::argument, "{} does not apply to this call", option);
    };
    if (use != RowUse::add_edges) {
      if (options.duplicates != Duplicates::keep) refuse("duplicates");
      if (options.on_missing == OnMissing::create) refuse("on_missing = 'create'");
    }
    if (use == RowUse::upsert_nodes && options.on_missing != OnMissing::error) refuse("on_missing");
    require_readable(pending_.caller, rows);
    pending_.add(RowChange{
        {pending_.schema(), type, use, rows, options}, options.on_missing, options.duplicates});
  }

  void create(const NodeType& type) override {
    pending_.add([type](Catalog& catalog) { create_type(catalog, type, false); });
  }
  void create(const EdgeType& type) override {
    pending_.add([type](Catalog& catalog) { create_type(catalog, type, false); });
  }
  void drop(std::string_view type) override {
    pending_.add(std::bind_back(drop_type, std::string(type)));
  }
  void add_column(std::string_view type, const ColumnDef& column) override {
    pending_.add(std::bind_back(hopyard::add_column, std::string(type), column));
  }
  void drop_column(std::string_view type, std::string_view column) override {
    pending_.add(std::bind_back(hopyard::drop_column, std::string(type), std::string(column)));
  }
  void set_role(std::string_view type, std::string_view column, Role role) override {
    pending_.add(std::bind_back(hopyard::set_role, std::string(type), std::string(column), role));
  }

  Commit commit() override { return pending_.commit(); }

 private:
  detail::PendingWrites pending_;
};

class LocalDatabase final : public detail::DatabaseEngine {
 public:
  explicit LocalDatabase(detail::Tenancy tenancy) : tenancy_(std::move(tenancy)) {}
  ~LocalDatabase() override {
    if (tenancy_.caller == Caller::guest) LocalDatabase::close();
  }

  Result execute(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
                 const std::function<void(const Result&)>& each,
                 const Interrupt& interrupt) override {
    return detail::DatabaseHost(tenancy()).run(text, params, seed, interrupt, each);
  }

  bool in_transaction() override { return tenancy_.database->begun(tenancy_.script()) != nullptr; }

  std::vector<ImportReport> import_all(std::span<const Import> imports,
                                       const Interrupt& interrupt) override {
    Watch watch(interrupt);
    std::vector<ImportCall> calls;
    for (const Import& import : imports) {
      calls.push_back({import, import.options.where ? row_filter(*import.options.where) : nullptr});
    }
    return detail::DatabaseHost(tenancy()).import_all(calls, watch);
  }

  Transaction transaction() override {
    tenancy().writer();
    return Transaction(std::make_unique<LocalTransaction>(tenancy_));
  }

  Snapshot snapshot(const SnapshotOptions& options) override {
    const Device* device = Device::find(options.device);
    detail::SharedBackend backend =
        tenancy().database->backend_on(device, options.device_memory, tenancy_.limit);
    backend->load_rows();
    return make_snapshot(std::move(backend), tenancy_.caller);
  }

  Database guest(const GuestOptions& options) override {
    const std::size_t limit =
        std::min(tenancy().limit.bytes(), options.result_limit.value_or(SIZE_MAX));
    return Database(std::make_unique<LocalDatabase>(detail::Tenancy{
        tenancy_.database, MemoryLimit(limit), Caller::guest,
        tenancy_.is_read_only || options.read_only, detail::fresh_script_number()}));
  }

  void compact() override { owned("compact it").writer().compact(); }
  CheckReport check() override { return owned("check it").check(); }
  std::uint64_t backup(const std::filesystem::path& path) override {
    const std::shared_ptr<const Graph> graph = owned("back it up").latest_graph();
    back_up(*graph, path);
    return graph->version;
  }

  void close() override {
    if (tenancy_.caller == Caller::owner) return tenancy_.database->close();
    has_left_ = true;
    tenancy_.database->set_begun(tenancy_.script(), nullptr);
  }

 private:
  const detail::Tenancy& tenancy() const {
    if (has_left_) fail(ErrorCode::state, "the database is closed");
    return tenancy_;
  }
  detail::DatabaseState& owned(std::string_view deed) const {
    require_owner(tenancy_.caller, deed);
    return *tenancy_.database;
  }

  const detail::Tenancy tenancy_;
  std::atomic<bool> has_left_ = false;
};

}  // namespace

Database Database::open(const std::filesystem::path& path, const OpenOptions& options) {
  return Database(std::make_unique<LocalDatabase>(
      detail::Tenancy{std::make_shared<detail::DatabaseState>(path, options)}));
}

}  // namespace hopyard
