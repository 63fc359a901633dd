// What the CSV and JSON writers share.
#pragma once

#include <hopyard/output.h>

#include "storage/model/column_text.h"
#include "storage/model/function_ref.h"

namespace hopyard {

/// The table's columns, on the host. Throws unless they are of one length.
std::vector<Column> host_columns(const Table& table);

/// Lets `append` write each row of the columns, on all threads. The sink gets them in order, on the
/// calling thread.
void write_rows(std::span<const Column> columns, const TextSink& sink,
                FunctionRef<void(TextBuffer&, std::size_t row)> append);

/// As write_csv, without the header.
void write_csv_rows(const Table& table, const TextSink& sink);

inline constexpr std::string_view json_start = "[";
inline constexpr std::string_view json_end = "]\n";
/// What write_json puts between those.
void write_json_rows(const Table& table, bool follows_rows, const TextSink& sink);

}  // namespace hopyard
