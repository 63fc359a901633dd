// The steps that call the samplers, with the limits that their paths give them.
#pragma once

#include "query/language/executor/paths.h"
#include "query/language/plan.h"

namespace hopyard {

struct NamedPaths {
  Paths paths;
  plan::Element element;
};

struct SampledWalks {
  WalkPlan plan;
  Array<NodeIndex> index;
};

/// What an alias names. Nothing, until a step that sees all paths has named it.
using Named = std::variant<std::monostate, NamedPaths, SampledSubgraph, SampledWalks>;

struct Draws {
  /// `count` of the step's hops from `first_hop`. `drawn` is how many slots the first of them has
  /// been given before these paths.
  Paths traverse(const plan::Traverse& step, std::size_t first_hop, std::size_t count,
                 const Paths& paths, std::uint64_t drawn = 0) const;
  /// A row for each slot of the paths.
  Matrix<float> aggregate(const plan::Traverse& step, const Paths& paths,
                          const StoredColumn& column, Reduce reduce) const;
  Paths negatives(const plan::Negatives& step, const Paths& paths, std::uint64_t drawn = 0) const;
  Named sample(const plan::Sample& step, const Paths& paths) const;

  const Backend& backend;
  std::uint64_t seed;
  std::span<const Named> aliases;
};

/// The node that a hop of the step starts at.
plan::PathInput start_of(const plan::Traverse& step, std::size_t hop);

}  // namespace hopyard
