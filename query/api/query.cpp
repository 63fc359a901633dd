// The calls of Snapshot that take text, and prepared queries.
#include "query/api/hosts.h"
#include "query/api/local_query.h"
#include "query/api/local_snapshot.h"
#include "query/language/completion.h"
#include "query/language/prepared.h"

namespace hopyard {

Result LocalSnapshot::query(std::string_view text, const Params& params,
                            std::optional<std::uint64_t> seed, const Interrupt& interrupt) const {
  return detail::SnapshotHost(backend_, caller_).run(text, params, seed, interrupt);
}

Query LocalSnapshot::prepare(std::string_view text) const {
  return Query(std::make_shared<const LocalQuery>(
      std::make_shared<const PreparedChain>(backend_, text), caller_));
}

Completions LocalSnapshot::complete(std::string_view text) const {
  detail::SnapshotHost host(backend_, caller_);
  return hopyard::complete(host, text);
}

Completions complete(std::string_view text) {
  detail::SnapshotHost host(make_cpu_backend(std::make_shared<const Graph>()), Caller::guest);
  return complete(host, text);
}

Result LocalQuery::run(const Params& params, std::optional<std::uint64_t> seed,
                       const Interrupt& interrupt) const {
  Watch watch(interrupt);
  return detail::make_result(chain_->run(params, seed_or_fresh(seed), watch), caller_);
}

}  // namespace hopyard
