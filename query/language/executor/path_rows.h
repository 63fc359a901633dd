#pragma once

#include <boost/container/small_vector.hpp>

#include "query/language/executor/paths.h"
#include "query/language/plan.h"

namespace hopyard {

/// Slots of one level: consecutive, or listed.
class Slots {
 public:
  Slots(Slot first, std::size_t count) : first_(first), count_(count) {}
  explicit Slots(Array<Slot> listed) : count_(listed.size()), listed_(std::move(listed)) {}

  std::size_t size() const { return count_; }
  bool is_range() const { return listed_.empty(); }
  Slot operator[](std::size_t i) const { return is_range() ? first_ + i : listed_.address()[i]; }
  Slot first() const { return first_; }
  Array<Slot> list() const;
  Slots prefix(std::size_t count) const;
  /// The slot at each of these positions.
  Array<Slot> at(Array<std::uint64_t> positions) const;

  /// The values in these slots, with all ones for no_slot. A range stays on the values' device.
  template <class T>
  Array<T> of(const Array<T>& values) const;

 private:
  Slot first_ = 0;
  std::size_t count_;
  Array<Slot> listed_;
};

/// Paths as the rows of a table. Borrows the graph and the paths.
class PathRows {
 public:
  /// The paths that are not padding.
  PathRows(const Graph& graph, const Paths& paths);
  /// Those that end in these slots of the tip.
  PathRows(const Graph& graph, const Paths& paths, Slots slots);
  /// A row for every slot. Of padding, every node and edge is padding.
  static PathRows padded(const Graph& graph, const Paths& paths);

  std::size_t size() const { return slots().size(); }
  const Slots& slots() const { return known_[0].second; }
  /// Where each path passes through a level that they all lead back to.
  Slots slots_at(const Level& level);
  const Level& level(std::size_t number) const;

  /// These two may be on a device.
  Array<NodeIndex> nodes(plan::PathInput input);
  Array<EdgePosition> positions(const Level& hop);
  Array<EdgeIndex> edges(plan::PathInput input);

  Column evaluate(const plan::PathExpression& expression, MemoryLimit limit);
  /// 1 where the condition is true.
  Array<std::uint8_t> test(const plan::PathExpression& condition);
  /// Those of slots() where it is.
  Array<Slot> select(const plan::PathExpression& condition);

 private:
  using Read = std::variant<Array<NodeIndex>, Array<EdgeIndex>, Column>;
  using Inputs = boost::container::small_vector<InputRows, 4>;

  Slots step_back(const Level& from, const Slots& slots, const Level& to) const;
  Read read(plan::PathInput input);
  Inputs inputs_of(const plan::PathExpression& expression);

  const Graph& graph_;
  const Level& tip_;
  bool has_padding_ = false;
  // Each is made on first use. The first is the tip's.
  boost::container::small_vector<std::pair<const Level*, Slots>, 3> known_;
  boost::container::small_vector<std::pair<plan::PathInput, Read>, 2> read_;
};

}  // namespace hopyard
