// A served database and its transactions.
#include <boost/algorithm/string/predicate.hpp>

#include "tools/rpc/client/remote.h"
#include "tools/rpc/wire/table_result.h"

namespace hopyard::rpc {
namespace {

constexpr std::size_t longest_text = std::size_t{32} << 10;

// So that a BEGIN holds for its own thread, as in the embedded database.
std::uint64_t script_number() {
  static std::atomic<std::uint64_t> next = 0;
  thread_local const std::uint64_t own = next++;
  return own;
}

class RemoteTransaction final : public detail::TransactionEngine {
 public:
  RemoteTransaction(Turn& turn, wire::Transaction::Client client,
                    std::weak_ptr<const void> database)
      : capability_(turn, kj::mv(client)),
        database_(std::move(database)),
        attributes_(turn.link.options().attributes) {}

  Snapshot snapshot() override {
    return capability_.call([&](Turn& turn, auto client) {
      auto request = client.snapshotRequest();
      return remote_snapshot(turn, turn.send(request).getVersion(), attributes_);
    });
  }

  Result execute(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
                 const Interrupt& interrupt) override {
    return capability_.call(interrupt, [&](Turn& turn, auto client) {
      auto request = client.executeRequest();
      request.setText(WireText(text));
      turn.out.put(request.initRun(), params, seed, interrupt, attributes_);
      return remote_result(turn, turn.send(request).getResult(), attributes_);
    });
  }

  void write(RowUse use, std::string_view type, const Source& rows,
             const ImportOptions& options) override {
    const SentRows sent(type, rows, options);
    capability_.call([&](Turn& turn, auto client) {
      auto request = client.writeRequest();
      request.setUse(static_cast<wire::Transaction::Use>(use));
      turn.out.put(request.initRows(), sent);
      turn.send(request);
    });
  }

  void create(const NodeType& type) override {
    alter({}, {}, [&](Turn& turn, auto change) { turn.out.put(change.initCreate(), type); });
  }
  void create(const EdgeType& type) override {
    alter({}, {}, [&](Turn& turn, auto change) { turn.out.put(change.initCreate(), type); });
  }
  void drop(std::string_view type) override {
    alter(type, {}, [](Turn&, auto change) { change.setDrop(); });
  }
  void add_column(std::string_view type, const ColumnDef& column) override {
    alter(type, column, [](Turn&, auto change) { change.setAddColumn(); });
  }
  void drop_column(std::string_view type, std::string_view column) override {
    alter(type, {std::string(column)}, [](Turn&, auto change) { change.setDropColumn(); });
  }
  void set_role(std::string_view type, std::string_view column, Role role) override {
    alter(type, {std::string(column), {}, role}, [](Turn&, auto change) { change.setSetRole(); });
  }

  Commit commit() override {
    if (database_.expired()) fail(ErrorCode::state, "the database is closed");
    return capability_.call([](Turn& turn, auto client) {
      auto request = client.commitRequest();
      const auto answer = turn.send(request);
      Commit made{answer.getVersion()};
      for (const auto ids : answer.getEdgeIds()) made.edge_ids.push_back(turn.in.array(ids));
      return made;
    });
  }

 private:
  void alter(std::string_view type, const ColumnDef& column,
             const std::function<void(Turn&, wire::Transaction::Alteration::Builder)>& choose) {
    capability_.call([&](Turn& turn, auto client) {
      auto request = client.alterRequest();
      auto change = request.initChange();
      change.setType(WireText(type));
      Encoder::put(change.initColumn(), column);
      choose(turn, change);
      turn.send(request);
    });
  }

  Held<wire::Transaction> capability_;
  std::weak_ptr<const void> database_;
  Attributes attributes_;
};

class RemoteDatabase final : public detail::DatabaseEngine {
 public:
  explicit RemoteDatabase(Turn& turn)
      : capability_(std::make_shared<Held<wire::Database>>(turn, turn.database())),
        attributes_(turn.link.options().attributes) {}

