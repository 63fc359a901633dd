#include "sampler/lookup.h"

#include "storage/model/arrays.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

// find(number) gives a row, or all ones, which is also what padding gets.
template <class Index, class Find>
Array<Index> rows_of(std::span<const std::int64_t> numbers, Find find, Missing missing,
                     std::string_view type, std::string_view key) {
  const Array<Index> rows =
      tabulate<Index>(numbers.size(), [=](std::size_t i) { return find(numbers[i]); });
  for (std::size_t i = 0; missing == Missing::error && i < rows.size(); ++i) {
    if (rows[i] == ~Index{0} && numbers[i] != padding_id) {
      fail(ErrorCode::unknown_id, "no {} {} {} (at position {})", in_quotes(type), key, numbers[i],
           i);
    }
  }
  return rows;
}

}  // namespace

NodeSelection find_nodes(const Graph& graph, std::uint32_t type, const Column& given,
                         Missing missing) {
  const Column ids = given.to_host();
  const NodeType& declared = graph.schema.nodes[type];
  NodeSelection found{.type = type, .shape = {ids.size()}};
  if (ids.type() != DataType{declared.id_kind}) {
    for (std::size_t i = 0; i < ids.size(); ++i) {
      if (ids.is_null(i)) continue;
      fail(ErrorCode::argument, "the ids of {} are {}, but {} is {}", in_quotes(declared.name),
           DataType{declared.id_kind}.name(), in_quotes(ids.text(i)), ids.type().name());
    }
    found.index = Buffer<NodeIndex>(ids.size(), no_node).finish();
    return found;
  }
  found.index = graph.nodes[type]->ids.find(ids);
  if (missing == Missing::pad || all_below(std::span(found.index), no_node)) return found;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (found.index[i] != no_node || is_padding(ids, i)) continue;
    fail(ErrorCode::unknown_id, "no {} node has the id {} (at position {})",
         in_quotes(declared.name),
         declared.id_kind == Kind::string ? in_quotes(ids.string(i)) : ids.text(i), i);
  }
  return found;
}

Array<NodeIndex> find_nodes_at(const Graph& graph, std::uint32_t type,
                               std::span<const std::int64_t> index, Missing missing) {
  const auto find = [&ids = graph.nodes[type]->ids](std::uint64_t row) {
    return ids.has(row) ? row : no_node;
  };
  return rows_of<NodeIndex>(index, find, missing, graph.schema.nodes[type].name,
                            "node has the index");
}

Array<EdgeIndex> find_edges_by_id(const Graph& graph, std::uint32_t type,
                                  std::span<const std::int64_t> ids, Missing missing) {
  const auto find = [&table = *graph.edges[type]](std::int64_t id) { return table.find(id); };
  return rows_of<EdgeIndex>(ids, find, missing, graph.schema.edges[type].name,
                            "edge has the edge_id");
}

}  // namespace hopyard
