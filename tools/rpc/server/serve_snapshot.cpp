#include "tools/rpc/server/session.h"

namespace hopyard::rpc {
namespace {

class SnapshotServer final : public wire::Snapshot::Server {
 public:
  SnapshotServer(Session& session, Snapshot graph, std::size_t weight)
      : hold_(session, weight), graph_(std::move(graph)) {}

 private:
  kj::Promise<void> read(std::string_view method, auto& context, auto work) {
    return hold_.session.answer(method, Session::Kind::reads, context,
                                [&](Call& call, auto params, auto results) {
                                  if constexpr (requires { params.hasAttributes(); }) {
                                    call.out.attributes = attributes_of(params);
                                  }
                                  work(call.in, params, call.out, results);
                                });
  }

  kj::Promise<void> getNodes(GetNodesContext context) override {
    return read("getNodes", context, [&](auto& in, auto params, auto& out, auto results) {
      const auto given = params.getNodes();
      out.put(results.initNodes(),
              given.hasIds() ? in.seeds(graph_, given) : graph_.get_nodes(view(given.getType())));
    });
  }

  kj::Promise<void> getNodesAt(GetNodesAtContext context) override {
    return read("getNodesAt", context, [&](auto& in, auto params, auto& out, auto results) {
      const Array<std::int64_t> index = in.array(params.getIndex());
      out.put(results.initNodes(), graph_.get_nodes_at(view(params.getType()), index,
                                                       from_wire<Missing>(params.getMissing()),
                                                       in.shape_of(params, index.size())));
    });
  }

  kj::Promise<void> getEdges(GetEdgesContext context) override {
    return read("getEdges", context, [&](auto& in, auto params, auto& out, auto results) {
      const std::string_view type = view(params.getType());
      if (!params.hasEdgeIds()) return out.put(results.initEdges(), graph_.get_edges(type));
      const Array<std::int64_t> ids = in.array(params.getEdgeIds());
      out.put(results.initEdges(),
              graph_.get_edges(type, ids, from_wire<Missing>(params.getMissing()),
                               in.shape_of(params, ids.size())));
    });
  }

  kj::Promise<void> findEdges(FindEdgesContext context) override {
    return read("findEdges", context, [&](auto& in, auto params, auto& out, auto results) {
      const Nodes src = in.seeds(graph_, params.getSrc());
      out.put(results.initEdges(),
              graph_.find_edges(view(params.getType()), src, in.seeds(graph_, params.getDst())));
    });
  }

  kj::Promise<void> degrees(DegreesContext context) override {
    return read("degrees", context, [&](auto& in, auto params, auto& out, auto results) {
      out.put(results.initDegrees(),
              graph_.degrees(in.seeds(graph_, params.getNodes()), view(params.getEdge())));
    });
  }

  kj::Promise<void> sampleLayers(SampleLayersContext context) override {
    return read("sampleLayers", context, [&](auto& in, auto params, auto& out, auto results) {
      const Layers layers = graph_.sample_layers(
          in.seeds(graph_, params.getSeeds()), texts(params.getMetaPath()),
          fanouts_of(params.getFanouts()), in.options(graph_, params.getOptions()));
      auto list = results.initLayers(layers.size());
      for (unsigned i = 0; i < layers.size(); ++i) out.put(list[i], layers.layer(i + 1));
      results.setSeed(layers.seed());
    });
  }

  kj::Promise<void> aggregate(AggregateContext context) override {
    return read("aggregate", context, [&](auto& in, auto params, auto& out, auto results) {
      const Aggregated made = graph_.aggregate(
          in.seeds(graph_, params.getSeeds()), texts(params.getMetaPath()),
          fanouts_of(params.getFanouts()), view(params.getColumn()),
          from_wire<Reduce>(params.getReduce()), in.options(graph_, params.getOptions()));
      out.put(results.initValues(), made.values);
      results.setDim(made.columns);
      results.setSeed(made.seed);
    });
  }

