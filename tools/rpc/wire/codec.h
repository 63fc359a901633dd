// Arrays, columns and types, to and from the wire.
#pragma once

#include <capnp/schema.h>
#include <hopyard/assembly.h>
#include <hopyard/hopyard.capnp.h>

#include <algorithm>
#include <atomic>
#include <ranges>

#include "tools/rpc/wire/failure.h"

namespace hopyard::rpc {

inline constexpr std::size_t chunk_size = std::size_t{4} << 20;

using Texts = capnp::List<capnp::Text>;
using WireTable = capnp::List<wire::NamedColumn>;

inline std::string_view view(capnp::Text::Reader text) { return {text.begin(), text.size()}; }
inline std::string text(capnp::Text::Reader given) { return std::string(view(given)); }
std::vector<std::string> texts(Texts::Reader list);

/// Text for a setter, which needs it to end with a zero byte.
class WireText {
 public:
  WireText(std::string_view text) : text_(text) {}
  operator capnp::Text::Reader() const { return {text_.c_str(), text_.size()}; }

 private:
  std::string text_;
};

/// The same for a list of texts, which it borrows.
class WireTexts {
 public:
  WireTexts(std::span<const std::string> all) {
    for (const std::string& own : all) texts_.emplace_back(own.c_str(), own.size());
  }
  operator kj::ArrayPtr<const capnp::Text::Reader>() const {
    return {texts_.data(), texts_.size()};
  }

 private:
  std::vector<capnp::Text::Reader> texts_;
};

/// The enums of the schema list their values in the order of the public ones.
template <class Ours, class Theirs>
Ours from_wire(Theirs value) {
  const auto schema = capnp::Schema::from<Theirs>();
  if (static_cast<unsigned>(value) >= schema.getEnumerants().size()) {
    fail(ErrorCode::argument, "{} is no {}", static_cast<unsigned>(value),
         schema.getShortDisplayName().cStr());
  }
  return static_cast<Ours>(value);
}

/// Writes the arrays of one message. They may be on any device.
class Encoder {
 public:
  struct Sizes {
    /// The bytes of arrays that the message itself takes; `spill` gets those that do not fit.
    std::size_t room = SIZE_MAX;
    std::size_t most = SIZE_MAX;
  };
  using Spill = std::function<void(wire::Buffer::Builder, const Bytes&)>;

  static constexpr std::size_t largest_array = std::size_t{1} << 29;

  Encoder() = default;
  Encoder(Sizes sizes, Spill spill) : sizes_(sizes), spill_(std::move(spill)) {}

  std::size_t bytes() const { return bytes_; }
  void lift_limit() { sizes_.most = SIZE_MAX; }

  void put(wire::Buffer::Builder out, const Bytes& bytes);
  template <class T>
  void put(wire::Buffer::Builder out, const Array<T>& values) {
    put(out, values.template as<std::byte>());
  }
  void put(wire::Column::Builder out, const Column& column);
  void put(wire::Shape::Builder out, const Shape& shape);
  /// `out` is as long as the table.
  void put(WireTable::Builder out, const Table& table);
  void put(wire::Param::Builder out, std::string_view name, const Value& value);
  void put(wire::Type::Builder out, const NodeType& type);
  void put(wire::Type::Builder out, const EdgeType& type);
  static void put(wire::ColumnDef::Builder out, const ColumnDef& column);

 private:
  void put_shared(wire::Type::Builder out, const ElementType& type);

  Sizes sizes_;
  Spill spill_;
  std::size_t bytes_ = 0;
};

/// Reads the arrays of one message, and throws on any that are malformed.
class Decoder {
 public:
  /// Gives a buffer that is not in the message.
  using Fetch = std::function<Bytes(wire::Buffer::Reader)>;

  /// With an `owner` of the message, arrays share its memory.
  explicit Decoder(Fetch fetch = {}, std::shared_ptr<const void> owner = {})
      : fetch_(std::move(fetch)), owner_(std::move(owner)) {}

  std::size_t bytes() const { return bytes_; }

  template <class T = std::int64_t>
  Array<T> array(wire::Buffer::Reader buffer) {
    return read(buffer, sizeof(T)).template as<T>();
  }
  Column column(wire::Column::Reader column);
  Table table(WireTable::Reader columns);
  Value value(wire::Param::Reader param);
  Shape shape(wire::Shape::Reader shape);
  /// That of a struct with a field `shape`, for so many values.
  Shape shape_of(auto holder, std::size_t size) {
    return holder.hasShape() ? shape(holder.getShape()) : Shape{size};
  }
  std::variant<NodeType, EdgeType> type(wire::Type::Reader type);
  static ColumnDef column_def(wire::ColumnDef::Reader column);

 private:
  Bytes read(wire::Buffer::Reader buffer, std::size_t width);

  Fetch fetch_;
  std::shared_ptr<const void> owner_;
  std::size_t bytes_ = 0;
};

/// Memory to fill, and the same as an array.
template <class T>
struct Filling {
  explicit Filling(std::size_t size) {
    const std::shared_ptr<void> memory = detail::allocate_bytes(size * sizeof(T));
    values = {static_cast<T*>(memory.get()), size};
    array = Array<T>(values, memory);
  }
  Filling(std::size_t size, T value) : Filling(size) { std::ranges::fill(values, value); }

  T& operator[](std::size_t i) const { return values[i]; }

  std::span<T> values;
  Array<T> array;
};

}  // namespace hopyard::rpc
