#include "query/language/executor/path_rows.h"

#include <numeric>

#include "storage/model/arrays.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

using Part = plan::PathInput::Part;

// The slots whose flag is 1.
Array<Slot> compress(const Slots& slots, std::span<const std::uint8_t> flags) {
  constexpr std::size_t grain = 32768;
  const auto word = [flags](std::size_t first) {
    return pack_flags(flags.subspan(first, std::min<std::size_t>(64, flags.size() - first)));
  };
  Buffer<std::size_t> starts(flags.size() / grain + 2, 0);
  for (std::size_t at = 0; at < flags.size(); at += 64)
    starts[at / grain + 1] += count_ones(word(at));
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<Slot> kept(starts[starts.size() - 1]);
  parallel_for(flags.size(), grain, [&](std::size_t begin, std::size_t end) {
    Slot* next = kept.data() + starts[begin / grain];
    for (std::size_t at = begin; at < end; at += 64) {
      if (slots.is_range()) {
        for_each_bit(word(at), slots.first() + at, [&](Slot slot) { *next++ = slot; });
      } else {
        for_each_bit(word(at), at, [&](std::size_t i) { *next++ = slots[i]; });
      }
    }
  });
  return kept.finish();
}

Slots real_slots(const Paths& paths) {
  const Level& tip = *paths.tip;
  Slots all(paths.first, paths.count);
  if (!tip.may_pad || paths.count == 0) return all;
  const auto real_among = [&]<class T>(const Array<T>& elements) {
    const Array<T> own = all.of(elements).to_host();
    if (all_below(std::span(own), ~T{0})) return all;
    const auto is_real = [values = own.data()](std::size_t i) { return values[i] != ~T{0}; };
    return Slots(compress(all, tabulate<std::uint8_t>(own.size(), is_real)));
  };
  if (tip.kind == Level::Kind::selection) return real_among(tip.parents);
  return tip.edges.empty() ? real_among(tip.nodes) : real_among(tip.edges);
}

// The parent's slot for each of these slots of a hop.
Array<Slot> rows_of(const Level& hop, const Slots& slots) {
  if (!hop.shape.is_ragged()) {
    return tabulate<Slot>(slots.size(),
                          [&slots, first = hop.first, width = hop.shape.dims()[1]](std::size_t i) {
                            return slots[i] == no_slot ? no_slot : first + slots[i] / width;
                          });
  }
  const Array<Slot> bounds = hop.shape.indptr().as<Slot>();
  const std::span<const Slot> indptr = bounds;
  Buffer<Slot> rows(slots.size());
  parallel_for(slots.size(), 32768, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin, row = 0; i < end; ++i) {
      const Slot slot = slots[i];
      // Slots mostly rise, a little at a time.
      if (slot >= indptr[row + 1] && row + 2 < indptr.size()) ++row;
      if ((slot < indptr[row] || slot >= indptr[row + 1]) && slot != no_slot) {
        row = std::ranges::upper_bound(indptr, slot) - indptr.begin() - 1;
      }
      rows[i] = slot == no_slot ? no_slot : hop.first + row;
    }
  });
  return rows.finish();
}

// The next level on the way back to the one of that number.
const Level& toward(const Level& from, std::size_t number) {
  if (number > from.parent->number) {
    for (const Level::Branch& branch : from.branches) {
      if (number <= branch.end->number) return *branch.end;
    }
  }
  return *from.parent;
}

}  // namespace

Array<Slot> Slots::list() const {
  if (!is_range()) return listed_;
  return tabulate<Slot>(count_, [first = first_](std::size_t i) { return first + i; });
}

Slots Slots::prefix(std::size_t count) const {
  count = std::min(count, count_);
  return is_range() ? Slots(first_, count) : Slots(listed_.slice(0, count));
}

Array<Slot> Slots::at(Array<std::uint64_t> positions) const {
  if (is_range() && first_ == 0) return positions;
  return tabulate<Slot>(positions.size(), [this, from = positions.data()](std::size_t i) {
    return (*this)[from[i]];
  });
}

template <class T>
Array<T> Slots::of(const Array<T>& values) const {
  if (is_range()) return values.slice(first_, count_);
  return pick(values.to_host(), std::span(listed_), static_cast<T>(-1));
}

template Array<Slot> Slots::of(const Array<Slot>&) const;

PathRows::PathRows(const Graph& graph, const Paths& paths)
    : PathRows(graph, paths, real_slots(paths)) {}

PathRows::PathRows(const Graph& graph, const Paths& paths, Slots slots)
    : graph_(graph), tip_(*paths.tip) {
  known_.emplace_back(&tip_, std::move(slots));
}

PathRows PathRows::padded(const Graph& graph, const Paths& paths) {
  PathRows rows(graph, paths, {paths.first, paths.count});
  rows.has_padding_ = paths.tip->may_pad;
  return rows;
}

