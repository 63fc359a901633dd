// Prepared queries, their batches, and the parts of results that are asked for later.
#include "tools/rpc/server/session.h"

namespace hopyard::rpc {
namespace {

constexpr auto reads = Session::Kind::reads;
constexpr std::size_t most_prefetched = 4;

class RestServer final : public wire::Rest::Server {
 public:
  RestServer(Session& session, const Result& result, std::size_t bytes)
      : hold_(session), number_(session.keep(result, bytes)) {}
  RestServer(const RestServer&) = delete;
  ~RestServer() { hold_.session.forget(number_); }

 private:
  const Result& result() const { return hold_.session.kept(number_); }

  kj::Promise<void> table(TableContext context) override {
    return hold_.session.answer("table", reads, context, [&](Call& call, auto, auto results) {
      const Table& rows = result().table();
      call.out.put(results.initTable(rows.size()), rows);
    });
  }

  kj::Promise<void> alias(AliasContext context) override {
    const auto work = [&](Call& call, auto params, auto results) {
      const std::string name = text(params.getName());
      if (!std::ranges::contains(result().aliases(), name)) {
        fail(ErrorCode::schema, "the result has no alias {:?}", name);
      }
      call.out.attributes = attributes_of(params);
      call.out.put(results.initItems(), result(), {&name, 1});
    };
    return hold_.session.answer("alias", reads, context, work);
  }

  kj::Promise<void> tree(TreeContext context) override {
    return hold_.session.answer("tree", reads, context, [&](Call& call, auto, auto results) {
      const std::vector<Result::Level> levels = result().tree();
      call.out.attributes.emplace();
      call.out.put(results.initItems().initVersion(), detail::snapshot_of(result()));
      auto list = results.getItems().initList(levels.size());
      for (const auto& [i, level] : std::views::enumerate(levels)) {
        list[i].setName(WireText(level.name));
        call.out.put(list[i].initNodes(), level.nodes);
      }
    });
  }

  Hold hold_;
  std::uint64_t number_;
};

class BatchesServer final : public wire::Batches::Server {
 public:
  BatchesServer(Session& session, Batches batches)
      : hold_(session, Hold::heavy), batches_(std::move(batches)) {}

 private:
  kj::Promise<void> next(NextContext context) override {
    const auto work = [&](Call& call, auto params, auto results) {
      const std::optional<Result> batch = call.run(
          params.getRun(),
          [&](const auto&, auto, const Interrupt& interrupt) { return batches_.next(interrupt); });
      if (batch) call.out.put(results.initResult(), *batch);
    };
    // An interrupt while a batch is being written would lose it.
    return hold_.session.answer("next", Session::Kind::writes, context, work);
  }

  Hold hold_;
  Batches batches_;
};

class QueryServer final : public wire::Query::Server {
 public:
  QueryServer(Session& session, Query query) : hold_(session), query_(std::move(query)) {}

 private:
  kj::Promise<void> run(RunContext context) override {
    return hold_.session.answer("run", reads, context, [&](Call& call, auto params, auto results) {
      call.out.put(results.initResult(), call.run(params.getRun(), [&](const auto&... given) {
        return query_.run(given...);
      }));
    });
  }

  kj::Promise<void> batches(BatchesContext context) override {
    const auto work = [&](Call& call, auto params, auto results) {
      Batches pass = call.run(params.getRun(), [&](const auto& bound, auto seed, const auto& stop) {
        return query_.batches(bound,
                              {std::min(params.getPrefetch(), most_prefetched), params.getRank(),
                               params.getWorldSize(), params.getDropLast(), params.getStart(), seed,
                               call.interrupt.timeout},
                              stop);
      });
      results.setSize(pass.size());
      results.setSeed(pass.seed());
      results.setBatches(kj::heap<BatchesServer>(hold_.session, std::move(pass)));
    };
    return hold_.session.answer("batches", reads, context, work);
  }

  Hold hold_;
  Query query_;
};

}  // namespace

wire::Query::Client serve_query(Session& session, Query query) {
  return kj::heap<QueryServer>(session, std::move(query));
}

wire::Rest::Client serve_rest(Session& session, const Result& result, std::size_t bytes) {
  return kj::heap<RestServer>(session, result, bytes);
}

}  // namespace hopyard::rpc
