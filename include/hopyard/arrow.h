// The structures of the Arrow C data and C stream interfaces, whose layout and guards that
// specification fixes so that they can stand beside Arrow's own headers.
#pragma once

#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

#endif
}
// NOLINTEND(readability-identifier-naming)

#include <hopyard/column.h>

#include <functional>
#include <optional>

namespace hopyard {

/// Fills `out` with a stream of the table, with real nulls. The stream shares the columns' memory,
/// and the caller releases it.
void export_table(Table table, ArrowArrayStream* out);
/// The same with more batches after the first: those that `next` gives, until it gives none. They
/// are on the CPU, with the same columns. What `next` throws becomes the stream's error.
void export_tables(Table first, std::function<std::optional<Table>()> next, ArrowArrayStream* out);

}  // namespace hopyard