const Level& PathRows::level(std::size_t number) const {
  const Level* at = &tip_;
  while (at->number != number || at->kind == Level::Kind::selection) at = &toward(*at, number);
  return *at;
}

Slots PathRows::step_back(const Level& from, const Slots& slots, const Level& to) const {
  for (const Level::Branch& branch : from.branches) {
    if (&to == branch.end.get()) return Slots(slots.of(branch.slots));
  }
  if (from.kind == Level::Kind::selection) return Slots(slots.of(from.parents));
  if (&from != &tip_ || !has_padding_) return Slots(rows_of(from, slots));
  const Array<NodeIndex> ends = slots.of(from.nodes).to_host();
  const auto real = [&slots, end = ends.data()](std::size_t i) {
    return end[i] == no_node ? no_slot : slots[i];
  };
  return Slots(rows_of(from, Slots(tabulate<Slot>(slots.size(), real))));
}

Slots PathRows::slots_at(const Level& level) {
  const auto* nearest = known_.data();
  for (const Level* at = &tip_; at != &level;) {
    at = &toward(*at, level.number);
    for (const auto& own : known_) nearest = own.first == at ? &own : nearest;
  }
  auto [at, slots] = *nearest;
  if (at == &level) return slots;
  for (const Level* next = nullptr; at != &level; at = next) {
    next = &toward(*at, level.number);
    slots = step_back(*at, slots, *next);
  }
  return known_.emplace_back(at, slots).second;
}

Array<NodeIndex> PathRows::nodes(plan::PathInput input) {
  const Level& own = level(input.level);
  const Slots slots = slots_at(own);
  if (input.part == Part::node) {
    if (!own.is_whole_type()) return slots.of(own.nodes);
    return tabulate<NodeIndex>(slots.size(), [&slots](std::size_t i) { return slots[i]; });
  }
  const EdgeData& data = graph_.edges[own.relation.edge_type]->data();
  const EdgeEnds& ends = (input.part == Part::src) != own.relation.reverse ? data.src : data.dst;
  if (own.is_whole_type() && slots.is_range()) return ends.slice(slots.first(), slots.size());
  return ends.pick(edges(input));
}

Array<EdgePosition> PathRows::positions(const Level& hop) {
  return slots_at(hop).of(hop.positions);
}

Array<EdgeIndex> PathRows::edges(plan::PathInput input) {
  const Level& own = level(input.level);
  if (own.kind == Level::Kind::hop) {
    return graph_.rows(own.relation).edges_at(positions(own).to_host());
  }
  return own.is_whole_type() ? slots_at(own).list() : slots_at(own).of(own.edges);
}

PathRows::Read PathRows::read(plan::PathInput input) {
  if (input.part == Part::edge) return edges(input);
  if (input.part != Part::place && input.part != Part::column) return nodes(input).to_host();
  const Slots slots = slots_at(level(0));
  if (input.part == Part::place) return slots.list();
  const Column& column = level(0).table[input.column].column;
  if (slots.is_range()) return column.slice(slots.first(), slots.size());
  return take(column, std::span<const Slot>(slots.list()));
}

PathRows::Inputs PathRows::inputs_of(const plan::PathExpression& expression) {
  read_.reserve(read_.size() + expression.inputs.size());  // The inputs point into it.
  Inputs inputs(expression.inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!expression.expression.uses_input(i)) continue;
    const plan::PathInput input = expression.inputs[i];
    if (input.level == 0 && input.part <= Part::edge && level(0).is_whole_type()) {
      if (const Slots slots = slots_at(level(0)); slots.is_range()) {
        inputs[i] = RowRange{slots.first()};
        continue;
      }
    }
    auto found = std::ranges::find(read_, input, [](const auto& own) { return own.first; });
    if (found == read_.end()) found = read_.emplace(found, input, read(input));
    const auto view = []<class T>(const T& values) -> InputRows {
      if constexpr (std::same_as<T, Column>) {
        return &values;
      } else {
        return std::span(values);
      }
    };
    inputs[i] = std::visit(view, found->second);
  }
  return inputs;
}

Column PathRows::evaluate(const plan::PathExpression& expression, MemoryLimit limit) {
  return blaming(expression.offset, [&] {
    return expression.expression.evaluate(inputs_of(expression), size(), limit);
  });
}

Array<std::uint8_t> PathRows::test(const plan::PathExpression& condition) {
  Buffer<std::uint8_t> passed(size());
  blaming(condition.offset, [&] { condition.expression.test(inputs_of(condition), passed); });
  return passed.finish();
}

Array<Slot> PathRows::select(const plan::PathExpression& condition) {
  return compress(slots(), test(condition));
}

}  // namespace hopyard
