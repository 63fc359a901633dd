#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <hopyard/error.h>
#include <parquet/arrow/writer.h>

#include "storage/files/readers.h"

namespace hopyard {
namespace {

arrow::Status write(ArrowArrayStream* stream, const std::string& path) {
  ARROW_ASSIGN_OR_RAISE(const auto batches, arrow::ImportRecordBatchReader(stream));
  ARROW_ASSIGN_OR_RAISE(const auto table, batches->ToTable());
  ARROW_ASSIGN_OR_RAISE(const auto file, arrow::io::FileOutputStream::Open(path));
  parquet::WriterProperties::Builder pages;
  pages.compression(arrow::Compression::SNAPPY)->enable_page_checksum();
  ARROW_RETURN_NOT_OK(parquet::arrow::WriteTable(*table, arrow::default_memory_pool(), file,
                                                 parquet::DEFAULT_MAX_ROW_GROUP_LENGTH,
                                                 pages.build()));
  return file->Close();
}

}  // namespace

void write_parquet(ArrowArrayStream* stream, const std::string& path) {
  const arrow::Status status = write(stream, path);
  if (status.ok()) return;
  throw Error(status.IsOutOfMemory() ? ErrorCode::limit : ErrorCode::storage,
              "cannot write " + path + ": " + status.ToString());
}

}  // namespace hopyard
