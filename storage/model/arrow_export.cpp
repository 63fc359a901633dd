// Every exported schema and array owns its own parts, because a consumer may move a child out and
// release the parent first.
#include <hopyard/arrow.h>

#include <array>
#include <cerrno>
#include <deque>

#include "storage/model/arrow_stream.h"
#include "storage/model/buffer.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

template <class T>
struct Children {
  std::deque<Released<T>> owned;
  std::vector<T*> pointers;

  T* add() { return pointers.emplace_back(&owned.emplace_back()); }
};

struct SchemaParts {
  std::string format;
  std::string name;
  Children<ArrowSchema> children;
};

struct ArrayParts {
  Column column;
  Array<std::uint8_t> valid_bits;
  Array<std::uint8_t> value_bits;
  std::vector<const void*> buffers = {nullptr};
  Children<ArrowArray> children;
};

struct StreamParts {
  Table table;
  std::function<std::optional<Table>()> next;
  bool has_begun = false;
  std::string error;
};

template <class Parts, class T>
void release(T* exported) {
  delete static_cast<Parts*>(exported->private_data);
  exported->release = nullptr;
}

void publish(std::unique_ptr<SchemaParts> parts, ArrowSchema* out) {
  *out = {.format = parts->format.c_str(),
          .name = parts->name.c_str(),
          .flags = ARROW_FLAG_NULLABLE,
          .n_children = std::ssize(parts->children.pointers),
          .children = parts->children.pointers.data(),
          .release = release<SchemaParts>};
  out->private_data = parts.release();
}

void publish(std::unique_ptr<ArrayParts> parts, std::size_t rows, std::int64_t nulls,
             ArrowArray* out) {
  *out = {.length = static_cast<std::int64_t>(rows),
          .null_count = nulls,
          .n_buffers = std::ssize(parts->buffers),
          .n_children = std::ssize(parts->children.pointers),
          .buffers = parts->buffers.data(),
          .children = parts->children.pointers.data(),
          .release = release<ArrayParts>};
  out->private_data = parts.release();
}

void export_type(DataType type, const std::string& name, ArrowSchema* out) {
  // In the order of Kind.
  constexpr std::array formats = {"l", "f", "g", "b", "U", "tsn:UTC", "e"};
  auto parts = std::make_unique<SchemaParts>(formats[static_cast<std::size_t>(type.kind)], name);
  if (type.is_vector()) {
    parts->format = "+w:" + std::to_string(type.dim);
    export_type({type.kind}, "item", parts->children.add());
  }
  publish(std::move(parts), out);
}

Array<std::uint8_t> pack(std::span<const std::uint8_t> bytes) {
  Buffer<std::uint8_t> bits((bytes.size() + 7) / 8, 0);
  for (std::size_t i = 0; i < bytes.size(); ++i) bits[i / 8] |= (bytes[i] != 0) << (i % 8);
  return bits.finish();
}

// Some consumers refuse a null pointer even for an empty buffer.
const void* or_empty(const void* buffer) {
  static constexpr std::int64_t empty = 0;
  return buffer == nullptr ? &empty : buffer;
}

void export_column(const Column& column, ArrowArray* out) {
  const DataType type = column.type();
  auto parts = std::make_unique<ArrayParts>(column);
  const std::int64_t nulls = std::ranges::count(column.valid(), 0);
  if (nulls != 0) {
    parts->valid_bits = pack(column.valid());
    parts->buffers[0] = parts->valid_bits.data();
  }
  if (type.is_vector()) {
    export_column(Column({type.kind}, column.size() * type.dim, column.bytes()),
                  parts->children.add());
  } else if (type.kind == Kind::boolean) {
    parts->value_bits = pack(column.values<std::uint8_t>());
    parts->buffers.push_back(or_empty(parts->value_bits.data()));
  } else {
    if (type.kind == Kind::string) parts->buffers.push_back(column.offsets().data());
    parts->buffers.push_back(or_empty(column.bytes().data()));
  }
  publish(std::move(parts), column.size(), nulls, out);
}

void export_schema(StreamParts& stream, ArrowSchema* out) {
  auto parts = std::make_unique<SchemaParts>("+s");
  for (const auto& [name, column] : stream.table) {
    export_type(column.type(), name, parts->children.add());
  }
  publish(std::move(parts), out);
}

void export_batch(StreamParts& stream, ArrowArray* out) {
  *out = {};
  if (stream.table.empty()) return;
  if (std::exchange(stream.has_begun, true)) {
    std::optional<Table> next = stream.next();
    if (!next) return;
    stream.table = *std::move(next);
  }
  auto parts = std::make_unique<ArrayParts>();
  for (const NamedColumn& named : stream.table) export_column(named.column, parts->children.add());
  publish(std::move(parts), stream.table[0].column.size(), 0, out);
}

// No exception may cross the C interface.
template <auto Export, class T>
int callback(ArrowArrayStream* stream, T* out) {
  auto& parts = *static_cast<StreamParts*>(stream->private_data);
  try {
    Export(parts, out);
    return 0;
  } catch (const std::exception& error) {
    parts.error = error.what();
    return EIO;
  }
}

const char* last_error(ArrowArrayStream* stream) {
  return static_cast<StreamParts*>(stream->private_data)->error.c_str();
}

}  // namespace

void export_table(Table table, ArrowArrayStream* out) {
  export_tables(std::move(table), [] { return std::nullopt; }, out);
}

void export_tables(Table first, std::function<std::optional<Table>()> next, ArrowArrayStream* out) {
  for (NamedColumn& named : first) named.column = named.column.to_host();
  for (const auto& [name, column] : first) {
    if (column.size() != first[0].column.size()) {
      fail(ErrorCode::argument, "column {} has {} rows, but column {} has {}", in_quotes(name),
           column.size(), in_quotes(first[0].name), first[0].column.size());
    }
  }
  *out = {.get_schema = callback<export_schema>,
          .get_next = callback<export_batch>,
          .get_last_error = last_error,
          .release = release<StreamParts>,
          .private_data = new StreamParts{std::move(first), std::move(next)}};
}

}  // namespace hopyard
