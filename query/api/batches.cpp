// Workers claim the batches in order, and stay a bounded number ahead of the reader.
#include <hopyard/runtime.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>

#include "query/api/hosts.h"
#include "query/api/local_query.h"
#include "query/language/prepared.h"
#include "storage/model/parallel.h"

namespace hopyard {
namespace {

class Prefetcher {
 public:
  Prefetcher(const Epoch& epoch, const BatchOptions& options)
      : epoch_(epoch),
        claimed_(options.start),
        ahead_(options.prefetch),
        timeout_(options.prefetch_timeout) {
    const auto threads = static_cast<std::size_t>(num_threads());
    const std::size_t count = std::min({ahead_, threads, epoch.size() - options.start});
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
    const Interrupt interrupt{timeout_, [&] { return stop.stop_requested(); }};
    std::unique_lock lock(mutex_);
    while (taken_.wait(lock, stop, [&] { return batches_.size() < ahead_; }) &&
           !stop.stop_requested() && claimed_ < epoch_.size()) {
      std::packaged_task<Answer()> task([&, batch = claimed_++] {
        Watch watch(interrupt);
        return epoch_.run(batch, watch);
      });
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
  std::optional<std::chrono::duration<double>> timeout_;
  std::vector<std::jthread> workers_;
};

class LocalBatches final : public detail::BatchesEngine {
 public:
  LocalBatches(Epoch epoch, const BatchOptions& options, Caller caller)
      : epoch_(std::move(epoch)), first_(options.start), next_(first_), caller_(caller) {
    if (options.prefetch != 0) prefetcher_ = std::make_unique<Prefetcher>(epoch_, options);
  }
  ~LocalBatches() override { leave_if_forked(); }

  std::size_t size() const override { return epoch_.size() - first_; }
  std::uint64_t seed() const override { return epoch_.seed(); }

  std::optional<Result> next(const Interrupt& interrupt) override {
    if (next_ == epoch_.size()) return std::nullopt;
    Watch watch(interrupt);
    leave_if_forked();
    if (prefetcher_) {
      std::future<Answer> batch = prefetcher_->take(watch);
      ++next_;
      return detail::make_result(batch.get(), caller_);
    }
    try {
      return detail::make_result(epoch_.run(next_++, watch), caller_);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::interrupted) --next_;
      throw;
    }
  }

 private:
  // A child has none of the workers, and makes its batches itself.
  void leave_if_forked() {
    if (getpid() != maker_) std::ignore = prefetcher_.release();
  }

  Epoch epoch_;
  std::size_t first_;
  std::size_t next_;
  Caller caller_;
  pid_t maker_ = getpid();
  std::unique_ptr<Prefetcher> prefetcher_;
};

}  // namespace

Batches LocalQuery::batches(const Params& params, const BatchOptions& options,
                            const Interrupt& interrupt) const {
  Watch watch(interrupt);
  return Batches(
      std::make_unique<LocalBatches>(Epoch(*chain_, params, options, watch), options, caller_));
}

}  // namespace hopyard
