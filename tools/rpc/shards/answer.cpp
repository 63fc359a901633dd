// What a shard does for each Question: an ordinary call on its own snapshot.
#include "tools/rpc/shards/partition.h"

namespace hopyard::detail {
namespace {

using rpc::Filling;
using rpc::Rows;
using rpc::view;

// How many in each row of the shape are flagged.
Column count_rows(const Shape& shape, const Array<std::uint8_t>& flags) {
  const Filling<std::int64_t> counts(shape.rows());
  for (std::size_t row = 0; row < counts.values.size(); ++row) {
    const auto first = static_cast<std::ptrdiff_t>(shape.row_begin(row));
    const auto end = static_cast<std::ptrdiff_t>(shape.row_begin(row + 1));
    counts[row] =
        flags.empty() ? end - first : std::count(flags.begin() + first, flags.begin() + end, 1);
  }
  return counts.array;
}

// A subgraph has no padding, but costs more for each edge.
Table draw_many(const Snapshot& graph, const Nodes& nodes, const std::string& edge,
                std::int64_t fanout, const SampleOptions& options) {
  const Subgraph drawn =
      graph.sample_subgraph(nodes, {edge}, {fanout}, options, {.disjoint = true});
  const Array<std::int64_t> indptr = drawn.csr(edge).indptr;
  const Filling<std::int64_t> counts(nodes.size());
  std::ranges::transform(drawn.seed_index(nodes.type()), counts.values.begin(),
                         [&](auto own) { return own < 0 ? 0 : indptr[own + 1] - indptr[own]; });
  const Edges edges = drawn.edges(edge);
  return {{"", counts.array}, {"", edges.dst_ids()}, {"", edges["edge_id"]}};
}

Table draw(const Snapshot& graph, const Nodes& nodes, wire::Question::Reader question) {
  constexpr std::int64_t most_padded = 64;
  const std::string edge = rpc::text(question.getName());
  const std::int64_t fanout = question.getDraw().getFanout();
  const SampleOptions options =
      rpc::ArgumentDecoder().options(graph, question.getDraw().getOptions());
  if (fanout > most_padded) return draw_many(graph, nodes, edge, fanout, options);
  const Layer layer = graph.sample_layers(nodes, {edge}, {fanout}, options).layer(1);
  const Array<std::uint8_t> mask = layer.nodes.mask();
  Rows real;
  real.reserve(mask.size());
  for (const auto& [i, is_real] : std::views::enumerate(mask)) {
    if (is_real != 0) real.push_back(i);
  }
  return {{"", count_rows(layer.shape(), mask)},
          {"", take_rows(layer.nodes.ids(), real)},
          {"", take_rows(layer.edges["edge_id"], real)}};
}

Table reduce(const Snapshot& graph, const Column& ids, wire::Question::Reader question) {
  const Shape shape = Shape::ragged(rpc::Decoder().array(question.getReduce().getIndptr()));
  const Nodes nodes = graph.get_nodes(view(question.getType()), ids, Missing::error, shape);
  const std::string_view column = view(question.getName());
  const Matrix<float> reduced =
      nodes.embedding_agg(rpc::from_wire<Reduce>(question.getReduce().getReduce()), column);
  const DataType type{Kind::float32, static_cast<std::uint32_t>(reduced.columns)};
  return {{"", Column(type, reduced.rows, reduced.values.as<std::byte>())},
          {"", count_rows(shape, nodes[column].valid())}};
}

Table answer(const Snapshot& graph, wire::Question::Reader question) {
  const std::string_view type = view(question.getType());
  const std::string_view name = view(question.getName());
  const Column ids = rpc::Decoder().column(question.getIds());
  const auto nodes = [&] { return graph.get_nodes(type, ids, Missing::pad); };
  const auto ends = [&] { return graph.get_nodes(rpc::ends_of(type), ids, Missing::pad); };
  switch (question.which()) {
    case wire::Question::OWNED:
      return {{"", graph.get_nodes(type).ids()}};
    case wire::Question::FIND:
      return {{"", nodes().ids()}};
    case wire::Question::COLUMN:
      return {{"", nodes()[name]}};
    case wire::Question::DEGREES:
      return {{"", graph.degrees(ends(), name)}};
    case wire::Question::DRAW:
      return draw(graph, ends(), question);
    case wire::Question::EDGE_COLUMN: {
      const auto given = question.getEdgeColumn();
      return {{"", graph.get_edges(
                       name, rpc::Decoder().array(given.getEdgeIds()))[view(given.getColumn())]}};
    }
    case wire::Question::REDUCE:
      return reduce(graph, ids, question);
  }
  rpc::fail(ErrorCode::argument, "the shard is of another release");
}

}  // namespace

Bytes answer_shard(const Snapshot& graph, const Bytes& request) {
  rpc::BytesReader message(request);
  std::vector<Table> answers;
  for (const auto question : message.root<wire::Questions>().getList()) {
    answers.push_back(answer(graph, question));
  }
  return rpc::write_tables(answers);
}

}  // namespace hopyard::detail
