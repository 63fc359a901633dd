#include "tools/rpc/wire/codec.h"

#include <algorithm>

namespace hopyard::rpc {
namespace {

// A chunked buffer costs more than so many bytes do.
constexpr std::size_t always_inline = 256;

DataType data_type(auto holder) {
  const DataType type{from_wire<Kind>(holder.getKind()), holder.getDim()};
  if (type.dim > DataType::max_dim || (type.kind == Kind::string && type.dim != 0)) {
    fail(ErrorCode::argument, "there is no type {}", type.name());
  }
  return type;
}

}  // namespace

std::vector<std::string> texts(Texts::Reader list) {
  std::vector<std::string> all;
  for (const capnp::Text::Reader own : list) all.push_back(text(own));
  return all;
}

void Encoder::put(wire::Buffer::Builder out, const Bytes& bytes) {
  bytes_ += bytes.size();
  if (bytes_ > sizes_.most) {
    fail(ErrorCode::limit, "the result is past the server's limit of {} bytes", sizes_.most);
  }
  const Bytes own = bytes.to_host();
  if (own.size() > std::max(sizes_.room, always_inline)) return spill_(out, own);
  if (own.size() >= largest_array) {
    fail(ErrorCode::limit, "an array of {} bytes is past the limit of 512 MiB", own.size());
  }
  sizes_.room -= std::min(sizes_.room, own.size());
  out.setData({own.as<kj::byte>().data(), own.size()});
}

void Encoder::put(wire::Column::Builder out, const Column& column) {
  out.setKind(static_cast<wire::Kind>(column.type().kind));
  out.setDim(column.type().dim);
  if (!column.valid().empty()) put(out.initValid(), column.valid());
  if (column.type().kind != Kind::string) return put(out.initValues(), column.bytes());
  const Array<std::int64_t>& given = column.offsets();
  const Filling<std::int64_t> offsets(given.size());
  std::ranges::transform(given, offsets.values.begin(),
                         [first = given[0]](std::int64_t own) { return own - first; });
  put(out.initOffsets(), offsets.array);
  put(out.initValues(), column.bytes().slice(given[0], offsets.array.back()));
}

void Encoder::put(wire::Shape::Builder out, const Shape& shape) {
  if (shape.is_ragged()) return put(out.initIndptr(), shape.indptr());
  out.setDims(kj::arrayPtr(shape.dims().data(), shape.dims().size()));
}

void Encoder::put(WireTable::Builder out, const Table& table) {
  for (const auto& [i, named] : std::views::enumerate(table)) {
    out[i].setName(WireText(named.name));
    put(out[i].initColumn(), named.column);
  }
}

void Encoder::put(wire::Param::Builder out, std::string_view name, const Value& value) {
  out.setName(WireText(name));
  if (const auto* own = std::get_if<bool>(&value)) out.setBoolean(*own);
  if (const auto* own = std::get_if<std::int64_t>(&value)) out.setInteger(*own);
  if (const auto* own = std::get_if<double>(&value)) out.setReal(*own);
  if (const auto* own = std::get_if<std::string>(&value)) out.setText(WireText(*own));
  if (const auto* own = std::get_if<Timestamp>(&value)) out.setTimestamp(own->nanoseconds);
  if (const auto* own = std::get_if<Column>(&value)) put(out.initList(), *own);
}

void Encoder::put(wire::ColumnDef::Builder out, const ColumnDef& column) {
  out.setName(WireText(column.name));
  out.setKind(static_cast<wire::Kind>(column.type.kind));
  out.setDim(column.type.dim);
  out.setRole(static_cast<wire::Role>(column.role));
}

void Encoder::put_shared(wire::Type::Builder out, const ElementType& type) {
  out.setName(WireText(type.name));
  auto columns = out.initColumns(type.columns.size());
  for (const auto& [i, column] : std::views::enumerate(type.columns)) put(columns[i], column);
  if (type.label_names.size() != 0) put(out.initLabelNames(), type.label_names);
}

void Encoder::put(wire::Type::Builder out, const NodeType& type) {
  put_shared(out, type);
  out.initNode().setIdKind(static_cast<wire::Kind>(type.id_kind));
}

void Encoder::put(wire::Type::Builder out, const EdgeType& type) {
  put_shared(out, type);
  auto edge = out.initEdge();
  edge.setSrcType(WireText(type.src_type));
  edge.setDstType(WireText(type.dst_type));
  edge.setUndirected(type.undirected);
}

Bytes Decoder::read(wire::Buffer::Reader buffer, std::size_t width) {
  Bytes bytes;
  if (buffer.isData() && owner_) {
    const capnp::Data::Reader data = buffer.getData();
    bytes = Bytes(std::as_bytes(std::span(data.begin(), data.size())), owner_);
  } else if (buffer.isData()) {
    const capnp::Data::Reader data = buffer.getData();
    const Filling<kj::byte> copy(data.size());
    std::ranges::copy(data, copy.values.begin());
    bytes = copy.array.as<std::byte>();
  } else if (fetch_) {
    bytes = fetch_(buffer);
  } else {
    fail(ErrorCode::argument, "a buffer is not in its message");
  }
  if (bytes.size() % width != 0) {
    fail(ErrorCode::argument, "{} bytes do not make values of {} bytes", bytes.size(), width);
  }
  bytes_ += bytes.size();
  return bytes;
}

Column Decoder::column(wire::Column::Reader column) {
  const DataType type = data_type(column);
  Array<std::uint8_t> valid = array<std::uint8_t>(column.getValid());
  const Bytes values = read(column.getValues(), std::max(type.width(), 1UZ));
  const auto are_flags = [](const Array<std::uint8_t>& bytes) {
    return std::ranges::fold_left(bytes, 0, std::bit_or()) <= 1;
  };
  if (!are_flags(valid) || (type.kind == Kind::boolean && !are_flags(values.as<std::uint8_t>()))) {
    fail(ErrorCode::argument, "a byte of `valid` or of a BOOL is neither 0 nor 1");
  }
  if (type.kind != Kind::string) {
    return {type, values.size() / type.width(), values, {}, std::move(valid)};
  }
  const Array<std::int64_t> offsets = array(column.getOffsets());
  if (offsets.empty() || !std::ranges::is_sorted(offsets)) {
    fail(ErrorCode::argument, "strings need one more offset than they are, and none may fall");
  }
  return {type, offsets.size() - 1, values, offsets, std::move(valid)};
}

Table Decoder::table(WireTable::Reader columns) {
  Table table;
  for (const auto named : columns) {
    table.push_back({text(named.getName()), column(named.getColumn())});
  }
  return table;
}

Value Decoder::value(wire::Param::Reader param) {
  switch (param.which()) {
    case wire::Param::NONE:
      return {};
    case wire::Param::BOOLEAN:
      return param.getBoolean();
    case wire::Param::INTEGER:
      return param.getInteger();
    case wire::Param::REAL:
      return param.getReal();
    case wire::Param::TEXT:
      bytes_ += param.getText().size();
      return text(param.getText());
    case wire::Param::TIMESTAMP:
      return Timestamp{param.getTimestamp()};
    case wire::Param::LIST:
      return column(param.getList());
  }
  fail(ErrorCode::argument, "a parameter is of an unknown kind");
}

Shape Decoder::shape(wire::Shape::Reader shape) {
  if (shape.isIndptr()) return Shape::ragged(array(shape.getIndptr()));
  std::vector<std::size_t> dims;
  for (const std::size_t dim : shape.getDims()) {
    if (dims.size() <= Shape::max_rank) dims.push_back(dim);
  }
  return Shape(dims);
}

ColumnDef Decoder::column_def(wire::ColumnDef::Reader column) {
  return {text(column.getName()), data_type(column), from_wire<Role>(column.getRole())};
}

std::variant<NodeType, EdgeType> Decoder::type(wire::Type::Reader type) {
  ElementType shared{text(type.getName())};
  for (const auto own : type.getColumns()) shared.columns.push_back(column_def(own));
  if (type.hasLabelNames()) shared.label_names = column(type.getLabelNames());
  if (shared.label_names.type().kind != Kind::string) {
    fail(ErrorCode::argument, "the names of labels are strings");
  }
  if (type.isNode()) {
    return NodeType{std::move(shared), from_wire<Kind>(type.getNode().getIdKind())};
  }
  if (!type.isEdge()) fail(ErrorCode::argument, "a type is of nodes or of edges");
  const auto edge = type.getEdge();
  return EdgeType{std::move(shared), text(edge.getSrcType()), text(edge.getDstType()),
                  edge.getUndirected()};
}

}  // namespace hopyard::rpc
