// What the readers share.
#pragma once

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include <functional>

#include "storage/files/file_formats.h"

namespace hopyard {

/// Not Arrow's default, which reserves more than a cap on private memory may allow.
arrow::MemoryPool* memory_pool();

/// What is read from a `mapped` file takes no private memory.
std::shared_ptr<arrow::io::RandomAccessFile> open_input(const InputFile& file, bool mapped = false);

/// The first few bytes.
std::string magic_number(const InputFile& file);

double share(std::int64_t part, std::int64_t whole);
double fraction_read(arrow::io::RandomAccessFile& file);

/// `next` gives null at the end. `take` takes the stream over.
void export_batches(std::function<arrow::Result<std::shared_ptr<arrow::RecordBatch>>()> next,
                    std::shared_ptr<arrow::Schema> schema, const std::string& name,
                    const std::function<void(ArrowArrayStream&)>& take);

}  // namespace hopyard
