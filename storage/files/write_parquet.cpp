#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/util/byte_size.h>
#include <hopyard/error.h>
#include <parquet/arrow/writer.h>

#include "storage/files/input.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

// The table that makes a dictionary takes up to 25 times as much, for each column.
constexpr std::int64_t dictionary_bytes = std::int64_t{64} << 10;

class ArrowParquetWriter final : public ParquetWriter {
 public:
  ArrowParquetWriter(std::string path, std::size_t group_bytes)
      : path_(std::move(path)), group_bytes_(group_bytes) {}

  void write(ArrowArrayStream* stream) override { require(add(stream)); }
  void close() override {
    require(writer_->Close());
    require(file_->Close());
  }

 private:
  arrow::Status add(ArrowArrayStream* stream) {
    ARROW_ASSIGN_OR_RAISE(const auto batches, arrow::ImportRecordBatchReader(stream));
    if (!writer_) {
      ARROW_ASSIGN_OR_RAISE(file_, arrow::io::FileOutputStream::Open(path_));
      parquet::WriterProperties::Builder pages;
      pages.memory_pool(pool_)
          ->compression(arrow::Compression::SNAPPY)
          ->enable_page_checksum()
          ->dictionary_pagesize_limit(dictionary_bytes);
      ARROW_ASSIGN_OR_RAISE(writer_, parquet::arrow::FileWriter::Open(*batches->schema(), pool_,
                                                                      file_, pages.build()));
    }
    for (const auto& next : *batches) {
      ARROW_ASSIGN_OR_RAISE(const auto batch, next);
      if (waiting_bytes_ >= group_bytes_) {
        ARROW_RETURN_NOT_OK(writer_->NewBufferedRowGroup());
        waiting_bytes_ = 0;
      }
      ARROW_RETURN_NOT_OK(writer_->WriteRecordBatch(*batch));
      waiting_bytes_ += arrow::util::ReferencedBufferSize(*batch).ValueOr(0);
    }
    return arrow::Status::OK();
  }

  void require(const arrow::Status& status) const {
    if (status.ok()) return;
    throw Error(status.IsOutOfMemory() ? ErrorCode::limit : ErrorCode::storage,
                "cannot write " + path_ + ": " + status.ToString());
  }

  arrow::MemoryPool* pool_ = memory_pool();
  std::string path_;
  std::size_t group_bytes_;
  std::shared_ptr<arrow::io::FileOutputStream> file_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace

std::unique_ptr<ParquetWriter> create_parquet(const std::string& path, std::size_t group_bytes) {
  return std::make_unique<ArrowParquetWriter>(path, group_bytes);
}

}  // namespace hopyard