  kj::Promise<void> sampleSubgraph(SampleSubgraphContext context) override {
    return read("sampleSubgraph", context, [&](auto& in, auto params, auto& out, auto results) {
      const auto [edges, fanouts, options, layout] = in.plan(graph_, params.getPlan());
      out.put(results.initSubgraph(), graph_.sample_subgraph(in.seeds(graph_, params.getSeeds()),
                                                             edges, fanouts, options, layout));
    });
  }

  kj::Promise<void> inducedSubgraph(InducedSubgraphContext context) override {
    return read("inducedSubgraph", context, [&](auto& in, auto params, auto& out, auto results) {
      out.put(results.initSubgraph(), graph_.induced_subgraph(in.seeds(graph_, params.getNodes()),
                                                              texts(params.getEdges())));
    });
  }

  kj::Promise<void> sampleNegatives(SampleNegativesContext context) override {
    return read("sampleNegatives", context, [&](auto& in, auto params, auto& out, auto results) {
      const Negatives drawn =
          graph_.sample_negatives(in.seeds(graph_, params.getSeeds()), view(params.getEdge()),
                                  params.getK(), in.options(graph_, params.getOptions()));
      out.put(results.initNodes(), drawn);
      results.setSeed(drawn.seed);
    });
  }

  kj::Promise<void> sampleLinks(SampleLinksContext context) override {
    return read("sampleLinks", context, [&](auto& in, auto params, auto& out, auto results) {
      const auto [edges, fanouts, options, layout] = in.plan(graph_, params.getPlan());
      const Nodes src = in.seeds(graph_, params.getSrc());
      out.put(results.initSubgraph(),
              graph_.sample_links(view(params.getEdge()), src, in.seeds(graph_, params.getDst()),
                                  edges, fanouts, params.getNegatives(), options, layout));
    });
  }

  kj::Promise<void> randomWalk(RandomWalkContext context) override {
    return read("randomWalk", context, [&](auto& in, auto params, auto& out, auto results) {
      out.put(results.initWalks(),
              graph_.random_walk(in.seeds(graph_, params.getSeeds()), texts(params.getMetaPath()),
                                 params.getLength(),
                                 {params.getP(), params.getQ(), params.getRestart(),
                                  params.getWeighted(), seed_of(params)}));
    });
  }

  kj::Promise<void> view(ViewContext context) override {
    return read("view", context, [&](auto& in, auto params, auto& out, auto results) {
      out.put(results.initVersion(), graph_.view(in.limits(graph_, params.getLimits())),
              Hold::heavy);
    });
  }
  static std::string_view view(capnp::Text::Reader text) { return rpc::view(text); }

  kj::Promise<void> query(QueryContext context) override {
    const auto work = [&](Call& call, auto params, auto results) {
      call.out.put(results.initResult(), call.run(params.getRun(), [&](const auto&... given) {
        return graph_.query(view(params.getText()), given...);
      }));
    };
    return hold_.session.answer("query", Session::Kind::reads, context, work);
  }

  kj::Promise<void> prepare(PrepareContext context) override {
    return read("prepare", context, [&](auto&, auto params, auto&, auto results) {
      results.setQuery(serve_query(hold_.session, graph_.prepare(view(params.getText()))));
    });
  }

  kj::Promise<void> complete(CompleteContext context) override {
    return read("complete", context, [&](auto&, auto params, auto&, auto results) {
      const Completions found = graph_.complete(view(params.getText()));
      results.setStart(found.start);
      results.setWords(WireTexts(found.words));
    });
  }

  Hold hold_;
  Snapshot graph_;
};

}  // namespace

wire::Snapshot::Client serve_snapshot(Session& session, Snapshot snapshot, std::size_t weight) {
  return kj::heap<SnapshotServer>(session, std::move(snapshot), weight);
}

}  // namespace hopyard::rpc
