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

std::string to_bytes(capnp::MessageBuilder& message) {
  std::string bytes;
  const std::size_t size = capnp::computeSerializedSizeInWords(message) * sizeof(capnp::word);
  bytes.resize_and_overwrite(size, [&](char* memory, std::size_t) {
    kj::ArrayOutputStream out(kj::arrayPtr(memory, size).asBytes());
    capnp::writeMessage(out, message);
    return size;
  });
  return bytes;
}

BytesReader::BytesReader(std::string_view bytes)
    : reader_(std::make_unique<capnp::FlatArrayMessageReader>(
          kj::arrayPtr(reinterpret_cast<const capnp::word*>(bytes.data()),
                       bytes.size() / sizeof(capnp::word)),
          capnp::ReaderOptions{.traversalLimitInWords = UINT64_MAX})) {}

std::string write_tables(std::span<const Table> tables) {
  capnp::MallocMessageBuilder message;
  auto list = message.initRoot<wire::Tables>().initList(tables.size());
  Encoder out;
  for (const auto& [i, table] : std::views::enumerate(tables)) {
    out.put(list.init(i, table.size()), table);
  }
  return to_bytes(message);
}

std::vector<Table> read_tables(std::string_view bytes) {
  BytesReader message(bytes);
  std::vector<Table> tables;
  for (const auto own : message.root<wire::Tables>().getList()) {
    tables.push_back(Decoder().table(own));
  }
  return tables;
}

}  // namespace hopyard::rpc
