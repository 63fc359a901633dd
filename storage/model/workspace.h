#pragma once

#include <hopyard/array.h>

#include <functional>
#include <memory>
#include <span>

#include "storage/model/memory_limit.h"

namespace hopyard {

/// Bytes that are put aside outside private memory, until it and its arrays are dropped.
class Spool {
 public:
  virtual ~Spool() = default;
  virtual void append(std::span<const std::byte> bytes) = 0;
  /// All so far.
  virtual Bytes read() = 0;
};

/// What long work may use.
struct Workspace {
  MemoryLimit limit;
  /// Empty where there is no disk, and so all stays in memory.
  std::function<std::unique_ptr<Spool>()> make_spool;
};

}  // namespace hopyard
