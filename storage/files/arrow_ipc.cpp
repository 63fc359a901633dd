// Arrow's file format, which is also Feather's, and its stream format.
#include <arrow/ipc/reader.h>

#include "storage/files/check.h"
#include "storage/files/input.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

class ArrowIpcFile final : public TableFile {
 public:
  explicit ArrowIpcFile(const InputFile& file)
      : path_(file.name), input_(open_input(file, /*mapped=*/true)) {
    const arrow::ipc::IpcReadOptions options{
        .memory_pool = memory_pool(),
        .use_threads = false,
        .ensure_alignment = arrow::ipc::Alignment::kDataTypeSpecificAlignment};
    if (magic_number(file).starts_with("ARROW1")) {
      file_ = check(arrow::ipc::RecordBatchFileReader::Open(input_, options), path_);
    } else {
      stream_ = check(arrow::ipc::RecordBatchStreamReader::Open(input_, options), path_);
    }
  }

  std::vector<std::string> names() const override { return schema()->field_names(); }

  void read(std::span<const std::size_t> positions, BatchSize /*most*/,
            const std::function<void(ArrowArrayStream&)>& take) override {
    arrow::FieldVector fields;
    for (const std::size_t position : positions) {
      fields.push_back(schema()->field(used_.emplace_back(static_cast<int>(position))));
    }
    export_batches([this] { return next(); }, arrow::schema(fields), path_, take);
  }

  double fraction() const override {
    return file_ ? share(batches_read_, file_->num_record_batches()) : fraction_read(*input_);
  }

 private:
  std::shared_ptr<arrow::Schema> schema() const {
    return file_ ? file_->schema() : stream_->schema();
  }

  arrow::Result<std::shared_ptr<arrow::RecordBatch>> next() {
    if (file_ && batches_read_ == file_->num_record_batches()) return nullptr;
    ARROW_ASSIGN_OR_RAISE(auto batch,
                          file_ ? file_->ReadRecordBatch(batches_read_++) : stream_->Next());
    if (!batch) return nullptr;
    ARROW_ASSIGN_OR_RAISE(batch, batch->SelectColumns(used_));
    // The format has no checksums, and Arrow trusts the offsets that it reads.
    ARROW_RETURN_NOT_OK(batch->ValidateFull());
    return batch;
  }

  std::string path_;
  std::shared_ptr<arrow::io::RandomAccessFile> input_;
  std::shared_ptr<arrow::ipc::RecordBatchFileReader> file_;
  std::shared_ptr<arrow::RecordBatchReader> stream_;
  std::vector<int> used_;
  int batches_read_ = 0;
};

}  // namespace

std::unique_ptr<TableFile> open_arrow(const InputFile& file) {
  return std::make_unique<ArrowIpcFile>(file);
}

}  // namespace hopyard
