// Turns the public arguments of the sampling calls into what the kernels take.
#pragma once

#include <hopyard/sampling.h>

#include <memory>
#include <span>

#include "sampler/backend.h"

namespace hopyard::detail {

/// Nodes of another version or another database are found again by their ids.
NodeSelection selection_in(const Backend& backend, const Nodes& nodes,
                           Missing missing = Missing::error);

struct Ends {
  NodeSelection from;
  NodeSelection to;

  Ends to_host() const { return {from.to_host(), to.to_host()}; }
};

/// The two ends of pairs along a relation. Throws unless they are of its types, and as many.
Ends ends_in(const Backend& backend, Relation relation, const Nodes& src, const Nodes& dst,
             Missing missing = Missing::error);

/// Settles the seed.
HopRules rules_of(const SampleOptions& options);

/// Absent without `before`, which the other two need.
std::optional<TimeLimit> times_of(const Schema& schema, std::span<const Relation> relations,
                                  const std::optional<Cutoffs>& before, bool inclusive,
                                  const std::optional<Window>& window, std::size_t seeds);

/// The limits of hops from so many seeds; null where there are none.
std::shared_ptr<Limits> limits_of(const Backend& backend, std::span<const Hop> hops,
                                  const SampleOptions& options, std::size_t seeds);
Limits limits_of(const Backend& backend, const ViewOptions& options);

}  // namespace hopyard::detail
