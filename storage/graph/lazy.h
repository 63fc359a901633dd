#pragma once

#include <unistd.h>

#include <atomic>
#include <optional>

#include "storage/model/watch.h"

namespace hopyard {

/// A value built on first use, once across threads. Unlike a mutex, it also works in a child that
/// was forked while another thread was building.
template <class T>
class Lazy {
 public:
  template <class Build>
  const T& get(Build build) const {
    if (state_.load(std::memory_order_acquire) != ready && claim()) {
      const Watched unwatched(nullptr);  // Other calls may be waiting for it.
      try {
        new (&value_) std::optional<T>(build());  // Over whatever a fork interrupted.
      } catch (...) {
        announce(absent);
        throw;
      }
      announce(ready);
    }
    return *value_;
  }

 private:
  // Any other state is the process that is building.
  static constexpr pid_t absent = 0;
  static constexpr pid_t ready = -1;

  bool claim() const {
    const pid_t self = getpid();
    for (pid_t state = state_; state != ready; state = state_) {
      if (state == self) {
        state_.wait(self);
      } else if (state_.compare_exchange_strong(state, self)) {
        return true;
      }
    }
    return false;
  }

  void announce(pid_t state) const {
    state_ = state;
    state_.notify_all();
  }

  mutable std::atomic<pid_t> state_{absent};
  mutable std::optional<T> value_;
};

}  // namespace hopyard
