#include "tests/fuzz/coverage.h"

#include <array>
#include <atomic>
#include <cstdint>

namespace {

std::array<std::atomic<bool>, 1 << 23> reached;
std::atomic<std::size_t> count;

}  // namespace

std::size_t hopyard::fuzz::blocks_reached() { return count; }

// GCC calls it at the start of every block. Calls are more than four bytes apart.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void __sanitizer_cov_trace_pc() {
  const auto address = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0));
  std::atomic<bool>& block = reached[address / 4 % reached.size()];
  if (!block.load(std::memory_order_relaxed) && !block.exchange(true)) ++count;
}
