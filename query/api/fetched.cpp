// Nodes and Edges of a graph that is elsewhere.
#include "query/api/fetched.h"

#include <hopyard/assembly.h>

#include "query/api/access.h"
#include "storage/model/arrays.h"
#include "storage/model/columns.h"
#include "storage/model/fail.h"

namespace hopyard::detail {
namespace {

// Some slots of the rows that were sent, which are shared and never copied for that.
class Sent {
 public:
  struct Rows {
    Column ids;
    Fetched attributes;
    std::optional<Array<std::int64_t>> index;
    std::optional<Missing> pending;
  };

  Sent(Rows rows, const ElementType& type, std::size_t size)
      : rows_(std::make_shared<const Rows>(std::move(rows))) {
    require_fit(rows_->ids.size() == size && (!rows_->index || rows_->index->size() == size));
    for (const auto& [name, column] : rows_->attributes.columns) {
      require_fit(column.size() == size && column.type() == type.columns[type.column(name)].type);
    }
  }

  const Rows& rows() const { return *rows_; }
  Column ids() const { return slots_ ? take_ids(rows_->ids, *slots_) : rows_->ids; }
  Array<std::int64_t> at_slots(const Array<std::int64_t>& values) const {
    return slots_ ? pick(values, std::span(slots_->as<std::uint64_t>()), -1L) : values;
  }

  Array<std::uint8_t> mask() const {
    const Column own = ids();
    return tabulate<std::uint8_t>(own.size(), [&](std::size_t i) { return !is_padding(own, i); });
  }

  // `keys` gives those of Fetched::fetch.
  Column column(const ColumnDef& declared, auto keys) const {
    const auto& [columns, fetch] = rows_->attributes;
    const auto found = std::ranges::find(columns, declared.name, &NamedColumn::name);
    if (found != columns.end()) return slots_ ? take_rows(found->column, *slots_) : found->column;
    if (!fetch) fail(ErrorCode::state, "these are only seeds; read columns from get_nodes");
    const auto own = keys();
    Column fetched = fetch(declared, own);
    require_fit(fetched.size() == own[0].size() && fetched.type() == declared.type);
    return fetched;
  }

  Sent picked(const Array<std::int64_t>& slots) const {
    Sent made = *this;
    made.slots_ = slots_ ? pick(*slots_, std::span(slots.as<std::uint64_t>()), -1L) : slots;
    return made;
  }

 private:
  std::shared_ptr<const Rows> rows_;
  std::optional<Array<std::int64_t>> slots_;
};

Array<std::int64_t> slots_of(const Arrangement& arrangement) {
  if (arrangement.ragged) return arrangement(count_up<std::int64_t>(arrangement.ragged->size()));
  return tabulate<std::int64_t>(arrangement.shape.size(),
                                [&](std::size_t i) { return arrangement.first + i; });
}

class FetchedNodes final : public NodesState {
 public:
  FetchedNodes(SharedBackend backend, Shape shape, std::uint32_t type, Sent sent)
      : NodesState(std::move(backend), std::move(shape), type), sent(std::move(sent)) {}

  Array<std::uint8_t> mask() const override { return sent.mask(); }
  Column key(std::size_t /*key*/) const override { return sent.ids(); }
  Column column(std::size_t column) const override {
    return sent.column(type().columns[column], [&] { return std::array{sent.ids()}; });
  }
  Array<std::int64_t> numbers() const override {
    if (!sent.rows().index) {
      fail(ErrorCode::state, "{} have no index; use their ids",
           sent.rows().pending ? "seeds" : "the nodes of a sharded graph");
    }
    return sent.at_slots(*sent.rows().index);
  }
  Nodes arranged(const Arrangement& arrangement) const override {
    return picked(slots_of(arrangement), arrangement.shape);
  }
  Nodes picked(const Array<std::int64_t>& slots, Shape own) const {
    return Access::make<Nodes>(
        std::make_shared<FetchedNodes>(backend, std::move(own), node_type, sent.picked(slots)));
  }

