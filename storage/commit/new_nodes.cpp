#include "storage/commit/new_nodes.h"

#include <cstring>

#include "storage/model/fail.h"

namespace hopyard {
namespace {

std::int64_t integer_in(std::span<const std::byte> bytes) {
  std::int64_t value = 0;
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

}  // namespace

NewNodes::NewNodes(const Graph& graph, std::size_t type)
    : name_(graph.schema.nodes[type].name),
      first_(graph.nodes[type]->size()),
      ids_({graph.schema.nodes[type].id_kind}) {}

NodeIndex NewNodes::add(const Column& ids, std::size_t row) {
  const std::size_t number = first_ + find_or_add(ids, row);
  if (number >= max_nodes_per_type) {
    fail(ErrorCode::limit, "{} is past the limit of {} nodes", in_quotes(name_),
         max_nodes_per_type);
  }
  return static_cast<NodeIndex>(number);
}

std::size_t NewNodes::find_or_add(const Column& ids, std::size_t row) {
  const std::span<const std::byte> id = row_bytes(ids, row);
  if (slots_.empty() && ids.type().kind == Kind::int64) {
    const std::int64_t first = integer_in(size() == 0 ? id : ids_.row(0));
    const std::uint64_t at = static_cast<std::uint64_t>(integer_in(id)) - first;
    if (integer_in(id) >= first && at <= size()) {
      if (at == size()) ids_.append_row(id);
      return at;
    }
  }
  if (3 * size() >= 2 * slots_.size()) {
    slots_ = {};
    slots_ = hash_ids(ids_.view(), size() + 16);
  }
  const std::uint64_t hash = id_hash(ids, row);
  const NodeIndex known = IdSlots{slots_.data(), slots_.size() - 1, size()}.probe(
      hash, [&](NodeIndex own) { return std::ranges::equal(ids_.row(own), id); });
  if (known != no_node) return known;
  add_slot(slots_, hash, size());
  ids_.append(ids, row);
  return size() - 1;
}

void NewNodes::expect(const Column& ids, std::size_t row) const {
  if (slots_.empty() || row >= ids.size()) return;
  prefetch(slots_.data(), IdSlots{slots_.data(), slots_.size() - 1}.home(id_hash(ids, row)));
}

Array<NodeIndex> NewNodes::complete(const Column& ids, const Array<NodeIndex>& found) const {
  Buffer<NodeIndex> nodes(ids.size());
  find_ids(ids_.view(), slots_, ids, nodes.data());
  for (std::size_t row = 0; row < nodes.size(); ++row) {
    const bool is_added = nodes[row] != no_node && !ids.is_null(row);
    nodes[row] = is_added ? static_cast<NodeIndex>(first_ + nodes[row]) : found[row];
  }
  return nodes.finish();
}

}  // namespace hopyard
