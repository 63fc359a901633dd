#include "storage/files/input.h"

#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/memory_pool.h>
#include <sys/resource.h>

#include <cstdlib>

#include "storage/files/check.h"
#include "storage/files/readers.h"

namespace hopyard {
namespace {

class PipedBuffer final : public arrow::Buffer {
 public:
  explicit PipedBuffer(Bytes bytes)
      : Buffer(reinterpret_cast<const std::uint8_t*>(bytes.address()), std::ssize(bytes)),
        bytes_(std::move(bytes)) {}

 private:
  Bytes bytes_;
};

// Before 2.38, glibc does not reuse what it has aligned further than malloc does, so the heap grows
// with the file. Arrow's readers and writers need no more than that.
class MallocPool final : public arrow::ProxyMemoryPool {
 public:
  MallocPool() : ProxyMemoryPool(arrow::system_memory_pool()) {}

  arrow::Status Allocate(std::int64_t size, std::int64_t /*wanted*/, std::uint8_t** out) override {
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t /*wanted*/,
                           std::uint8_t** block) override {
    return ProxyMemoryPool::Reallocate(old_size, size, alignment, block);
  }

 private:
  static constexpr std::int64_t alignment = alignof(std::max_align_t);
};

}  // namespace

arrow::MemoryPool* memory_pool() {
  // Arrow still uses its default for a few bytes, and only a variable chooses that.
  [[maybe_unused]] static const bool has_chosen = [] {
    constexpr const char* variable = "ARROW_DEFAULT_MEMORY_POOL";
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_DATA, &limit);
    if (limit.rlim_cur == RLIM_INFINITY || std::getenv(variable) != nullptr) return false;
    setenv(variable, "system", 0);
    arrow::default_memory_pool();
    return unsetenv(variable) == 0;
  }();
  static auto* const pool = new MallocPool;  // Columns may outlive static destructors.
  return pool;
}

std::shared_ptr<arrow::io::RandomAccessFile> open_input(const InputFile& file, bool mapped) {
  namespace io = arrow::io;
  if (file.piped) {
    return std::make_shared<io::BufferReader>(std::make_shared<PipedBuffer>(*file.piped));
  }
  if (mapped) {
    return check(io::MemoryMappedFile::Open(file.name, io::FileMode::READ), file.name,
                 ErrorCode::storage);
  }
  return check(io::ReadableFile::Open(file.name, memory_pool()), file.name, ErrorCode::storage);
}

std::string magic_number(const InputFile& file) {
  return check(open_input(file)->Read(8), file.name, ErrorCode::storage)->ToString();
}

FileFormat format_of(const InputFile& file) {
  const std::string magic = magic_number(file);
  if (magic.starts_with("PK\3\4")) {
    throw Error(ErrorCode::data, file.name +
                                     " is a zip archive, as .xlsx and .npz files are; "
                                     "unpack it, or save it as CSV or .npy");
  }
  if (magic.starts_with("\xFD"
                        "7zXZ") ||
      (magic.starts_with("BZh") && magic.ends_with("1AY&"))) {
    throw Error(ErrorCode::data,
                file.name + " is packed with xz or bzip2; unpack it, or pipe it in");
  }
  if (magic.starts_with("PAR1") || file.name.ends_with(".parquet")) return FileFormat::parquet;
  if (magic.starts_with("ARROW1") || magic.starts_with("\xFF\xFF\xFF\xFF"))
    return FileFormat::arrow;
  return magic.starts_with("\x93NUMPY") ? FileFormat::npy : FileFormat::csv;
}

double share(std::int64_t part, std::int64_t whole) {
  return part >= whole ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

double fraction_read(arrow::io::RandomAccessFile& file) {
  return share(file.Tell().ValueOr(0), file.GetSize().ValueOr(0));
}

void export_batches(std::function<arrow::Result<std::shared_ptr<arrow::RecordBatch>>()> next,
                    std::shared_ptr<arrow::Schema> schema, const std::string& name,
                    const std::function<void(ArrowArrayStream&)>& take) {
  ArrowArrayStream stream{};
  auto batches = arrow::RecordBatchReader::MakeFromIterator(
      arrow::MakeFunctionIterator(std::move(next)), std::move(schema));
  check(arrow::ExportRecordBatchReader(check(std::move(batches), name), &stream), name);
  take(stream);
}

}  // namespace hopyard
