#pragma once

#include <string>
#include <vector>

namespace hopyard::fuzz {

/// The statements of the query tests, and each line of the language reference's examples.
std::vector<std::string> read_corpus();

}  // namespace hopyard::fuzz
