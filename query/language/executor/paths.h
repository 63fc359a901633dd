// The paths of a chain so far, as a tree of levels. A step never changes a level: it adds one whose
// slots each continue a slot of the level before.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sampler/selection.h"
#include "storage/model/memory_limit.h"

namespace hopyard {

/// A place in a level, padding included.
using Slot = std::uint64_t;
inline constexpr Slot no_slot = ~Slot{0};

struct Level;
using SharedLevel = std::shared_ptr<const Level>;

struct Level {
  enum class Kind : std::uint8_t {
    source,     ///< Nodes, edges or rows. Without an array of them, slot i is the type's row i.
    hop,        ///< Has a row of its shape for each slot of the parent from `first` on.
    selection,  ///< Has no elements, and lists the parent's slots.
  };
  /// In a selection that joins the branches of `each`.
  struct Branch {
    SharedLevel end;
    Array<Slot> slots;
  };

  Kind kind = Kind::source;
  SharedLevel parent;
  /// In the plan. For a selection, the greatest that it leads back to.
  std::size_t number = 0;
  Shape shape;
  bool may_pad = false;

  Relation relation;
  Array<NodeIndex> nodes;
  Array<EdgePosition> positions;
  Array<EdgeIndex> edges;
  Table table;

  Slot first = 0;
  Array<Slot> parents;  ///< no_slot for padding.
  std::vector<Branch> branches;

  bool is_whole_type() const { return kind == Kind::source && nodes.empty() && edges.empty(); }
};

/// The paths that end in some consecutive slots of a level.
struct Paths {
  Paths() = default;
  explicit Paths(Level level);
  explicit Paths(SharedLevel level) : tip(std::move(level)), count(tip->shape.size()) {}

  Paths part(std::size_t begin, std::size_t size) const;
  bool is_all() const { return count == tip->shape.size(); }
  Shape shape() const { return is_all() ? tip->shape : Shape{count}; }

  /// With the nodes that were drawn for each of these paths.
  Paths extended(SampledLayer layer, std::size_t number, bool may_pad) const;
  /// Just these slots of the tip, in this order, and flat.
  Paths reordered(Array<Slot> slots) const;
  /// Just these slots of the tip, which rise. The others become padding, or else rows close up.
  Paths kept(Array<Slot> slots, bool keep_shape) const;

  SharedLevel tip;
  Slot first = 0;
  std::size_t count = 0;
};

/// The positions 0, 1, … of `owners` by their owner, of whom there are `count`, in stable order.
struct Grouping {
  Grouping(std::span<const Slot> owners, std::size_t count);

  Array<std::int64_t> indptr;
  Array<Slot> order;
};

}  // namespace hopyard