  const Sent sent;
};

class FetchedEdges final : public EdgesState {
 public:
  FetchedEdges(Relation relation, Sent sent, Nodes src, Nodes dst)
      : EdgesState(Access::state(dst).backend, dst.shape()),
        relation_(relation),
        sent_(std::move(sent)),
        src_(std::move(src)),
        dst_(std::move(dst)) {}

  Array<std::uint8_t> mask() const override { return sent_.mask(); }
  Column key(std::size_t key) const override {
    return key == 0 ? sent_.ids() : (key == 1 ? src_ : dst_).ids();
  }
  Column column(std::size_t column) const override {
    return sent_.column(type().columns[column], [&] { return std::array{key(0), key(1)}; });
  }
  Relation named() const override { return relation_; }
  Nodes src_nodes() const override { return src_; }
  Nodes dst_nodes() const override { return dst_; }
  Edges arranged(const Arrangement& arrangement) const override {
    const Array<std::int64_t> slots = slots_of(arrangement);
    return Access::make<Edges>(std::make_shared<FetchedEdges>(
        relation_, sent_.picked(slots), pick_nodes(src_, slots, arrangement.shape),
        pick_nodes(dst_, slots, arrangement.shape)));
  }

 private:
  Relation relation_;
  Sent sent_;
  Nodes src_;
  Nodes dst_;
};

Nodes fetched_nodes(const SharedBackend& backend, std::string_view type, Shape shape,
                    Sent::Rows rows) {
  const Schema& schema = backend->graph().schema;
  const std::uint32_t position = schema.node_type(type);
  require_fit(rows.pending || rows.ids.type() == DataType{schema.nodes[position].id_kind});
  Sent sent(std::move(rows), schema.nodes[position], shape.size());
  return Access::make<Nodes>(
      std::make_shared<FetchedNodes>(backend, std::move(shape), position, std::move(sent)));
}

}  // namespace

void require_fit(bool fits) {
  if (!fits) fail(ErrorCode::argument, "the arrays of a message do not fit together");
}

Array<NodeIndex> narrow(const Array<std::int64_t>& numbers) {
  return tabulate<NodeIndex>(numbers.size(), [from = numbers.data()](auto i) { return from[i]; });
}

Assembler::Assembler(Schema schema)
    : backend_(make_cpu_backend(std::make_shared<const Graph>(0, std::move(schema)))) {}

const Schema& Assembler::schema() const { return backend_->graph().schema; }

Nodes Assembler::nodes(std::string_view type, Shape shape, Column ids,
                       std::optional<Array<std::int64_t>> index, Fetched attributes) const {
  return fetched_nodes(backend_, type, std::move(shape),
                       {std::move(ids), std::move(attributes), std::move(index)});
}

Nodes Assembler::unchecked(std::string_view type, Shape shape, const Column& ids,
                           Missing missing) const {
  return fetched_nodes(backend_, type, std::move(shape),
                       {.ids = copy_of(ids.to_host()), .pending = missing});
}

Edges Assembler::edges(std::string_view edge, Column edge_ids, Nodes src, Nodes dst,
                       Fetched attributes) const {
  const Relation relation = find_relation(schema(), edge);
  require_fit(edge_ids.type() == DataType{} && src.size() == dst.size());
  Sent sent({std::move(edge_ids), std::move(attributes)}, schema().edges[relation.edge_type],
            dst.size());
  return Access::make<Edges>(
      std::make_shared<FetchedEdges>(relation, std::move(sent), std::move(src), std::move(dst)));
}

Nodes pick_nodes(const Nodes& nodes, const Array<std::int64_t>& slots, Shape shape) {
  return Access::state_as<FetchedNodes>(nodes)->picked(slots, std::move(shape));
}

std::optional<Missing> pending_check(const Nodes& nodes) {
  const auto* fetched = Access::state_as<FetchedNodes>(nodes);
  return fetched != nullptr ? fetched->sent.rows().pending : std::nullopt;
}

}  // namespace hopyard::detail
