#pragma once

#include <hopyard/sampling.h>

#include "sampler/backend.h"

namespace hopyard {

/// A request for a subgraph around pairs and their negatives. Cut-offs per seed are per pair.
struct LinkPlan {
  SubgraphPlan subgraph;   ///< Not arranged yet.
  NegativePlan negatives;  ///< Along the pairs' relation.
  SubgraphOptions layout;
  Limits limits;
};

/// The ends are on the CPU.
SampledSubgraph sample_links(const Backend& backend, NodeSelection from, NodeSelection to,
                             LinkPlan plan);

}  // namespace hopyard
