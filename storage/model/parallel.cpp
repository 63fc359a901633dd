#include "storage/model/parallel.h"

#include <hopyard/runtime.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr int max_threads = 1024;
constexpr int spins_before_yield = 4096;

std::atomic<int> chosen_threads{0};
thread_local bool works_alone = false;
// A child has none of TBB's threads, and may have inherited its locks while they were held.
std::atomic<bool> forked{false};
[[maybe_unused]] const int fork_handler = pthread_atfork(nullptr, nullptr, [] { forked = true; });

// Arenas are never destroyed, so a change of thread count cannot pull one from under a call.
tbb::task_arena& arena(int threads) {
  static std::array<std::once_flag, max_threads + 1> created;
  static std::array<tbb::task_arena*, max_threads + 1> arenas;
  std::call_once(created[threads], [&] {
    arenas[threads] = new tbb::task_arena(std::min(threads, tbb::info::default_concurrency()));
  });
  return *arenas[threads];
}

// Blocks are claimed in rising order by threads that are running, so the earliest unfinished block
// always makes progress.
void run_blocks(std::size_t count, std::size_t grain, std::atomic<bool>& failed,
                FunctionRef<void(std::size_t, std::size_t)> body) {
  const int threads = count <= grain || works_alone ? 1 : num_threads();
  Watch* const watch = count <= grain ? nullptr : Watched::of_loops();
  const auto run_block = [&](std::size_t begin) {
    if (watch != nullptr) watch->check();
    body(begin, std::min(count, begin + grain));
  };
  if (threads == 1) {
    for (std::size_t begin = 0; begin < count; begin += grain) run_block(begin);
    return;
  }
  alignas(64) std::atomic<std::size_t> next{0};
  const auto work = [&](std::size_t) {
    try {
      for (std::size_t begin = 0; !failed && (begin = next.fetch_add(grain)) < count;) {
        run_block(begin);
      }
    } catch (...) {
      failed = true;
      throw;
    }
  };
  const std::size_t workers = std::min<std::size_t>(threads, (count + grain - 1) / grain);
#ifdef __SANITIZE_THREAD__
  // The sanitizer cannot see how TBB orders its threads' work.
  std::vector<std::future<void>> helpers;
  for (std::size_t i = 1; i < workers; ++i)
    helpers.push_back(std::async(std::launch::async, work, i));
  work(0);
  for (std::future<void>& helper : helpers) helper.get();
  return;
#endif
  arena(threads).execute([&] {
    // Isolated, so that a waiting caller never takes up another call's work while it holds a lock
    // or its thread's scratch memory.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, workers, work, tbb::simple_partitioner()); });
  });
}

struct Abandoned {};

}  // namespace

void set_num_threads(int count) {
  if (count < 1 || count > max_threads) {
    fail(ErrorCode::argument, "the thread count must be from 1 to {}, not {}", max_threads, count);
  }
  chosen_threads = count;
}

int num_threads() {
  if (forked) return 1;
  if (const int chosen = chosen_threads; chosen != 0) return chosen;
  static const int available = std::min(tbb::info::default_concurrency(), max_threads);
  return available;
}

void work_alone() { works_alone = true; }

void parallel_for(std::size_t count, std::size_t grain,
                  FunctionRef<void(std::size_t, std::size_t)> body) {
  std::atomic<bool> failed{false};
  run_blocks(count, grain, failed, body);
}

void parallel_in_order(std::size_t count, std::size_t grain,
                       FunctionRef<void(std::size_t, std::size_t, InTurn)> body) {
  alignas(64) std::atomic<bool> failed{false};
  alignas(64) std::atomic<std::size_t> turn{0};
  run_blocks(count, grain, failed, [&](std::size_t begin, std::size_t end) {
    const auto in_turn = [&](FunctionRef<void()> step) {
      for (int spins = 0; turn.load(std::memory_order_acquire) != begin;) {
        if (failed) throw Abandoned();  // NOLINT(bugprone-std-exception-baseclass): caught below
        if (spins < spins_before_yield) {
          ++spins;
        } else {
          std::this_thread::yield();
        }
      }
      step();
      turn.store(end, std::memory_order_release);
    };
    try {
      body(begin, end, in_turn);
    } catch (const Abandoned&) {
      return;  // The block that failed reports why.
    }
  });
}

}  // namespace hopyard
