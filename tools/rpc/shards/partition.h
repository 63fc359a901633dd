// Who owns an id, and the messages that carry tables.
#pragma once

#include <capnp/message.h>
#include <hopyard/shards.h>

#include "tools/rpc/shards/messages.capnp.h"
#include "tools/rpc/wire/arguments.h"

namespace hopyard::rpc {

using Rows = std::vector<std::int64_t>;

/// In a shard, a node type holds only the nodes that it owns, and edges join nodes of this type,
/// which has no columns. A null in a column takes as much room as a value.
inline std::string ends_of(std::string_view type) { return "ends of " + std::string(type); }

/// The shard of each id, or -1 for padding.
Array<std::int64_t> owners_of(const Column& ids, std::size_t shards);

/// The positions of each shard's ids, in order.
std::vector<Rows> split_ids(const Column& ids, std::size_t shards);

Bytes to_bytes(capnp::MessageBuilder& message);

/// A message from to_bytes.
class BytesReader {
 public:
  explicit BytesReader(const Bytes& bytes);

  template <class Root>
  Root::Reader root() {
    return reader_->getRoot<Root>();
  }

  /// Its arrays share the message's memory.
  Decoder decoder() const { return Decoder({}, words_.owner()); }

 private:
  Array<std::uint64_t> words_;
  std::unique_ptr<capnp::MessageReader> reader_;
};

Bytes write_tables(std::span<const Table> tables);
std::vector<Table> read_tables(const Bytes& bytes);

}  // namespace hopyard::rpc
