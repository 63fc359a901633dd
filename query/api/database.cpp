#include <hopyard/database.h>
#include <hopyard/runtime.h>

#include "query/api/access.h"
#include "query/api/database_state.h"
#include "query/api/hosts.h"
#include "query/language/binder/row_filter.h"

namespace hopyard {

Database Database::open(const std::filesystem::path& path, const OpenOptions& options) {
  return Database(std::make_shared<detail::DatabaseState>(path, options));
}

Database::Database(std::shared_ptr<detail::DatabaseState> state) : state_(std::move(state)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

Result Database::execute(std::string_view text, const Params& params,
                         std::optional<std::uint64_t> seed,
                         const std::function<void(const Result&)>& each,
                         const Interrupt& interrupt) {
  return detail::DatabaseHost(state_).run(text, params, seed, interrupt, each);
}

bool Database::in_transaction() const { return state_->begun() != nullptr; }

ImportReport Database::import_nodes(std::string_view type, const Source& source,
                                    const ImportOptions& options, const Interrupt& interrupt) {
  const Import import{Import::Of::nodes, std::string(type), source, options};
  return import_all({&import, 1}, interrupt)[0];
}

ImportReport Database::import_edges(std::string_view type, const Source& source,
                                    const ImportOptions& options, const Interrupt& interrupt) {
  const Import import{Import::Of::edges, std::string(type), source, options};
  return import_all({&import, 1}, interrupt)[0];
}

std::vector<ImportReport> Database::import_all(std::span<const Import> imports,
                                               const Interrupt& interrupt) {
  Watch watch(interrupt);
  std::vector<ImportCall> calls;
  for (const Import& import : imports) {
    calls.push_back({import, import.options.where ? row_filter(*import.options.where) : nullptr});
  }
  return detail::DatabaseHost(state_).import_all(calls, watch);
}

Snapshot Database::snapshot(const SnapshotOptions& options) const {
  const Device* device = Device::find(options.device);
  detail::SharedBackend backend = state_->backend_on(device, options.device_memory);
  backend->load_rows();
  return detail::Access::make<Snapshot>(std::move(backend));
}

void Database::compact() { state_->writer().compact(); }

CheckReport Database::check() { return state_->check(); }

std::uint64_t Database::backup(const std::filesystem::path& path) const {
  const std::shared_ptr<const Graph> graph = state_->latest_graph();
  back_up(*graph, path);
  return graph->version;
}

void Database::close() {
  if (state_) state_->close();
}

std::string_view version() { return HOPYARD_VERSION; }

}  // namespace hopyard
