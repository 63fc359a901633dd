#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

namespace hopyard {

/// How far an import, an export or the building of an index has come.
struct Progress {
  /// "receiving" from a pipe, "inferring" types, "reading", "storing", "indexing" or "writing".
  std::string_view stage;
  /// Those that the stage has dealt with; bytes while receiving.
  std::uint64_t rows = 0;
  /// Of the stage, from 0 to 1, if its size is known.
  std::optional<double> fraction;
  /// Since the stage began.
  double seconds = 0;
};

/// Ends a call early with ErrorCode::interrupted. The statement that was running has then changed
/// nothing.
struct Interrupt {
  /// For the whole call.
  std::optional<std::chrono::duration<double>> timeout;
  /// Asked on the calling thread, after each twentieth of a second.
  std::function<bool()> should_stop;
  /// Told on the calling thread as each stage begins and ends, and at most twenty times a second
  /// between. It must not write to the database. What it throws ends the call.
  std::function<void(const Progress&)> progress;
};

}  // namespace hopyard
