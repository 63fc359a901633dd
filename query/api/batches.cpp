// Workers claim the batches in order, and stay a bounded number ahead of the reader.
#include <hopyard/query.h>
#include <hopyard/runtime.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "query/api/hosts.h"
#include "query/language/prepared.h"
#include "storage/model/parallel.h"

namespace hopyard {
namespace {

class Prefetcher {
 public:
  Prefetcher(const Epoch& epoch, std::size_t first, std::size_t ahead)
      : epoch_(epoch), claimed_(first), ahead_(ahead) {
    const auto threads = static_cast<std::size_t>(num_threads());
    const std::size_t count = std::min({ahead, threads, epoch.size() - first});
    while (workers_.size() < count) {
      workers_.emplace_back(std::bind_front(&Prefetcher::work, this), count == threads);
    }
  }
  Prefetcher(const Prefetcher&) = delete;
  Prefetcher& operator=(const Prefetcher&) = delete;
  ~Prefetcher() {
    for (std::jthread& worker : workers_) worker.request_stop();
  }

  // The next batch, once it is ready.
  std::future<Answer> take(Watch& watch) {
    std::unique_lock lock(mutex_);
    const auto is_ready = [&] {
      return !batches_.empty() &&
             batches_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    while (!finished_.wait_for(lock, std::chrono::milliseconds(10), is_ready)) {
      lock.unlock();
      watch.check();
      lock.lock();
    }
    std::future<Answer> batch = std::move(batches_.front());
    batches_.pop_front();
    taken_.notify_one();
    return batch;
  }

 private:
  void work(const std::stop_token& stop, bool alone) {
    if (alone) work_alone();
    const Interrupt interrupt{.should_stop = [&] { return stop.stop_requested(); }};
    Watch watch(interrupt);
    std::unique_lock lock(mutex_);
    while (taken_.wait(lock, stop, [&] { return batches_.size() < ahead_; }) &&
           !stop.stop_requested() && claimed_ < epoch_.size()) {
      std::packaged_task<Answer()> task(
          [&, batch = claimed_++] { return epoch_.run(batch, watch); });
      batches_.push_back(task.get_future());
      lock.unlock();
      task();
      lock.lock();
      finished_.notify_one();
    }
  }

  const Epoch& epoch_;
  std::mutex mutex_;
  std::condition_variable finished_;
  std::condition_variable_any taken_;
  std::deque<std::future<Answer>> batches_;
  std::size_t claimed_;
  std::size_t ahead_;
  std::vector<std::jthread> workers_;
};

}  // namespace

struct Batches::State {
  State(Epoch all, const BatchOptions& options)
      : epoch(std::move(all)), first(options.start), next(first) {
    if (options.prefetch != 0)
      prefetcher = std::make_unique<Prefetcher>(epoch, first, options.prefetch);
  }
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { leave_if_forked(); }

  // A child has none of the workers, and makes its batches itself.
  void leave_if_forked() {
    if (getpid() != maker) std::ignore = prefetcher.release();
  }

  Epoch epoch;
  std::size_t first;
  std::size_t next;
  pid_t maker = getpid();
  std::unique_ptr<Prefetcher> prefetcher;
};

Batches Query::batches(const Params& params, const BatchOptions& options,
                       const Interrupt& interrupt) const {
  Watch watch(interrupt);
  return Batches(std::make_unique<Batches::State>(Epoch(*chain_, params, options, watch), options));
}

Batches::Batches(std::unique_ptr<State> state) : state_(std::move(state)) {}
Batches::Batches(Batches&&) noexcept = default;
Batches& Batches::operator=(Batches&&) noexcept = default;
Batches::~Batches() = default;

std::size_t Batches::size() const { return state_->epoch.size() - state_->first; }

std::uint64_t Batches::seed() const { return state_->epoch.seed(); }

std::optional<Result> Batches::next(const Interrupt& interrupt) {
  State& state = *state_;
  if (state.next == state.epoch.size()) return std::nullopt;
  Watch watch(interrupt);
  state.leave_if_forked();
  if (state.prefetcher) {
    std::future<Answer> batch = state.prefetcher->take(watch);
    ++state.next;
    return detail::make_result(batch.get());
  }
  try {
    return detail::make_result(state.epoch.run(state.next++, watch));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::interrupted) --state.next;
    throw;
  }
}

}  // namespace hopyard
