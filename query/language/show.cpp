#include "query/language/show.h"

#include <array>
#include <bit>

#include "sampler/adjacency.h"
#include "storage/model/columns.h"

namespace hopyard {
namespace {

// The nodes whose degrees have one number of bits.
struct Bucket {
  std::int64_t nodes = 0;
  std::int64_t least = INT64_MAX;
  std::int64_t most = 0;
};

std::array<Bucket, 64> histogram(const Graph& graph, Relation relation) {
  std::array<Bucket, 64> buckets;
  for (const std::int64_t degree :
       row_sizes(graph, relation, graph.nodes[relation.from]->ids.rows())) {
    Bucket& own = buckets[std::bit_width(static_cast<std::uint64_t>(degree))];
    own = {own.nodes + 1, std::min(own.least, degree), std::max(own.most, degree)};
  }
  return buckets;
}

// Rounded up, so that even one node shows.
std::string bar(std::int64_t nodes, std::int64_t greatest) {
  constexpr std::int64_t width = 30;
  constexpr std::array eighths = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const std::int64_t length = (8 * width * nodes + greatest - 1) / greatest;
  std::string text;
  for (std::int64_t i = 0; i < length / 8; ++i) text += "█";
  return text + eighths[length % 8];
}

}  // namespace

Table schema_table(const Graph& graph) {
  ColumnBuilder kinds({Kind::string});
  ColumnBuilder names({Kind::string});
  ColumnBuilder counts({Kind::int64});
  ColumnBuilder statements({Kind::string});
  const auto add = [&](std::string_view kind, const auto& types, auto count) {
    for (std::size_t i = 0; i < types.size(); ++i) {
      kinds.append_string(kind);
      names.append_string(types[i].name);
      counts.append_value(static_cast<std::int64_t>(count(i)));
      statements.append_string(to_statement(types[i]));
    }
  };
  add("node", graph.schema.nodes, [&](std::size_t i) { return graph.nodes[i]->ids.count(); });
  add("edge", graph.schema.edges, [&](std::size_t i) { return graph.edges[i]->visible_count(); });
  return {{"kind", kinds.finish()},
          {"name", names.finish()},
          {"count", counts.finish()},
          {"statement", statements.finish()}};
}

Table stats_table(const Graph& graph) {
  std::vector<std::string> edges, bars;
  std::vector<std::int64_t> least, most, nodes;
  const auto add = [&](const std::string& edge) {
    const auto buckets = histogram(graph, find_relation(graph.schema, edge));
    const std::int64_t greatest = std::ranges::max(buckets, {}, &Bucket::nodes).nodes;
    for (const Bucket& bucket : buckets) {
      if (bucket.nodes == 0) continue;
      edges.push_back(edge);
      least.push_back(bucket.least);
      most.push_back(bucket.most);
      nodes.push_back(bucket.nodes);
      bars.push_back(bar(bucket.nodes, greatest));
    }
  };
  for (const EdgeType& type : graph.schema.edges) {
    add(type.name);
    if (!type.undirected) add('~' + type.name);
  }
  return {{"edge", edges},
          {"least", std::move(least)},
          {"most", std::move(most)},
          {"nodes", std::move(nodes)},
          {"histogram", bars}};
}

}  // namespace hopyard
