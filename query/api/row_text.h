// What the CSV and JSON writers share.
#pragma once

#include <fmt/format.h>
#include <hopyard/output.h>

#include "storage/model/function_ref.h"

namespace hopyard {

using TextBuffer = fmt::memory_buffer;

/// The table's columns, on the host. Throws unless they are of one length.
std::vector<Column> host_columns(const Table& table);

/// Appends what Column::text gives for a value that is neither null nor a string. With
/// `finite_only`, NaN and the infinities are spelt null.
void append_value(TextBuffer& out, const Column& column, std::size_t row, bool finite_only);

/// Lets `append` add each row of the columns to `out`, which is emptied into the sink as it fills.
void write_rows(std::span<const Column> columns, TextBuffer& out, const TextSink& sink,
                FunctionRef<void(std::size_t)> append);

}  // namespace hopyard
