// The calls of Snapshot that take text, and prepared queries.
#include <hopyard/query.h>

#include "query/api/access.h"
#include "query/api/hosts.h"
#include "query/language/completion.h"
#include "query/language/prepared.h"

namespace hopyard {

Result Snapshot::query(std::string_view text, const Params& params,
                       std::optional<std::uint64_t> seed, const Interrupt& interrupt) const {
  return detail::SnapshotHost(backend_).run(text, params, seed, interrupt);
}

Query Snapshot::prepare(std::string_view text) const {
  return detail::Access::make<Query>(std::make_shared<const PreparedChain>(backend_, text));
}

Completions Snapshot::complete(std::string_view text) const {
  detail::SnapshotHost host(backend_);
  return hopyard::complete(host, text);
}

Completions complete(std::string_view text) {
  detail::SnapshotHost host(make_cpu_backend(std::make_shared<const Graph>()));
  return complete(host, text);
}

Result Query::run(const Params& params, std::optional<std::uint64_t> seed,
                  const Interrupt& interrupt) const {
  Watch watch(interrupt);
  return detail::make_result(chain_->run(params, seed_or_fresh(seed), watch));
}

}  // namespace hopyard
