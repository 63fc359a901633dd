#include "storage/model/watch.h"

#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::chrono::milliseconds between_questions{50};

thread_local const Watched* innermost = nullptr;

}  // namespace

Watch::Watch(const Interrupt& interrupt) : interrupt_(interrupt) {
  if (interrupt.timeout && !(interrupt.timeout->count() >= 0)) {
    fail(ErrorCode::argument, "a timeout cannot be {} seconds", interrupt.timeout->count());
  }
  if (interrupt.timeout || interrupt.should_stop) start_ = asked_ = Clock::now();
}

void Watch::check_now() {
  const Clock::time_point now = Clock::now();
  if (interrupt_.timeout && now - start_ >= *interrupt_.timeout) {
    fail(ErrorCode::interrupted, "stopped at the time limit of {} s", interrupt_.timeout->count());
  }
  if (!interrupt_.should_stop || std::this_thread::get_id() != caller_) return;
  if (now - asked_ < between_questions) return;
  const Watched unwatched(nullptr);  // The answer may come from code that calls the library.
  if (interrupt_.should_stop()) fail(ErrorCode::interrupted, "cancelled");
  asked_ = Clock::now();
}

void Watch::tell(Progress progress) {
  if (!interrupt_.progress || std::this_thread::get_id() != caller_) return;
  const Clock::time_point now = Clock::now();
  const bool starts = progress.stage != told_.stage || progress.rows < told_.rows;
  if (starts) stage_start_ = now;
  progress.seconds = std::chrono::duration<double>(now - stage_start_).count();
  const bool ends = progress.fraction == 1 && told_.fraction != 1;
  const std::chrono::duration<double> waited(progress.seconds - told_.seconds);
  if (!starts && !ends && waited < between_questions) return;
  told_ = progress;
  const Watched unwatched(nullptr);
  interrupt_.progress(progress);
}

Watched::Watched(Watch* watch, bool in_loops)
    : outer_(std::exchange(innermost, this)), watch_(watch), in_loops_(in_loops) {}

Watched::~Watched() { innermost = outer_; }

void Watched::check() {
  if (innermost != nullptr && innermost->watch_ != nullptr) innermost->watch_->check();
}

void Watched::check_at_once() {
  if (innermost != nullptr && innermost->watch_ != nullptr) innermost->watch_->check_at_once();
}

void Watched::tell(std::string_view stage, std::uint64_t rows, std::optional<double> fraction) {
  if (innermost != nullptr && innermost->watch_ != nullptr) {
    innermost->watch_->tell({stage, rows, fraction});
  }
}

Watch* Watched::of_loops() {
  return innermost != nullptr && innermost->in_loops_ ? innermost->watch_ : nullptr;
}

}  // namespace hopyard
