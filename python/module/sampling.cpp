// The methods of Snapshot that sample.
#include "python/module/arguments.h"
#include "python/module/arrays.h"
#include "python/module/elements.h"
#include "python/module/limits.h"
#include "python/module/samples.h"

namespace hopyard::python {
namespace {

nb::object sample_layers(const Snapshot& graph, nb::handle seeds, nb::handle meta_path,
                         nb::handle fanouts, const nb::kwargs& keywords) {
  const HopArguments hop(graph, keywords);
  const EdgeNames path = read_edge_names(meta_path);
  const Fanouts widths = read_fanouts(fanouts);
  const Nodes start = read_seeds(graph, seeds, path, hop.missing);
  return to_python(
      until_interrupted([&] { return graph.sample_layers(start, path, widths, hop.options); }));
}

nb::object aggregate(const Snapshot& graph, nb::handle seeds, nb::handle meta_path,
                     nb::handle fanouts, std::string_view attr, std::string_view func,
                     const nb::kwargs& keywords) {
  const HopArguments hop(graph, keywords);
  const EdgeNames path = read_edge_names(meta_path);
  const Fanouts widths = read_fanouts(fanouts);
  const Nodes start = read_seeds(graph, seeds, path, hop.missing);
  Aggregated result = until_interrupted(
      [&] { return graph.aggregate(start, path, widths, attr, parse_reduce(func), hop.options); });
  const std::uint64_t seed = result.seed;
  nb::object array = to_array(Matrix<float>(std::move(result)));
  if (graph.device() == nullptr) {
    array = array.attr("view")(nb::module_::import_("hopyard.aggregated").attr("Aggregated"));
  }
  array.attr("seed") = seed;
  return array;
}

nb::object sample_subgraph(const Snapshot& graph, nb::handle seeds, nb::handle edges,
                           nb::handle fanouts, nb::handle disjoint, nb::handle max_nodes,
                           const nb::kwargs& keywords) {
  const HopArguments hop(graph, keywords, seeds);
  const EdgeNames names = read_edge_names(edges);
  const std::vector<Fanouts> widths = read_fanouts_by_edge(fanouts, names);
  const std::vector<Nodes> start = read_typed_seeds(graph, seeds, names, hop.missing);
  const SubgraphOptions layout = read_layout(disjoint, max_nodes);
  return to_python(until_interrupted(
      [&] { return graph.sample_subgraph(start, names, widths, hop.options, layout); }));
}

nb::object induced_subgraph(const Snapshot& graph, nb::handle nodes, nb::handle edges,
                            std::string_view missing) {
  const EdgeNames names = read_edge_names(edges);
  const std::vector<Nodes> members = read_typed_seeds(graph, nodes, names, parse_missing(missing));
  return to_python(until_interrupted([&] { return graph.induced_subgraph(members, names); }));
}

nb::object sample_links(const Snapshot& graph, std::string_view edge, nb::handle src,
                        nb::handle dst, nb::handle edges, nb::handle fanouts,
                        std::int64_t negatives, nb::handle disjoint, nb::handle max_nodes,
                        const nb::kwargs& keywords) {
  const HopArguments hop(graph, keywords);
  const Pairs pairs = read_pairs(graph, edge, src, dst, hop.missing);
  const EdgeNames names = read_edge_names(edges);
  const std::vector<Fanouts> widths = read_fanouts_by_edge(fanouts, names);
  const SubgraphOptions layout = read_layout(disjoint, max_nodes);
  return to_python(until_interrupted([&] {
    return graph.sample_links(edge, pairs.src, pairs.dst, names, widths, negatives, hop.options,
                              layout);
  }));
}

nb::object sample_negatives(const Snapshot& graph, nb::handle seeds, const std::string& edge,
                            std::int64_t k, std::string_view strategy, nb::handle like,
                            nb::handle match, nb::handle unique, nb::handle before,
                            nb::handle inclusive, std::string_view missing_name, nb::handle seed) {
  const Missing missing = parse_missing(missing_name);
  std::vector<nb::object> keep;
  NegativeOptions options{.strategy = parse_negative_strategy(strategy),
                          .unique = read_flag(unique, "unique"),
                          .before = read_cutoffs(before, keep),
                          .inclusive = read_flag(inclusive, "inclusive"),
                          .seed = read_seed(seed)};
  if (!like.is_none()) {
    const Nodes* given = unwrap<Nodes>(like);
    options.like =
        given != nullptr ? *given : read_nodes(graph, like, graph.end_type(edge), missing);
  }
  if (!match.is_none()) {
    for (const auto [column, share] : argument<nb::dict>(match, "match", "a dict")) {
      options.match.emplace_back(argument<std::string>(column, "a column's name", "text"),
                                 argument<double>(share, "a share", "a number"));
    }
  }
  const Nodes start = read_seeds(graph, seeds, {edge}, missing);
  return to_python(
      until_interrupted([&] { return graph.sample_negatives(start, edge, k, options); }));
}

nb::object random_walk(const Snapshot& graph, nb::handle seeds, nb::handle meta_path,
                       std::int64_t length, double p, double q, double restart, nb::handle weighted,
                       std::string_view missing, nb::handle seed) {
  const WalkOptions options{p, q, restart, read_flag(weighted, "weighted"), read_seed(seed)};
  const EdgeNames path = read_edge_names(meta_path);
  const Nodes start = read_seeds(graph, seeds, path, parse_missing(missing));
  return to_python(
      until_interrupted([&] { return graph.random_walk(start, path, length, options); }));
}

}  // namespace

void bind_sampling(nb::class_<Snapshot>& snapshot) {
  snapshot
      .def("sample_layers", sample_layers, "seeds"_a, "meta_path"_a, "fanouts"_a, "hop"_a,
           "One tree per seed, along the meta-path. A fanout of -1 takes every neighbour.")
      .def("aggregate", aggregate, "seeds"_a, "meta_path"_a, "fanouts"_a, "attr"_a,
           "func"_a = "sum", "hop"_a,
           "Samples as sample_layers does, and reduces a column over each seed's last hop.")
      .def("sample_subgraph", sample_subgraph, "seeds"_a, "edges"_a, "fanouts"_a,
           "disjoint"_a = false, "max_nodes"_a = nb::none(), "hop"_a,
           "A deduplicated, relabelled neighbourhood, along each of the edges at each hop.")
      .def("induced_subgraph", induced_subgraph, "nodes"_a, "edges"_a, "missing"_a = "error",
           "The nodes, and every one of the edges between them.")
      .def("sample_links", sample_links, "edge"_a, "src"_a, "dst"_a, "edges"_a, "fanouts"_a,
           "negatives"_a = 1, "disjoint"_a = false, "max_nodes"_a = nb::none(), "hop"_a,
           "A subgraph around the pairs and their negatives, without the pairs' own edges.")
      .def("sample_negatives", sample_negatives, "seeds"_a, "edge"_a, "k"_a,
           "strategy"_a = "uniform", "like"_a = nb::none(), "match"_a = nb::none(),
           "unique"_a = false, "before"_a = nb::none(), nb::kw_only(), "inclusive"_a = false,
           "missing"_a = "error", "seed"_a = nb::none(),
           "For each seed, k nodes that are neither it nor its neighbours along the edge.")
      .def("random_walk", random_walk, "seeds"_a, "meta_path"_a, "length"_a, "p"_a = 1.0,
           "q"_a = 1.0, "restart"_a = 0.0, "weighted"_a = false, nb::kw_only(),
           "missing"_a = "error", "seed"_a = nb::none(),
           "A walk from each seed, round the meta-path. p and q are node2vec's.");
}

}  // namespace hopyard::python
