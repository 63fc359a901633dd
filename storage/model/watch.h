// How long work learns that it is to stop, and tells how far it has come.
#pragma once

#include <hopyard/interrupt.h>

#include <thread>

namespace hopyard {

/// An Interrupt, from the start of the call that it was given to. Borrows it.
class Watch {
 public:
  /// Throws on a timeout that is negative or NaN.
  explicit Watch(const Interrupt& interrupt);

  /// Throws ErrorCode::interrupted once the call is to end. Any thread may ask.
  void check() {
    if (interrupt_.timeout || interrupt_.should_stop) check_now();
  }
  /// The same, however lately should_stop was asked.
  void check_at_once() {
    asked_ = {};
    check();
  }
  /// Passes the progress on, if it is time to.
  void tell(Progress progress);

 private:
  using Clock = std::chrono::steady_clock;

  void check_now();

  const Interrupt& interrupt_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point start_;
  Clock::time_point asked_;
  Progress told_;
  Clock::time_point stage_start_;
};

/// Puts a thread's work under a watch, or under none.
class Watched {
 public:
  /// Only work that survives an exception from any parallel loop may be watched `in_loops`.
  explicit Watched(Watch* watch, bool in_loops = true);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched();

  /// Checks the calling thread's watch, if it has one.
  static void check();
  static void check_at_once();
  /// Tells the calling thread's watch, if it has one. A stage starts at 0 rows.
  static void tell(std::string_view stage, std::uint64_t rows, std::optional<double> fraction);
  /// Null if the calling thread's loops are not to be stopped.
  static Watch* of_loops();

 private:
  const Watched* outer_;
  Watch* watch_;
  bool in_loops_;
};

}  // namespace hopyard
