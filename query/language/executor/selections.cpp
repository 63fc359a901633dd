#include "query/language/executor/selections.h"

#include "storage/model/arrays.h"

namespace hopyard {

Array<Slot> Deduplicator::select(const Backend& backend, const plan::Dedup& step, PathRows& rows) {
  const Graph& graph = backend.graph();
  if (!step.element) {
    if (!keys_) keys_.emplace(backend.limit());
    std::vector<Column> keys;
    keys.reserve(step.keys.size());
    for (const auto& key : step.keys) keys.push_back(rows.evaluate(key, backend.limit()));
    return rows.slots().at(keys_->assign(keys).firsts);
  }
  if (const auto* node = std::get_if<plan::PathNode>(&*step.element)) {
    if (!elements_) elements_.emplace(graph.nodes[node->type]->size());
    return rows.slots().at(elements_->add<NodeIndex>(rows.nodes(node->input).to_host()));
  }
  const auto& edge = std::get<plan::PathEdge>(*step.element);
  if (!elements_) elements_.emplace(graph.edges[edge.relation.edge_type]->size());
  return rows.slots().at(elements_->add<EdgeIndex>(rows.edges(edge.input)));
}

Paths as_batch(const Graph& graph, const Paths& paths) {
  const Array<Slot> real = PathRows(graph, paths).slots().list();
  return real.size() == paths.count ? paths.reordered(real) : paths.kept(real, true);
}

Paths join_branches(const Backend& backend, const Paths& base, std::span<const SharedLevel> ends) {
  struct Side {
    Grouping by_start;
    Slots slots;

    std::size_t count(Slot start) const {
      return by_start.indptr[start + 1] - by_start.indptr[start];
    }
  };
  std::vector<Side> sides;
  for (const SharedLevel& end : ends) {
    const Paths own(end);
    PathRows rows(backend.graph(), own);
    sides.push_back({Grouping(rows.slots_at(*base.tip).list(), base.count), rows.slots()});
  }
  Buffer<std::size_t> firsts(base.count + 1);
  firsts[0] = 0;
  for (Slot start = 0; start < base.count; ++start) {
    std::size_t count = 1;
    for (const Side& side : sides) count = saturating_product(count, side.count(start));
    firsts[start + 1] = saturating_sum(firsts[start], count);
  }
  const std::size_t total = firsts[base.count];
  backend.limit().require(total, (sides.size() + 1) * sizeof(Slot));

  Buffer<Slot> starts(total);
  std::vector<Buffer<Slot>> chosen;
  while (chosen.size() < sides.size()) chosen.emplace_back(total);
  parallel_for(base.count, 1024, [&](Slot begin, Slot end) {
    for (Slot start = begin; start < end; ++start) {
      for (std::size_t at = firsts[start]; at < firsts[start + 1]; ++at) {
        starts[at] = start;
        // The last branch changes fastest, as the last digit of a number does.
        for (std::size_t rest = at - firsts[start], i = sides.size(); i-- > 0;) {
          const auto& [by_start, slots] = sides[i];
          const std::size_t count = sides[i].count(start);
          chosen[i][at] = slots[by_start.order[by_start.indptr[start] + rest % count]];
          rest /= count;
        }
      }
    }
  });
  Level joined{.kind = Level::Kind::selection,
               .parent = base.tip,
               .number = base.tip->number,
               .shape = {total},
               .parents = starts.finish()};
  for (std::size_t i = 0; i < ends.size(); ++i) {
    // Only a branch with hops has anything of its own to read.
    if (ends[i]->number <= joined.number) continue;
    joined.number = ends[i]->number;
    joined.branches.push_back({ends[i], chosen[i].finish()});
  }
  return Paths(std::move(joined));
}

}  // namespace hopyard
