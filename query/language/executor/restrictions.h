// Turns the limits that depend on paths into those of the samplers, whose seeds are the paths'
// slots.
#pragma once

#include "query/language/executor/draws.h"

namespace hopyard {

/// The times that pass every cut. Absent if there is none, or if no relation has a TIME.
std::optional<TimeLimit> times_of(const Graph& graph, std::span<const plan::TimeCut> cuts,
                                  std::span<const Relation> relations, const Paths& paths);

/// Adds the cuts and the excluded aliases.
void restrict_draw(const Draws& draws, const plan::Restrictions& restrictions,
                   std::span<const Relation> relations, const Paths& paths, Limits& limits);

/// For Limits::barred: the candidates of a single hop that a condition or an exception rules out.
PairSet barred_candidates(const Backend& backend, const plan::Traverse& step, const Paths& paths,
                          const Array<NodeIndex>& frontier);

/// How many of the nodes, from the first and at least one, have at most so many edges together.
std::size_t rows_within(std::span<const std::int64_t> degrees, std::size_t edges);

}  // namespace hopyard
