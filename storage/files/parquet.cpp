#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>

#include <numeric>

#include "storage/files/check.h"
#include "storage/files/input.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

void add_leaves(const parquet::arrow::SchemaField& field, std::vector<int>& leaves) {
  if (field.is_leaf()) leaves.push_back(field.column_index);
  for (const auto& child : field.children) add_leaves(child, leaves);
}

class ArrowParquetFile final : public TableFile {
 public:
  explicit ArrowParquetFile(const InputFile& file) : path_(file.name) {
    parquet::ReaderProperties pages(memory_pool());
    // Pages are read as needed, so that a large row group need not fit in memory.
    pages.enable_buffered_stream();
    pages.set_page_checksum_verification(true);
    parquet::ArrowReaderProperties arrays(/*use_threads=*/false);
    arrays.set_pre_buffer(false);
    parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(open_input(file), pages), path_);
    reader_ = check(builder.memory_pool(memory_pool())->properties(arrays)->Build(), path_);
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> names;
    for (const auto& field : fields()) names.push_back(field.field->name());
    return names;
  }

  void read(std::span<const std::size_t> positions, BatchSize most,
            const std::function<void(ArrowArrayStream&)>& take) override {
    std::vector<int> groups(reader_->num_row_groups());
    std::ranges::iota(groups, 0);
    std::size_t rows = 0;
    try {
      rows = std::clamp(most.bytes / row_bytes(positions), 1UZ, most.rows);
    } catch (const parquet::ParquetException& error) {
      check(arrow::Status::Invalid(error.what()), path_);
    }
    reader_->set_batch_size(static_cast<std::int64_t>(rows));
    for (const std::size_t position : positions) {
      std::vector<int> leaves;
      add_leaves(fields()[position], leaves);
      const std::shared_ptr batches = check(reader_->GetRecordBatchReader(groups, leaves), path_);
      const auto next = [this, batches, counts = position == positions[0]] {
        arrow::Result<std::shared_ptr<arrow::RecordBatch>> batch = batches->Next();
        if (counts && batch.ok() && *batch) rows_read_ += (*batch)->num_rows();
        return batch;
      };
      export_batches(next, batches->schema(), path_, take);
    }
  }

  double fraction() const override {
    return share(rows_read_, reader_->parquet_reader()->metadata()->num_rows());
  }

 private:
  const std::vector<parquet::arrow::SchemaField>& fields() const {
    return reader_->manifest().schema_fields;
  }

  // In the row group where that is greatest.
  std::size_t row_bytes(std::span<const std::size_t> positions) const {
    std::vector<int> leaves;
    for (const std::size_t position : positions) add_leaves(fields()[position], leaves);
    std::size_t greatest = 1;
    for (int i = 0; i < reader_->num_row_groups(); ++i) {
      const auto group = reader_->parquet_reader()->metadata()->RowGroup(i);
      std::size_t bytes = 0;
      for (const int leaf : leaves) {
        const auto chunk = group->ColumnChunk(leaf);
        bytes += std::max<std::size_t>(chunk->total_uncompressed_size(), 8UZ * chunk->num_values());
      }
      greatest = std::max(greatest, bytes / std::max<std::size_t>(group->num_rows(), 1));
    }
    return greatest;
  }

  std::string path_;
  std::unique_ptr<parquet::arrow::FileReader> reader_;
  std::int64_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<TableFile> open_parquet(const InputFile& file) {
  return std::make_unique<ArrowParquetFile>(file);
}

}  // namespace hopyard
