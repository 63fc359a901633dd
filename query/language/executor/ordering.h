#pragma once

#include "query/language/plan.h"

namespace hopyard {

/// The first `order.limit` rows of the keys, which are the values of the order's own. Ties keep
/// their order, and NaN and then null come last in either direction.
Array<std::uint64_t> sort_rows(const plan::Order& order, std::span<const Column> keys,
                               MemoryLimit limit);

/// The values in an order that the key settles, each as likely as any other.
Array<std::uint64_t> shuffled(std::span<const std::uint64_t> values, std::uint64_t key);

}  // namespace hopyard
