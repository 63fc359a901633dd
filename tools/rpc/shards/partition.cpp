#include "tools/rpc/shards/partition.h"

#include <capnp/serialize.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace hopyard::rpc {

Array<std::int64_t> owners_of(const Column& ids, std::size_t shards) {
  const Filling<std::int64_t> owners(ids.size());
  const auto owner = [&](const void* bytes, std::size_t size) {
    return static_cast<std::int64_t>(XXH3_64bits(bytes, size) % shards);
  };
  if (ids.type().kind == Kind::string) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      owners[i] = ids.is_null(i) ? -1 : owner(ids.string(i).data(), ids.string(i).size());
    }
  } else {
    for (const auto& [i, id] : std::views::enumerate(ids.values<std::int64_t>())) {
      owners[i] = id == -1 || ids.is_null(i) ? -1 : owner(&id, sizeof(id));
    }
  }
  return owners.array;
}

std::vector<Rows> split_ids(const Column& ids, std::size_t shards) {
  std::vector<Rows> rows(shards);
  for (Rows& own : rows) own.reserve(ids.size() / shards * 9 / 8);
  for (const auto& [i, owner] : std::views::enumerate(owners_of(ids, shards))) {
    if (owner >= 0) rows[owner].push_back(i);
  }
  return rows;
}

Bytes to_bytes(capnp::MessageBuilder& message) {
  const Filling<kj::byte> bytes(capnp::computeSerializedSizeInWords(message) * sizeof(capnp::word));
  kj::ArrayOutputStream out({bytes.values.data(), bytes.values.size()});
  capnp::writeMessage(out, message);
  return bytes.array.as<std::byte>();
}

BytesReader::BytesReader(const Bytes& bytes) : words_(bytes.as<std::uint64_t>()) {
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % sizeof(capnp::word) != 0) {
    const Filling<std::byte> aligned(bytes.size());
    std::ranges::copy(bytes, aligned.values.begin());
    words_ = aligned.array.as<std::uint64_t>();
  }
  reader_ = std::make_unique<capnp::FlatArrayMessageReader>(
      kj::arrayPtr(reinterpret_cast<const capnp::word*>(words_.data()), words_.size()),
      capnp::ReaderOptions{.traversalLimitInWords = UINT64_MAX});
}

Bytes write_tables(std::span<const Table> tables) {
  capnp::MallocMessageBuilder message;
  auto list = message.initRoot<wire::Tables>().initList(tables.size());
  // Large arrays stay where they are until the message is written out.
  std::vector<Bytes> kept;
  const auto refer = [&](wire::Buffer::Builder buffer, const Bytes& bytes) {
    const auto ends = reinterpret_cast<std::uintptr_t>(bytes.data()) | bytes.size();
    if (ends % sizeof(capnp::word) != 0 || bytes.size() >= Encoder::largest_array) {
      return Encoder().put(buffer, bytes);
    }
    kept.push_back(bytes);
    buffer.adoptData(
        message.getOrphanage().referenceExternalData({bytes.as<kj::byte>().data(), bytes.size()}));
  };
  Encoder out({.room = 0}, refer);
  for (const auto& [i, table] : std::views::enumerate(tables)) {
    out.put(list.init(i, table.size()), table);
  }
  return to_bytes(message);
}

std::vector<Table> read_tables(const Bytes& bytes) {
  BytesReader message(bytes);
  std::vector<Table> tables;
  for (const auto own : message.root<wire::Tables>().getList()) {
    tables.push_back(message.decoder().table(own));
  }
  return tables;
}

}  // namespace hopyard::rpc