  Result execute(std::string_view text, const Params& params, std::optional<std::uint64_t> seed,
                 const std::function<void(const Result&)>& each,
                 const Interrupt& interrupt) override {
    std::optional<std::string> failure;
    bool is_sent = false;
    const auto run = [&](std::string_view sent, const Params& bound, const Interrupt& limit,
                         Turn& turn, wire::Database::Client client) {
      auto request = client.executeRequest();
      request.setText(WireText(sent));
      turn.out.put(request.initRun(), bound, seed, limit, attributes_);
      request.setScript(script_number());
      request.setEach(each != nullptr);
      turn.require_room(request.totalSize());
      is_sent = true;
      const auto answer = turn.send(request);
      if (answer.hasFailure()) failure = rpc::text(answer.getFailure());
      std::vector<Result> all;
      for (const auto own : answer.getResults())
        all.push_back(remote_result(turn, own, attributes_));
      return all;
    };
    const auto database = capability();
    if (boost::icontains(text, "begin")) has_begun_ = true;
    std::vector<Result> results;
    try {
      results = database->call(interrupt,
                               std::bind_front(run, text, std::cref(params), std::cref(interrupt)));
    } catch (const Error&) {
      // Text that is too long to send stands in as any write.
      const std::string_view brief = text.size() < longest_text ? text : "BEGIN";
      const auto fail_at_once = [&] {
        database->call(Interrupt(), std::bind_front(run, brief, Params(), no_time()));
      };
      if (!is_sent && has_begun_) std::ignore = kj::runCatchingExceptions(fail_at_once);
      throw;
    }
    if (each) std::ranges::for_each(results, each);
    if (failure || results.empty()) throw_failure(failure.value_or("it sent no result"));
    return results.back();
  }

  bool in_transaction() override {
    const auto own = capability_.load();
    return own && own->call([](Turn& turn, auto client) {
      auto request = client.inTransactionRequest();
      request.setScript(script_number());
      return turn.send(request).getIsOpen();
    });
  }

  std::vector<ImportReport> import_all(std::span<const Import> imports,
                                       const Interrupt& interrupt) override {
    std::vector<SentRows> sent;
    for (const Import& own : imports) sent.emplace_back(own.type, own.source, own.options);
    return capability()->call(interrupt, [&](Turn& turn, auto client) {
      auto request = client.importAllRequest();
      auto list = request.initImports(imports.size());
      for (unsigned i = 0; i < imports.size(); ++i) {
        list[i].setOfEdges(imports[i].of == Import::Of::edges);
        turn.out.put(list[i].initRows(), sent[i]);
      }
      request.setScript(script_number());
      if (interrupt.timeout) request.setTimeout(interrupt.timeout->count());
      const auto answer = turn.send(request);
      std::vector<ImportReport> reports;
      for (const auto own : answer.getReports()) reports.push_back(report_of(own));
      return reports;
    });
  }

  Transaction transaction() override {
    const auto database = capability();
    return database->call([&](Turn& turn, auto client) {
      auto request = client.transactionRequest();
      return Transaction(
          std::make_unique<RemoteTransaction>(turn, turn.send(request).getTransaction(), database));
    });
  }

  Snapshot snapshot(const SnapshotOptions& options) override {
    if (options.device != "cpu" || options.device_memory) {
      fail(ErrorCode::argument, "a server's snapshots are on its CPU");
    }
    return capability()->call([&](Turn& turn, auto client) {
      auto request = client.snapshotRequest();
      return remote_snapshot(turn, turn.send(request).getVersion(),
                             options.attributes ? options.attributes : attributes_);
    });
  }

  Database guest(const GuestOptions& /*options*/) override { refuse("serve it"); }
  void compact() override { refuse("compact it"); }
  CheckReport check() override { refuse("check it"); }
  std::uint64_t backup(const std::filesystem::path& /*path*/) override { refuse("back it up"); }
  void close() override { capability_ = nullptr; }

 private:
  [[noreturn]] static void refuse(std::string_view deed) {
    fail(ErrorCode::state, "only the program that opened the database may {}", deed);
  }

  std::shared_ptr<const Held<wire::Database>> capability() const {
    auto own = capability_.load();
    if (!own) fail(ErrorCode::state, "the database is closed");
    return own;
  }

  std::atomic<std::shared_ptr<const Held<wire::Database>>> capability_;
  std::atomic<bool> has_begun_ = false;  // False only if no thread can be inside a BEGIN.
  Attributes attributes_;
};

}  // namespace
}  // namespace hopyard::rpc

namespace hopyard {

Database connect(std::string_view address, const ConnectOptions& options) {
  return rpc::with_turn(*rpc::Link::open(address, options), [](rpc::Turn& turn) {
    return Database(std::make_unique<rpc::RemoteDatabase>(turn));
  });
}

Result server_stats(std::string_view address, const ConnectOptions& options) {
  return rpc::with_turn(*rpc::Link::open(address, options), [](rpc::Turn& turn) {
    auto request = turn.database().statsRequest();
    return rpc::table_result(turn.in.table(turn.send(request).getTable()));
  });
}

}  // namespace hopyard
