#pragma once

#include <cstddef>

namespace hopyard::fuzz {

/// How many basic blocks built with -fsanitize-coverage=trace-pc have run, on any thread.
std::size_t blocks_reached();

}  // namespace hopyard::fuzz
