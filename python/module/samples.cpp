// Layers, Subgraph, Negatives and unique_and_compact.
#include "python/module/samples.h"

#include <hopyard/output.h>

#include "python/module/device_arrays.h"
#include "python/module/elements.h"

namespace hopyard::python {
namespace {

using PyLayer = Wrapped<Layer>;
using PyLayers = Wrapped<Layers>;
using PySubgraph = Wrapped<Subgraph>;

struct PyNegatives : PyDense<Nodes> {
  explicit PyNegatives(const Negatives& negatives)
      : PyDense<Nodes>(Nodes(negatives)), seed(negatives.seed) {}
  std::uint64_t seed;
};

nb::object layer_of(PyLayers& self, std::int64_t hop) {
  if (hop < 0) refuse("there is no layer " + std::to_string(hop) + "; they count from 1");
  return self.once(std::to_string(hop), [&] { return nb::cast(PyLayer(self.get().layer(hop))); });
}

void bind_layers(nb::module_& module) {
  nb::class_<PyLayer> layer(module, "Layer", "One hop: a row for each element of the hop before.");
  def_cached(layer, "nodes", [](const Layer& own) { return wrap(own.nodes); }, "The neighbours.");
  def_cached(
      layer, "edges", [](const Layer& own) { return wrap(own.edges); }, "The edges to them.");
  layer
      .def_prop_ro(
          "shape", [](const PyLayer& self) { return to_tuple(self.get().shape().dims()); },
          "(rows, fanout), or the number of values if ragged.")
      .def("__repr__",
           [](nb::handle self) { return nb::str("Layer({})").format(self.attr("edges")); });

  const auto member = [](const char* name) {
    return
        [name](PyLayers& self, std::int64_t hop) { return nb::getattr(layer_of(self, hop), name); };
  };
  nb::class_<PyLayers>(module, "Layers", "One tree per seed. Hops count from 1.")
      .def("layer", layer_of, "hop"_a, "The hop's nodes and edges.")
      .def("layer_nodes", member("nodes"), "hop"_a, "The neighbours that the hop drew.")
      .def("layer_edges", member("edges"), "hop"_a, "The edges that the hop drew.")
      .def(
          "layer_size",
          [](const PyLayers& self, std::size_t hop) { return self.get().layer_size(hop); }, "hop"_a,
          "The number of slots, padding included.")
      .def("__len__", [](const PyLayers& self) { return self.get().size(); })
      .def_prop_ro(
          "seed", [](const PyLayers& self) { return self.get().seed(); }, "Replays the sample.")
      .def("__repr__", [](PyLayers& self) {
        nb::list hops;
        for (std::int64_t hop = 1; hop <= std::ssize(self.get()); ++hop) {
          hops.append(layer_of(self, hop).attr("nodes"));
        }
        return nb::str("Layers({}, seed={})").format(hops, self.get().seed());
      });
}

// A dict of what `fetch` gives for each of the subgraph's names.
template <class Item>
auto dict_of(std::vector<std::string> (Subgraph::*names)() const,
             Item (Subgraph::*fetch)(std::string_view) const) {
  return [=](const Subgraph& subgraph) {
    nb::dict items;
    for (const std::string& name : (subgraph.*names)()) {
      if constexpr (std::is_base_of_v<Elements, Item>) {
        items[name.c_str()] = wrap((subgraph.*fetch)(name));
      } else {
        items[name.c_str()] = to_array(without_gil([&] { return (subgraph.*fetch)(name); }));
      }
    }
    return items;
  };
}

nb::object batch_by_type(const Subgraph& subgraph) {
  nb::dict items;
  for (const std::string& name : subgraph.node_types()) {
    std::optional<Array<std::int64_t>> batch = without_gil([&] { return subgraph.batch(name); });
    if (!batch) return nb::none();
    items[name.c_str()] = to_array(*std::move(batch));
  }
  return items;
}

// A copy, so that it can be written to as the subgraph's other arrays can.
template <class Values>
nb::object copy_or_none(std::optional<Values> values) {
  if (!values) return nb::none();
  const nb::object array = to_array(*std::move(values));
  return nb::hasattr(array, "copy") ? array.attr("copy")() : array;  // A GPU's is one already.
}

void bind_subgraph(nb::module_& module) {
  nb::class_<PySubgraph> type(
      module, "Subgraph", "Distinct nodes, numbered from 0 in each type, and edges between them.");
  const auto by_type = [&](const char* name, auto fetch, const char* doc) {
    def_cached(type, name, dict_of(&Subgraph::node_types, fetch), doc);
  };
  const auto by_edge = [&](const char* name, auto fetch, const char* doc) {
    def_cached(type, name, dict_of(&Subgraph::edge_types, fetch), doc);
  };
  by_type("nodes", &Subgraph::nodes, "By type: the distinct seeds, then new nodes as they came.");
  by_type("node_counts", &Subgraph::node_counts, "By type: the seeds, then what each hop added.");
  by_type("hops", &Subgraph::hops, "By type: the hop that added each node.");
  by_type("seed_index", &Subgraph::seed_index, "By type: the local position of each input seed.");
  by_edge("edges", &Subgraph::edges, "By edge name, hop after hop.");
  by_edge("edge_counts", &Subgraph::edge_counts, "By edge name: how many each hop drew.");
  by_edge("edge_index", &Subgraph::edge_index,
          "By edge name, 2 x E local positions: the neighbour, then the node it was drawn for.");
  def_cached(type, "batch", batch_by_type,
             "By type: each node's seed in a disjoint subgraph, or its pair; otherwise None.");
  def_cached(
      type, "pairs", [](const Subgraph& own) { return copy_or_none(own.pairs()); },
      "From sample_links, 2 x P local positions: the positives, then the negatives of each.");
  def_cached(
      type, "pair_labels", [](const Subgraph& own) { return copy_or_none(own.pair_labels()); },
      "From sample_links: 1.0 for a positive pair and 0.0 for a negative one.");
  type.def(
          "csr",
          [](const PySubgraph& self, std::string_view edge) {
            Subgraph::Csr csr = without_gil([&] { return self.get().csr(edge); });
            return nb::make_tuple(to_array(std::move(csr.indptr)),
                                  to_array(std::move(csr.indices)));
          },
          "edge"_a, "(indptr, indices), with a row for each local node.")
      .def(
          "to_dot",
          [](const PySubgraph& self) { return without_gil([&] { return to_dot(self.get()); }); },
          "For Graphviz: seeds have a heavy outline, and edges point the way they are stored.")
      .def_prop_ro(
          "seed", [](const PySubgraph& self) { return self.get().seed(); }, "Replays the sample.")
      .def("__repr__", [](const PySubgraph& self) {
        const Subgraph& own = self.get();
        nb::dict nodes, edges;
        for (const auto& name : own.node_types()) nodes[name.c_str()] = own.nodes(name).size();
        for (const auto& name : own.edge_types()) edges[name.c_str()] = own.edges(name).size();
        return nb::str("Subgraph(nodes={}, edges={}, seed={})").format(nodes, edges, own.seed());
      });
}

nb::object compact_one(nb::handle src, nb::handle dst, nb::handle unique_dst) {
  const auto read = [](nb::handle ids, std::string_view name) {
    std::optional<Input> input = read_device_ids(ids);
    return input ? *std::move(input) : read_integers(ids, name);
  };
  const std::array inputs = {read(src, "src"), read(dst, "dst"), read(unique_dst, "unique_dst")};
  Compacted result = without_gil([&] {
    const auto ids = [&](std::size_t i) { return inputs[i].column.values<std::int64_t>(); };
    return unique_and_compact(ids(0), ids(1), ids(2));
  });
  return nb::make_tuple(to_array(std::move(result.unique)),
                        to_array(std::move(result.src), inputs[0].shape.dims()),
                        to_array(std::move(result.dst), inputs[1].shape.dims()));
}

nb::object compact(nb::handle src, nb::handle dst, nb::handle unique_dst) {
  const auto is_batch = [](nb::handle ids) {
    return is_list(ids) && nb::len(ids) != 0 &&
           (is_list(ids[0]) || nb::getattr(ids[0], "ndim", nb::int_(0)).not_equal(nb::int_(0)));
  };
  if (!is_batch(src) && !is_batch(dst) && !is_batch(unique_dst)) {
    return compact_one(src, dst, unique_dst);
  }
  if (!is_batch(src) || !is_batch(dst) || !is_batch(unique_dst) || nb::len(src) != nb::len(dst) ||
      nb::len(src) != nb::len(unique_dst)) {
    refuse("src, dst and unique_dst must be arrays, or three lists of as many arrays");
  }
  nb::list results;
  for (std::size_t i = 0; i < nb::len(src); ++i) {
    results.append(compact_one(src[i], dst[i], unique_dst[i]));
  }
  return results;
}

}  // namespace

nb::object to_python(Layers layers) { return nb::cast(PyLayers(std::move(layers))); }

nb::object to_python(Subgraph subgraph) { return nb::cast(PySubgraph(std::move(subgraph))); }

nb::object to_python(const Negatives& negatives) { return nb::cast(PyNegatives(negatives)); }

void bind_samples(nb::module_& module) {
  nb::class_<PyNegatives, PyDense<Nodes>>(module, "Negatives", "Nodes that were drawn at random.")
      .def_ro("seed", &PyNegatives::seed, "Replays the sample.");
  bind_layers(module);
  bind_subgraph(module);
  module.def("unique_and_compact", compact, "src"_a, "dst"_a, "unique_dst"_a,
             "Renumbers edge ends from 0, and returns (unique, compact_src, compact_dst).\n\n"
             "unique is unique_dst, then the other ids of src in order of first appearance.\n"
             "Given three lists of arrays, returns a list with such a tuple for each entry.");
}

}  // namespace hopyard::python
