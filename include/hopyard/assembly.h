// For engines whose graph is elsewhere: makes the public values out of arrays, and moves rows
// about. As with engine.h, programs need none of it.
#pragma once

#include <hopyard/engine.h>

namespace hopyard {
class Backend;
}

namespace hopyard::detail {

/// The columns that came with some elements, and how to get the others.
struct Fetched {
  Table columns;
  /// `keys` are the ids of nodes, or the edge ids and then the ids of the sources.
  std::function<Column(const ColumnDef& column, std::span<const Column> keys)> fetch;
};

/// Of these, all arrays are on the CPU and -1 is padding.
struct SubgraphParts {
  struct NodeSet {
    Nodes nodes;
    Array<std::int64_t> counts;
    Array<std::int64_t> seed_index;
    std::optional<Array<std::int64_t>> batch;
  };
  struct EdgeSet {
    std::string name;
    Column edge_ids;
    Fetched attributes;
    Array<std::int64_t> counts;
    Array<std::int64_t> edge_index;
  };

  std::vector<NodeSet> nodes;
  std::vector<EdgeSet> edges;
  std::optional<Array<std::int64_t>> pairs;
  Array<float> pair_labels;
  std::uint64_t seed = 0;
};

/// Makes values of one schema, and throws where their parts disagree. Cheap to copy.
class Assembler {
 public:
  explicit Assembler(Schema schema);

  const Schema& schema() const;

  /// Without `index`, Nodes::index throws.
  Nodes nodes(std::string_view type, Shape shape, Column ids,
              std::optional<Array<std::int64_t>> index, Fetched attributes) const;
  /// For Snapshot::as_seeds.
  Nodes unchecked(std::string_view type, Shape shape, const Column& ids, Missing missing) const;
  /// The ends were made here, and have the shape of the edges.
  Edges edges(std::string_view edge, Column edge_ids, Nodes src, Nodes dst,
              Fetched attributes) const;
  Subgraph subgraph(SubgraphParts parts) const;
  /// `ids` is absent without Walks::has_one_id_type.
  Walks walks(
      std::span<const std::string> types, const Array<std::int64_t>& index,
      std::optional<Column> ids, std::uint64_t seed,
      std::function<Nodes(std::string_view type, const Array<std::int64_t>& index)> find) const;

 private:
  std::shared_ptr<const Backend> backend_;
};

/// Some slots of nodes that an Assembler made, with -1 for padding.
Nodes pick_nodes(const Nodes& nodes, const Array<std::int64_t>& slots, Shape shape);

/// What is to become of unknown ids, if the nodes are yet to be looked up.
std::optional<Missing> pending_check(const Nodes& nodes);

/// The given rows, where -1 gives null.
Column take_rows(const Column& column, std::span<const std::int64_t> rows);
/// The same, with -1 in the slot of a null integer.
Column take_ids(const Column& ids, std::span<const std::int64_t> rows);
Column concatenate(DataType type, std::span<const Column> parts);

/// Uninitialised memory, from the pool that results come from.
std::shared_ptr<void> allocate_bytes(std::size_t size);
/// Throws ErrorCode::limit if a result of so many bytes is past the default memory limit.
void require_memory(std::size_t count, std::size_t element_size);

/// Takes the stream over, and gives its columns with the types that they state.
Table read_stream(ArrowArrayStream& stream);

/// Whether the condition, as SampleOptions::where takes it, reads more than the edge.
bool reads_neighbor(const Snapshot& embedded, std::string_view edge, std::string_view condition);

/// Those that an import would read, in its order.
std::vector<std::string> files_of(const Files& files);

/// A source as the keys and the columns of a declared type, held to the rules of an import.
class TypedRows {
 public:
  TypedRows(const Schema& schema, Import import);
  ~TypedRows();

  /// Absent after the last. A column that the source lacks is null.
  std::optional<Table> next();
  /// Of the rows so far.
  const ImportReport& report() const;
  Column label_names() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hopyard::detail
