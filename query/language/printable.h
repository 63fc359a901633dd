// Printable text in a terminal's columns. A character keeps its accents, and East Asian characters
// and emoji take two columns.
#pragma once

#include <hopyard/output.h>

namespace hopyard {

std::size_t width_of(std::string_view text);

/// Ends with an ellipsis if the text is wider.
std::string shorten(std::string text, std::size_t width);

}  // namespace hopyard
