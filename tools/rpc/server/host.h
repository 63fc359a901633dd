#pragma once

#include <hopyard/service.h>

#include <atomic>

#include "tools/rpc/server/statistics.h"

namespace hopyard::rpc {

/// What the connections of one server share. Thread-safe.
struct Host {
  const Database database;
  const ServeOptions options;
  /// Interrupts the call of the connection that has this key.
  const std::function<void(std::string_view key)> cancel;

  Statistics statistics;
  std::atomic<std::size_t> logged_in = 0;
  std::atomic<bool> is_stopping = false;
};

}  // namespace hopyard::rpc
