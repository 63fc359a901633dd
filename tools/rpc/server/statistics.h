#pragma once

#include <hopyard/column.h>

#include <array>
#include <chrono>
#include <map>
#include <mutex>

namespace hopyard::rpc {

/// What a server has done. Thread-safe. Names are literals.
class Statistics {
 public:
  void add(std::string_view counter, std::int64_t change);
  void record(std::string_view method, std::chrono::duration<double> taken, bool has_failed,
              std::uint64_t received, std::uint64_t sent);
  /// As Server::stats.
  Table table() const;

 private:
  static constexpr std::array bounds = {2e-5, 5e-5, 1e-4, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3, 1e-2, 2e-2,
                                        5e-2, 0.1,  0.2,  0.5,  1.0,  2.0,  5.0,  10.0, 60.0};

  struct Method {
    std::uint64_t failures = 0;
    std::uint64_t received = 0;
    std::uint64_t sent = 0;
    double seconds = 0;
    std::array<std::uint64_t, bounds.size() + 1>
        calls{};  // By the first bound that they are within.
  };

  mutable std::mutex mutex_;
  std::map<std::string_view, std::int64_t> counters_ = {{"connections", 0},
                                                        {"connections_accepted", 0},
                                                        {"connections_dropped", 0},
                                                        {"held_bytes", 0},
                                                        {"held_objects", 0}};
  std::map<std::string_view, Method> methods_;
};

}  // namespace hopyard::rpc
