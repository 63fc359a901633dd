// Logging in, and the calls of Database.
#include "tools/rpc/server/session.h"

namespace hopyard::rpc {
namespace {

// In a time that depends only on the length of what was shown.
bool is_same_secret(std::string_view shown, std::string_view secret) {
  std::size_t difference = shown.size() ^ secret.size();
  for (std::size_t i = 0; i < shown.size(); ++i) {
    difference |= static_cast<unsigned char>(shown[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

class ServiceServer final : public wire::Service::Server {
 public:
  explicit ServiceServer(Session& session) : session_(session) {}

 private:
  kj::Promise<void> login(LoginContext context) override {
    const auto work = [&](Call& /*call*/, auto params, auto results) {
      Host& host = session_.host;
      if (std::exchange(has_tried_, true)) fail(ErrorCode::state, "a connection logs in only once");
      if (host.options.token && !is_same_secret(view(params.getToken()), *host.options.token)) {
        fail(ErrorCode::connection, "the token is {}", params.hasToken() ? "wrong" : "missing");
      }
      if (host.logged_in++ >= host.options.max_connections) {
        --host.logged_in;
        fail(ErrorCode::connection, "the server is at its limit of {} connections",
             host.options.max_connections);
      }
      session_.presence.is_logged_in = true;
      results.setDatabase(serve_database(session_));
      const std::string& key = session_.presence.cancel_key;
      results.setCancelKey(kj::arrayPtr(key.data(), key.size()).asBytes());
      results.setMaxMessageSize(host.options.max_message_size);
    };
    return session_.answer("login", Session::Kind::writes, context, work);
  }

  kj::Promise<void> cancel(CancelContext context) override {
    const auto work = [&](Call& /*call*/, auto params, auto /*results*/) {
      const auto key = params.getCancelKey().asChars();
      session_.host.cancel({key.begin(), key.size()});
    };
    return session_.answer("cancel", Session::Kind::continues, context, work);
  }

  Session& session_;
  bool has_tried_ = false;
};

class DatabaseServer final : public wire::Database::Server {
 public:
  explicit DatabaseServer(Session& session)
      : session_(session), database_(session.host.database.guest()) {}

 private:
  // Statements that may be inside a BEGIN.
  struct Script {
    Script(Session& session, const Database& all)
        : hold(session, Hold::heavy), database(all.guest()) {}
    Hold hold;
    Database database;
  };

  kj::Promise<void> answer(std::string_view method, auto& context, auto work) {
    return session_.answer(method, Session::Kind::writes, context, work);
  }

  Result run_script(Call& call, ExecuteParams::Reader params,
                    const std::function<void(const Result&)>& each) {
    const auto found = scripts_.try_emplace(params.getScript(), session_, database_).first;
    Script& script = found->second;
    const auto forget = kj::defer([&] {
      if (!script.database.in_transaction()) scripts_.erase(found);
    });
    const std::string_view statements = view(params.getText());
    bool has_run = false;
    try {
      return call.run(params.getRun(), [&](const auto& bound, auto seed, const auto& interrupt) {
        has_run = true;
        return script.database.execute(statements, bound, seed, each, interrupt);
      });
    } catch (...) {
      const auto fail_at_once = [&] { script.database.execute(statements, {}, {}, {}, no_time()); };
      if (!has_run) std::ignore = kj::runCatchingExceptions(fail_at_once);
      throw;
    }
  }

  kj::Promise<void> execute(ExecuteContext context) override {
    return answer("execute", context, [&](Call& call, auto params, auto results) {
      if (!params.getEach()) {
        return call.out.put(results.initResults(1)[0], run_script(call, params, {}));
      }
      std::vector<capnp::Orphan<wire::Result>> all;
      const auto orphanage = capnp::Orphanage::getForMessageContaining(results);
      try {
        run_script(call, params, [&](const Result& result) {
          capnp::Orphan<wire::Result> own = orphanage.template newOrphan<wire::Result>();
          call.out.put(own.get(), result);
          all.push_back(kj::mv(own));
        });
      } catch (...) {
        results.setFailure(WireText(describe_failure()));
      }
      auto list = results.initResults(all.size());
      for (unsigned i = 0; i < all.size(); ++i) list.adoptWithCaveats(i, kj::mv(all[i]));
    });
  }

  kj::Promise<void> inTransaction(InTransactionContext context) override {
    return answer("inTransaction", context, [&](Call& /*call*/, auto params, auto results) {
      results.setIsOpen(scripts_.contains(params.getScript()));
    });
  }

  kj::Promise<void> snapshot(SnapshotContext context) override {
    return answer("snapshot", context, [&](Call& call, auto, auto results) {
      call.out.put(results.initVersion(), database_.snapshot());
    });
  }

  kj::Promise<void> transaction(TransactionContext context) override {
    return answer("transaction", context, [&](Call& /*call*/, auto, auto results) {
      results.setTransaction(serve_transaction(session_, database_.transaction()));
    });
  }

  kj::Promise<void> importAll(ImportAllContext context) override {
    return answer("importAll", context, [&](Call& call, auto params, auto results) {
      if (scripts_.contains(params.getScript())) {
        fail(ErrorCode::state, "an import is a commit of its own; run it outside the transaction");
      }
      std::vector<Import> imports;
      for (const auto own : params.getImports()) {
        imports.push_back(
            call.in.rows(own.getRows(), own.getOfEdges() ? Import::Of::edges : Import::Of::nodes));
      }
      call.interrupt.timeout.emplace(params.getTimeout());
      const std::vector<ImportReport> reports = database_.import_all(imports, call.interrupt);
      auto list = results.initReports(reports.size());
      for (const auto& [i, report] : std::views::enumerate(reports)) call.out.put(list[i], report);
    });
  }

  kj::Promise<void> upload(UploadContext context) override {
    const auto work = [&](Call& /*call*/, auto params, auto /*results*/) {
      session_.upload(params.getNumber(), params.getOffset(), params.getData());
    };
    return session_.answer("upload", Session::Kind::continues, context, work);
  }

  kj::Promise<void> stats(StatsContext context) override {
    return answer("stats", context, [&](Call& call, auto, auto results) {
      const Table table = session_.host.statistics.table();
      call.out.lift_limit();
      call.out.put(results.initTable(table.size()), table);
    });
  }

  Session& session_;
  Database database_;
  std::map<std::uint64_t, Script> scripts_;
};

}  // namespace

wire::Service::Client serve_service(Session& session) { return kj::heap<ServiceServer>(session); }

wire::Database::Client serve_database(Session& session) {
  return kj::heap<DatabaseServer>(session);
}

}  // namespace hopyard::rpc
