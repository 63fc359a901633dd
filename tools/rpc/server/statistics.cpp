#include "tools/rpc/server/statistics.h"

#include <hopyard/assembly.h>

#include <algorithm>

namespace hopyard::rpc {

void Statistics::add(std::string_view counter, std::int64_t change) {
  const std::lock_guard lock(mutex_);
  counters_[counter] += change;
}

void Statistics::record(std::string_view method, std::chrono::duration<double> taken,
                        bool has_failed, std::uint64_t received, std::uint64_t sent) {
  const std::lock_guard lock(mutex_);
  Method& own = methods_[method];
  ++own.calls[std::ranges::lower_bound(bounds, taken.count()) - bounds.begin()];
  own.seconds += taken.count();
  own.failures += has_failed ? 1 : 0;
  own.received += received;
  own.sent += sent;
}

Table Statistics::table() const {
  std::vector<std::string_view> names;
  std::vector<std::string_view> known;
  std::vector<std::int64_t> methods;  // Positions in `known`, or -1.
  std::vector<std::int64_t> limits;   // Positions in `bounds`, or -1.
  std::vector<double> values;
  const auto add_row = [&](std::string_view name, auto value, std::int64_t bound = -1) {
    names.push_back(name);
    methods.push_back(std::ssize(known) - 1);
    limits.push_back(bound);
    values.push_back(static_cast<double>(value));
  };
  const std::lock_guard lock(mutex_);
  for (const auto& [name, value] : counters_) add_row(name, value);
  for (const auto& [method, own] : methods_) {
    known.push_back(method);
    const std::uint64_t calls = std::ranges::fold_left(own.calls, 0UZ, std::plus());
    add_row("calls", calls);
    add_row("failures", own.failures);
    add_row("seconds", own.seconds);
    add_row("array_bytes_received", own.received);
    add_row("array_bytes_sent", own.sent);
    std::uint64_t within = 0;
    for (std::int64_t i = 0; i < std::ssize(bounds) && within < calls; ++i) {
      within += own.calls[i];
      add_row("calls_within", within, i);
    }
  }
  return {{"name", names},
          {"method", detail::take_rows(known, methods)},
          {"le", detail::take_rows(bounds, limits)},
          {"value", std::move(values)}};
}

}  // namespace hopyard::rpc
