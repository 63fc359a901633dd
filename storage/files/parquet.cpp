#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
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

  void read(std::span<const std::size_t> positions, std::size_t batch_rows,
            ArrowArrayStream* out) override {
    std::vector<int> leaves;
    for (const std::size_t position : positions) add_leaves(fields()[position], leaves);
    std::vector<int> groups(reader_->num_row_groups());
    std::iota(groups.begin(), groups.end(), 0);
    reader_->set_batch_size(static_cast<std::int64_t>(batch_rows));
    const std::shared_ptr batches = check(reader_->GetRecordBatchReader(groups, leaves), path_);
    const auto next = [this, batches] {
      arrow::Result<std::shared_ptr<arrow::RecordBatch>> batch = batches->Next();
      if (batch.ok() && *batch) rows_read_ += (*batch)->num_rows();
      return batch;
    };
    export_batches(next, batches->schema(), path_, out);
  }

  double fraction() const override {
    return share(rows_read_, reader_->parquet_reader()->metadata()->num_rows());
  }

 private:
  const std::vector<parquet::arrow::SchemaField>& fields() const {
    return reader_->manifest().schema_fields;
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
