#pragma once

#include <hopyard/interrupt.h>

namespace hopyard::cli {

/// One line on standard error, if that is a terminal.
class ProgressBar {
 public:
  /// It stays hidden for stages that are over within `delay` seconds.
  explicit ProgressBar(double delay = 0) : delay_(delay) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// For Interrupt::progress. It borrows the bar.
  std::function<void(const Progress&)> shower();
  void erase();

 private:
  double delay_;
  bool is_shown_ = false;
};

}  // namespace hopyard::cli
