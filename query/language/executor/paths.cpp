#include "query/language/executor/paths.h"

#include <numeric>

#include "storage/model/buffer.h"

namespace hopyard {
namespace {

Shape close_up(const Shape& ragged, std::span<const Slot> slots) {
  const std::span<const std::int64_t> before = ragged.indptr();
  Buffer<std::int64_t> indptr(before.size());
  std::size_t kept = 0;
  for (std::size_t row = 0; row < indptr.size(); ++row) {
    while (kept < slots.size() && slots[kept] < static_cast<Slot>(before[row])) ++kept;
    indptr[row] = static_cast<std::int64_t>(kept);
  }
  return Shape::ragged(indptr.finish());
}

Paths selection(const SharedLevel& parent, Array<Slot> slots, Shape shape, bool may_pad) {
  return Paths(Level{.kind = Level::Kind::selection,
                     .parent = parent,
                     .number = parent->number,
                     .shape = std::move(shape),
                     .may_pad = may_pad,
                     .parents = std::move(slots)});
}

}  // namespace

Paths::Paths(Level level) : Paths(std::make_shared<const Level>(std::move(level))) {}

Paths Paths::part(std::size_t begin, std::size_t size) const {
  Paths own = *this;
  own.first += begin;
  own.count = size;
  return own;
}

Paths Paths::extended(SampledLayer layer, std::size_t number, bool may_pad) const {
  return Paths(Level{.kind = Level::Kind::hop,
                     .parent = tip,
                     .number = number,
                     .shape = std::move(layer.nodes.shape),
                     .may_pad = may_pad,
                     .relation = layer.relation,
                     .nodes = std::move(layer.nodes.index),
                     .positions = std::move(layer.positions),
                     .first = first});
}

Paths Paths::reordered(Array<Slot> slots) const {
  const Shape flat{slots.size()};
  return selection(tip, std::move(slots), flat, false);
}

Paths Paths::kept(Array<Slot> slots, bool keep_shape) const {
  if (slots.size() == count) return *this;
  if (keep_shape) {
    Buffer<Slot> padded(count, no_slot);
    for (const Slot slot : slots) padded[slot - first] = slot;
    return selection(tip, padded.finish(), shape(), true);
  }
  if (!is_all() || !tip->shape.is_ragged()) return reordered(std::move(slots));
  Shape closed = close_up(tip->shape, slots);
  return selection(tip, std::move(slots), std::move(closed), false);
}

Grouping::Grouping(std::span<const Slot> owners, std::size_t count) {
  // Two places ahead, so that the scatter leaves each one at its own group's start.
  Buffer<std::int64_t> starts(count + 2, 0);
  for (const Slot owner : owners) ++starts[owner + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<Slot> positions(owners.size());
  for (std::size_t i = 0; i < owners.size(); ++i) positions[starts[owners[i] + 1]++] = i;
  starts.resize(count + 1);
  indptr = starts.finish();
  order = positions.finish();
}

}  // namespace hopyard
