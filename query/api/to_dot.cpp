// A node is named by its type's position and its own, so stored text appears only in labels.
#include <boost/unordered/unordered_flat_set.hpp>
#include <fmt/format.h>
#include <hopyard/output.h>

#include <algorithm>
#include <tuple>

#include "query/language/printable.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::size_t colours = 12;  // Of Graphviz's scheme set312.
constexpr std::size_t widest_label = 100;
// Graphviz refuses a string past 16 KiB, and accents take bytes but no width.
constexpr std::size_t most_label_bytes = 1024;

// Graphviz reads entities such as &#27; even in a plain label.
std::string label(std::string_view text) {
  std::string escaped;
  for (const char c : shorten(printable(text.substr(0, most_label_bytes)), widest_label)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
    if (c == '&') escaped += "amp;";
  }
  return escaped;
}

}  // namespace

std::string to_dot(const Subgraph& subgraph) {
  std::string dot = "digraph {\n  node [style=filled, colorscheme=set312];\n";
  const auto out = std::back_inserter(dot);
  const std::vector<std::string> types = subgraph.node_types();
  for (std::size_t type = 0; type < types.size(); ++type) {
    const std::string name = label(types[type]);
    const Column ids = subgraph.nodes(types[type]).ids().to_host();
    const Array<std::int64_t> hops = subgraph.hops(types[type]).to_host();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      fmt::format_to(out, "  n{}_{} [label=\"{}\\n{}\", fillcolor={}{}];\n", type, i, name,
                     label(ids.text(i)), type % colours + 1, hops[i] == 0 ? ", penwidth=3" : "");
    }
  }
  // An edge may have been followed from both ends. The tail tells its disjoint copies apart.
  boost::unordered_flat_set<std::tuple<const EdgeType*, std::int64_t, std::int64_t>> drawn;
  for (const std::string& followed : subgraph.edge_types()) {
    const Edges edges = subgraph.edges(followed);
    const auto& type = static_cast<const EdgeType&>(edges.declaration());
    const std::string style =
        fmt::format("label=\"{}\"{}", label(type.name), type.undirected ? ", dir=none" : "");
    const auto tail_type = std::ranges::find(types, type.src_type) - types.begin();
    const auto head_type = std::ranges::find(types, type.dst_type) - types.begin();
    const Array<std::int64_t> ids = edges.edge_ids().to_host();
    const Matrix<std::int64_t> ends = subgraph.edge_index(followed).to_host();
    const bool backwards = edges.edge_type() != type.name;
    for (std::size_t i = 0; i < ids.size(); ++i) {
      std::int64_t head = ends.row(0)[i];
      std::int64_t tail = ends.row(1)[i];
      if (type.undirected ? head < tail : backwards) std::swap(head, tail);
      if (!drawn.emplace(&type, ids[i], tail).second) continue;
      fmt::format_to(out, "  n{}_{} -> n{}_{} [{}];\n", tail_type, tail, head_type, head, style);
    }
  }
  return dot + "}\n";
}

std::string to_dot(const Result& result) {
  // From the last, where a subgraph is: reading another alias may have to work it out.
  for (const std::string& alias : result.aliases() | std::views::reverse) {
    const Result::Item item = result[alias];
    if (const auto* subgraph = std::get_if<Subgraph>(&item)) return to_dot(*subgraph);
  }
  fail(ErrorCode::argument,
       "only a subgraph can be written as dot; end the chain with subgraph, links or induced");
}

}  // namespace hopyard
