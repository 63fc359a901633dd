#include "tools/rpc/client/remote.h"

namespace hopyard::rpc {
namespace {

class RemoteSnapshot final : public detail::SnapshotEngine {
 public:
  explicit RemoteSnapshot(std::shared_ptr<const RemoteVersion> own) : own_(std::move(own)) {}

  std::uint64_t version() const override { return own_->number; }
  const Schema& schema() const override { return own_->assembler.schema(); }
  std::string handle() const override {
    fail(ErrorCode::state, "a server's snapshot cannot be passed on; connect in the other process");
  }

  Snapshot view(const ViewOptions& options) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.viewRequest();
      turn.out.put(request.initLimits(), options);
      return remote_snapshot(turn, turn.send(request).getVersion(), own_->attributes);
    });
  }

  std::size_t num_nodes(std::string_view type) const override {
    return own_->node_counts[schema().node_type(type)];
  }
  std::size_t num_edges(std::string_view type) const override {
    return own_->edge_counts[schema().edge_type(type.substr(type.starts_with('~') ? 1 : 0))];
  }
  std::size_t index_size(std::string_view type) const override {
    return own_->index_sizes[schema().node_type(type)];
  }

  Array<std::int64_t> degrees(const Nodes& nodes, std::string_view edge) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.degreesRequest();
      turn.out.put(request.initNodes(), nodes);
      request.setEdge(WireText(edge));
      return sized(turn.in.array(turn.send(request).getDegrees()), nodes.size());
    });
  }

  Nodes get_nodes(std::string_view type) const override {
    return own_->get_nodes(type, nullptr, {}, {}, own_->attributes);
  }
  Nodes get_nodes(std::string_view type, const Column& ids, Missing missing,
                  const Shape& shape) const override {
    return own_->get_nodes(type, &ids, missing, shape, own_->attributes);
  }
  Nodes as_seeds(std::string_view type, const Column& ids, Missing missing,
                 const Shape& shape) const override {
    return own_->assembler.unchecked(type, shape, ids, missing);
  }
  Nodes get_nodes_at(std::string_view type, std::span<const std::int64_t> index, Missing missing,
                     const Shape& shape) const override {
    return own_->get_nodes_at(type, index, missing, shape);
  }
  Edges get_edges(std::string_view type) const override {
    return own_->get_edges(type, nullptr, {}, {}, own_->attributes);
  }
  Edges get_edges(std::string_view type, std::span<const std::int64_t> edge_ids, Missing missing,
                  const Shape& shape) const override {
    const Array ids(edge_ids);
    return own_->get_edges(type, &ids, missing, shape, own_->attributes);
  }

  Edges find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.findEdgesRequest();
      request.setType(WireText(type));
      turn.out.put(request.initSrc(), src);
      turn.out.put(request.initDst(), dst);
      return own_->edges(turn.in, fetch(turn, request).getEdges());
    });
  }

  Layers sample_layers(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       const SampleOptions& options) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.sampleLayersRequest();
      put_path(turn, request, seeds, meta_path, fanouts, options);
      const auto answer = fetch(turn, request);
      std::vector<Layer> layers;
      for (const auto layer : answer.getLayers()) {
        const Nodes nodes = own_->nodes(turn.in, layer.getNodes());
        layers.push_back({nodes, own_->edges(turn.in, layer.getEdges(), nodes)});
      }
      return Layers(std::move(layers), answer.getSeed());
    });
  }

  Aggregated aggregate(const Nodes& seeds, const EdgeNames& meta_path, const Fanouts& fanouts,
                       std::string_view column, Reduce reduce,
                       const SampleOptions& options) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.aggregateRequest();
      put_path(turn, request, seeds, meta_path, fanouts, options);
      request.setColumn(WireText(column));
      request.setReduce(static_cast<wire::Reduce>(reduce));
      const auto answer = turn.send(request);
      const std::size_t dim = std::min<std::size_t>(answer.getDim(), DataType::max_dim);
      return Aggregated{
          {sized(turn.in.array<float>(answer.getValues()), seeds.size() * dim), seeds.size(), dim},
          answer.getSeed()};
    });
  }

  Subgraph sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                           std::span<const Fanouts> fanouts, const SampleOptions& options,
                           const SubgraphOptions& layout) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.sampleSubgraphRequest();
      turn.out.put(request.initSeeds(seeds.size()), seeds);
      turn.out.put(request.initPlan(),
                   SubgraphPlan{edges, {fanouts.begin(), fanouts.end()}, options, layout});
      return own_->subgraph(turn.in, fetch(turn, request).getSubgraph());
    });
  }

  Subgraph induced_subgraph(std::span<const Nodes> nodes, const EdgeNames& edges) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.inducedSubgraphRequest();
      turn.out.put(request.initNodes(nodes.size()), nodes);
      request.setEdges(WireTexts(edges));
      return own_->subgraph(turn.in, fetch(turn, request).getSubgraph());
    });
  }

  Negatives sample_negatives(const Nodes& seeds, std::string_view edge, std::int64_t k,
                             const NegativeOptions& options) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.sampleNegativesRequest();
      turn.out.put(request.initSeeds(), seeds);
      request.setEdge(WireText(edge));
      request.setK(k);
      turn.out.put(request.initOptions(), options);
      const auto answer = fetch(turn, request);
      return Negatives{own_->nodes(turn.in, answer.getNodes()), answer.getSeed()};
    });
  }

  Subgraph sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                        const EdgeNames& edges, std::span<const Fanouts> fanouts,
                        std::int64_t negatives, const SampleOptions& options,
                        const SubgraphOptions& layout) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.sampleLinksRequest();
      request.setEdge(WireText(edge));
      turn.out.put(request.initSrc(), src);
      turn.out.put(request.initDst(), dst);
      request.setNegatives(negatives);
      turn.out.put(request.initPlan(),
                   SubgraphPlan{edges, {fanouts.begin(), fanouts.end()}, options, layout});
      return own_->subgraph(turn.in, fetch(turn, request).getSubgraph());
    });
  }

  Walks random_walk(const Nodes& seeds, const EdgeNames& meta_path, std::int64_t length,
                    const WalkOptions& options) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.randomWalkRequest();
      turn.out.put(request.initSeeds(), seeds);
      request.setMetaPath(WireTexts(meta_path));
      request.setLength(length);
      request.setP(options.p);
      request.setQ(options.q);
      request.setRestart(options.restart);
      request.setWeighted(options.weighted);
      put_seed(request, options.seed);
      return own_->walks(turn.in, turn.send(request).getWalks());
    });
  }

  Result query(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
               const Interrupt& interrupt) const override {
    return own_->capability.call(interrupt, [&](Turn& turn, auto client) {
      auto request = client.queryRequest();
      request.setText(WireText(text));
      turn.out.put(request.initRun(), params, seed, interrupt, own_->attributes);
      return remote_result(turn, turn.send(request).getResult(), own_->attributes);
    });
  }

  Query prepare(std::string_view text) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.prepareRequest();
      request.setText(WireText(text));
      return remote_query(turn, turn.send(request).getQuery(), own_->attributes);
    });
  }

  Completions complete(std::string_view text) const override {
    return call([&](Turn& turn, auto client) {
      auto request = client.completeRequest();
      request.setText(WireText(text));
      const auto answer = turn.send(request);
      return Completions{std::min(answer.getStart(), text.size()), texts(answer.getWords())};
    });
  }

 private:
  template <class Work>
  std::invoke_result_t<Work, Turn&, wire::Snapshot::Client> call(Work work) const {
    return own_->capability.call(work);
  }

  // Sends a request whose answer has attributes.
  template <class Params, class Results>
  capnp::Response<Results> fetch(Turn& turn, capnp::Request<Params, Results>& request) const {
    put_attributes(request, own_->attributes);
    return turn.send(request);
  }

  static void put_path(Turn& turn, auto& request, const Nodes& seeds, const EdgeNames& meta_path,
                       const Fanouts& fanouts, const SampleOptions& options) {
    turn.out.put(request.initSeeds(), seeds);
    request.setMetaPath(WireTexts(meta_path));
    request.setFanouts(wire_fanouts(fanouts));
    turn.out.put(request.initOptions(), options);
  }

  template <class T>
  static Array<T> sized(Array<T> values, std::size_t size) {
    if (values.size() != size) throw_failure("it sent an array of a wrong size");
    return values;
  }

  std::shared_ptr<const RemoteVersion> own_;
};

}  // namespace

Snapshot remote_snapshot(Turn& turn, wire::Version::Reader version, const Attributes& attributes) {
  return Snapshot(std::make_shared<RemoteSnapshot>(RemoteVersion::make(turn, version, attributes)));
}

}  // namespace hopyard::rpc
