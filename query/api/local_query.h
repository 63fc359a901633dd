#pragma once

#include <hopyard/engine.h>

#include "query/api/caller.h"

namespace hopyard {

class PreparedChain;

class LocalQuery final : public detail::QueryEngine {
 public:
  LocalQuery(std::shared_ptr<const PreparedChain> chain, Caller caller)
      : chain_(std::move(chain)), caller_(caller) {}

  Result run(const Params& params, std::optional<std::uint64_t> seed,
             const Interrupt& interrupt) const override;
  Batches batches(const Params& params, const BatchOptions& options,
                  const Interrupt& interrupt) const override;

 private:
  std::shared_ptr<const PreparedChain> chain_;
  Caller caller_;
};

}  // namespace hopyard
