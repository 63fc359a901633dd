// The members of FileFormats, which states their contracts.
#pragma once

#include "storage/files/file_formats.h"

namespace hopyard {

bool is_parquet(const std::string& path);
std::unique_ptr<ParquetFile> open_parquet(const std::string& path);
void write_parquet(ArrowArrayStream* stream, const std::string& path);
std::unique_ptr<ByteStream> open_text(const std::string& path, const std::string& encoding);
std::size_t whole_records(std::string_view text, CsvDialect dialect);
std::size_t first_record(std::string_view text, CsvDialect dialect);
std::unique_ptr<CsvCells> split_records(std::string_view text, CsvDialect dialect,
                                        std::size_t width, std::size_t most_rows);
std::vector<std::string> split_record(std::string_view text, CsvDialect dialect);

}  // namespace hopyard
