#include "storage/model/buffer.h"

#include <pthread.h>
#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

#include "storage/model/fail.h"
#include "storage/model/memory_limit.h"

namespace hopyard {
namespace {

constexpr std::size_t smallest_pooled = std::size_t{32} << 10;
constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t largest_request = std::size_t{1} << 60;

// Four sizes to each doubling, so that batches of about one size share blocks.
std::size_t size_class(std::size_t bytes) {
  std::size_t step = std::bit_floor(bytes) / 4;
  if (bytes >= huge_page) step = std::max(step, huge_page);
  return (bytes + step - 1) / step * step;
}

class Pool {
 public:
  // Never destroyed: arrays may be dropped after static destructors have run.
  static Pool& instance() {
    static Pool* const pool = [] {
      const auto unlock = [] { instance().mutex_.unlock(); };
      pthread_atfork([] { instance().mutex_.lock(); }, unlock, unlock);
      return new Pool;
    }();
    return *pool;
  }

  void* take(std::size_t bytes) {
    {
      const std::lock_guard lock(mutex_);
      if (auto& blocks = idle_[bytes]; !blocks.empty()) {
        void* block = blocks.back();
        blocks.pop_back();
        idle_bytes_ -= bytes;
        return block;
      }
    }
    const auto map = [&] {
      return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    };
    void* block = map();
    if (block == MAP_FAILED) {
      const std::lock_guard lock(mutex_);
      clear();
      block = map();
    }
    if (block == MAP_FAILED) fail(ErrorCode::limit, "out of memory for {} bytes", bytes);
    if (bytes >= huge_page) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
  }

  void give_back(void* block, std::size_t bytes) {
    if (bytes > most_idle_) {
      munmap(block, bytes);
      return;
    }
    const std::lock_guard lock(mutex_);
    // Start afresh when full, so that sizes no longer in use cannot crowd out those that are.
    if (idle_bytes_ + bytes > most_idle_) clear();
    idle_[bytes].push_back(block);
    idle_bytes_ += bytes;
  }

 private:
  void clear() {
    for (const auto& [bytes, blocks] : idle_) {
      for (void* block : blocks) munmap(block, bytes);
    }
    idle_.clear();
    idle_bytes_ = 0;
  }

  const std::size_t most_idle_ = std::min(std::size_t{1} << 30, MemoryLimit().bytes() / 8);
  std::mutex mutex_;
  std::map<std::size_t, std::vector<void*>> idle_;
  std::size_t idle_bytes_ = 0;
};

}  // namespace

std::shared_ptr<void> allocate(std::size_t count, std::size_t element_size) {
  std::size_t bytes = saturating_product(count, element_size);
  if (bytes == 0) return nullptr;
  if (bytes < smallest_pooled) {
    return std::make_shared_for_overwrite<std::uint64_t[]>((bytes + 7) / 8);
  }
  bytes = size_class(std::min(bytes, largest_request));
  return {Pool::instance().take(bytes),
          [bytes](void* block) { Pool::instance().give_back(block, bytes); }};
}

}  // namespace hopyard
