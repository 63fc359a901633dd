#pragma once

#include <fmt/format.h>
#include <hopyard/column.h>

namespace hopyard {

using TextBuffer = fmt::memory_buffer;

/// Appends what Column::text gives for a value that is neither null nor a string. With
/// `finite_only`, NaN and the infinities are spelt null.
void append_value(TextBuffer& out, const Column& column, std::size_t row, bool finite_only);

}  // namespace hopyard
