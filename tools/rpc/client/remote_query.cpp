// Results, prepared queries and their batches.
#include "tools/rpc/client/remote.h"

namespace hopyard::rpc {
namespace {

std::vector<Result::Item> items_of(Turn& turn, wire::Items::Reader items,
                                   const Attributes& attributes) {
  const auto version = RemoteVersion::make(turn, items.getVersion(), attributes);
  std::vector<Result::Item> all;
  for (const auto item : items.getList()) {
    if (item.isNodes()) all.emplace_back(version->nodes(turn.in, item.getNodes()));
    if (item.isEdges()) all.emplace_back(version->edges(turn.in, item.getEdges()));
    if (item.isSubgraph()) all.emplace_back(version->subgraph(turn.in, item.getSubgraph()));
    if (item.isWalks()) all.emplace_back(version->walks(turn.in, item.getWalks()));
  }
  return all;
}

Table rows_of(Decoder& in, WireTable::Reader columns) {
  Table table = in.table(columns);
  for (const NamedColumn& own : table) {
    if (own.column.size() != table[0].column.size())
      throw_failure("it sent columns of two lengths");
  }
  return table;
}

class RemoteResult final : public detail::ResultEngine {
 public:
  RemoteResult(Turn& turn, wire::Result::Reader result, Attributes attributes)
      : aliases_(texts(result.getAliases())), attributes_(std::move(attributes)) {
    message = text(result.getMessage());
    if (result.hasReport()) report = report_of(result.getReport());
    seed = result.getSeed();
    if (result.hasRest()) rest_.emplace(turn, result.getRest());
    if (result.hasItems()) {
      items_ = items_of(turn, result.getItems(), attributes_);
    } else {
      table_ = std::make_shared<const Table>(rows_of(turn.in, result.getTable()));
    }
  }

  bool has_table() const override { return table_.load() != nullptr; }
  const Table& table() const override {
    if (!has_table()) {
      std::shared_ptr<const Table> none;
      table_.compare_exchange_strong(none, rest_.value().call([](Turn& turn, auto client) {
        auto request = client.tableRequest();
        return std::make_shared<const Table>(rows_of(turn.in, turn.send(request).getTable()));
      }));
    }
    return *table_.load();
  }

  std::span<const std::string> aliases() const override { return aliases_; }
  Result::Item item(std::size_t alias) const override {
    if (alias < items_.size()) return items_[alias];
    return rest_.value().call([&](Turn& turn, auto client) {
      auto request = client.aliasRequest();
      request.setName(WireText(aliases_[alias]));
      put_attributes(request, attributes_);
      return Result::Item(items_of(turn, turn.send(request).getItems(), attributes_).at(0));
    });
  }

  std::vector<Result::Level> tree() const override {
    if (!rest_) return {};
    return rest_->call([&](Turn& turn, auto client) {
      auto request = client.treeRequest();
      const auto answer = turn.send(request);
      const auto list = answer.getItems().getList();
      std::vector<Result::Level> levels;
      for (const Result::Item& item : items_of(turn, answer.getItems(), attributes_)) {
        levels.push_back({text(list[levels.size()].getName()), std::get<Nodes>(item)});
      }
      return levels;
    });
  }

 private:
  std::vector<std::string> aliases_;
  Attributes attributes_;
  std::vector<Result::Item> items_;
  mutable std::atomic<std::shared_ptr<const Table>> table_;  // Set once.
  std::optional<Held<wire::Rest>> rest_;
};

class RemoteBatches final : public detail::BatchesEngine {
 public:
  RemoteBatches(Turn& turn, wire::Query::BatchesResults::Reader answer, Attributes attributes)
      : capability_(turn, answer.getBatches()),
        size_(answer.getSize()),
        seed_(answer.getSeed()),
        attributes_(std::move(attributes)) {}

  std::size_t size() const override { return size_; }
  std::uint64_t seed() const override { return seed_; }
  std::optional<Result> next(const Interrupt& interrupt) override {
    return capability_.call(interrupt, [&](Turn& turn, auto client) -> std::optional<Result> {
      auto request = client.nextRequest();
      turn.out.put(request.initRun(), {}, {}, interrupt, attributes_);
      const auto answer = turn.send(request);
      if (!answer.hasResult()) return std::nullopt;
      return remote_result(turn, answer.getResult(), attributes_);
    });
  }

 private:
  Held<wire::Batches> capability_;
  std::size_t size_;
  std::uint64_t seed_;
  Attributes attributes_;
};

class RemoteQuery final : public detail::QueryEngine {
 public:
  RemoteQuery(Turn& turn, wire::Query::Client query, Attributes attributes)
      : capability_(turn, kj::mv(query)), attributes_(std::move(attributes)) {}

  Result run(const Params& params, std::optional<std::uint64_t> seed,
             const Interrupt& interrupt) const override {
    return capability_.call(interrupt, [&](Turn& turn, auto client) {
      auto request = client.runRequest();
      turn.out.put(request.initRun(), params, seed, interrupt, attributes_);
      return remote_result(turn, turn.send(request).getResult(), attributes_);
    });
  }

  Batches batches(const Params& params, const BatchOptions& options,
                  const Interrupt& interrupt) const override {
    return capability_.call(interrupt, [&](Turn& turn, auto client) {
      auto request = client.batchesRequest();
      turn.out.put(request.initRun(), params, options.seed, interrupt, {});
      request.setPrefetch(options.prefetch);
      request.setRank(options.rank);
      request.setWorldSize(options.world_size);
      request.setDropLast(options.drop_last);
      request.setStart(options.start);
      return Batches(std::make_unique<RemoteBatches>(turn, turn.send(request), attributes_));
    });
  }

 private:
  Held<wire::Query> capability_;
  Attributes attributes_;
};

}  // namespace

ImportReport report_of(wire::ImportReport::Reader report) {
  return {report.getRowsLoaded(),     report.getRowsSkipped(),    report.getNodesCreated(),
          texts(report.getReasons()), texts(report.getCreated()), texts(report.getNotes())};
}

Result remote_result(Turn& turn, wire::Result::Reader result, const Attributes& attributes) {
  return Result(std::make_shared<RemoteResult>(turn, result, attributes));
}

Query remote_query(Turn& turn, wire::Query::Client query, const Attributes& attributes) {
  return Query(std::make_shared<RemoteQuery>(turn, kj::mv(query), attributes));
}

}  // namespace hopyard::rpc
