#pragma once

#include <hopyard/column.h>

#include <string_view>

namespace hopyard::cli {

/// The value that the text is in JSON, or else the text itself. Throws std::invalid_argument for
/// JSON that no parameter can hold.
Value parse_parameter(std::string_view text);

}  // namespace hopyard::cli
