#pragma once

#include <chrono>
#include <functional>
#include <optional>

namespace hopyard {

/// Ends a call early with ErrorCode::interrupted. The statement that was running has then changed
/// nothing.
struct Interrupt {
  /// For the whole call.
  std::optional<std::chrono::duration<double>> timeout;
  /// Asked on the calling thread, after each twentieth of a second.
  std::function<bool()> should_stop;
};

}  // namespace hopyard
