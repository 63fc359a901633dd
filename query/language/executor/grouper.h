#pragma once

#include <hopyard/column.h>

#include <memory>
#include <vector>

#include "storage/model/buffer.h"
#include "storage/model/memory_limit.h"

namespace hopyard {

/// Numbers the distinct rows of some columns in order of first appearance, over any number of
/// calls. Null is a value, all NaNs are one, and so are the two zeros.
class Grouper {
 public:
  using Group = std::uint32_t;
  struct Assigned {
    Array<Group> groups;          ///< For each row.
    Array<std::uint64_t> firsts;  ///< The rows that began a group.
  };

  explicit Grouper(MemoryLimit limit);
  Grouper(Grouper&&) noexcept;
  ~Grouper();

  /// At least one column, of the same types at every call.
  Assigned assign(std::span<const Column> keys);
  std::size_t size() const { return size_; }

 private:
  class Dictionary;

  MemoryLimit limit_;
  std::vector<Dictionary> dictionaries_;  // For each column, and for each pair of numbers between.
  std::size_t size_ = 0;
};

/// Which of the nodes or edges of a type have been met. Its memory follows how many have.
class SeenSet {
 public:
  explicit SeenSet(std::size_t bound);
  ~SeenSet();

  /// The positions of those that are new.
  template <class T>
  Array<std::uint64_t> add(std::span<const T> elements);

 private:
  struct Few;

  std::size_t bound_;
  std::unique_ptr<Few> few_;  // Null once there are bits.
  Buffer<std::uint64_t> bits_;
};

}  // namespace hopyard
