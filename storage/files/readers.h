// The members of FileFormats, which states their contracts.
#pragma once

#include "storage/files/file_formats.h"

namespace hopyard {

FileFormat format_of(const InputFile& file);
std::unique_ptr<TableFile> open_parquet(const InputFile& file);
std::unique_ptr<TableFile> open_arrow(const InputFile& file);
NpyArray open_npy(const InputFile& file);
std::unique_ptr<ParquetWriter> create_parquet(const std::string& path, std::size_t group_bytes);
std::unique_ptr<ByteStream> open_text(const InputFile& file, const std::string& encoding);
std::size_t whole_records(std::string_view text, CsvDialect dialect);
std::size_t first_record(std::string_view text, CsvDialect dialect);
std::unique_ptr<CsvCells> split_records(std::string_view text, CsvDialect dialect,
                                        std::size_t width, std::size_t most_rows);
std::vector<std::string> split_record(std::string_view text, CsvDialect dialect);

}  // namespace hopyard
