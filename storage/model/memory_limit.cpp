#include "storage/model/memory_limit.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>

#include "storage/model/fail.h"

namespace hopyard {
namespace {

// The lowest cap on this process's control group or on any above it.
std::size_t control_group_cap() {
  std::size_t cap = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    // NOLINTNEXTLINE(readability-container-contains): C++20
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    for (std::string group = line.substr(line.find('/'));; group.resize(group.rfind('/'))) {
      std::ifstream file(unified ? "/sys/fs/cgroup" + group + "/memory.max"
                                 : "/sys/fs/cgroup/memory" + group + "/memory.limit_in_bytes");
      if (std::size_t bytes = 0; file >> bytes) cap = std::min(cap, bytes);
      if (group.empty()) break;
    }
  }
  return cap;
}

// The limit also counts each thread's stack whole, however little of it is used.
std::size_t room_under_data_limit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_DATA, &limit);
  const std::size_t stacks =
      (std::size_t{48} + std::size_t{8} * std::thread::hardware_concurrency()) << 20;
  return limit.rlim_cur - std::min<std::size_t>(stacks, limit.rlim_cur / 4 * 3);
}

}  // namespace

MemoryLimit::MemoryLimit() {
  static const std::size_t available =
      std::min({control_group_cap(), room_under_data_limit(),
                static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * getpagesize())});
  bytes_ = available / 2;
}

void MemoryLimit::refuse(std::size_t needed) const {
  fail(ErrorCode::limit,
       "the result needs at least {} bytes, past the memory limit of {}; ask for less at a time, "
       "or raise memory_limit",
       needed, bytes_);
}

}  // namespace hopyard
