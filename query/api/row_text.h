// What the CSV and JSON writers share.
#pragma once

#include <hopyard/output.h>

#include "storage/model/column_text.h"
#include "storage/model/function_ref.h"

namespace hopyard {

/// The table's columns, on the host. Throws unless they are of one length.
std::vector<Column> host_columns(const Table& table);

/// Lets `append` add each row of the columns to `out`, which is emptied into the sink as it fills.
void write_rows(std::span<const Column> columns, TextBuffer& out, const TextSink& sink,
                FunctionRef<void(std::size_t)> append);

}  // namespace hopyard
