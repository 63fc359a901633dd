#include "tools/rpc/server/session.h"

namespace hopyard::rpc {
namespace {

class TransactionServer final : public wire::Transaction::Server {
 public:
  TransactionServer(Session& session, Transaction transaction)
      : hold_(session, Hold::heavy), transaction_(std::move(transaction)) {}

 private:
  kj::Promise<void> answer(std::string_view method, auto& context, auto work) {
    return hold_.session.answer(method, Session::Kind::writes, context, work);
  }

  kj::Promise<void> write(WriteContext context) override {
    return answer("write", context, [&](Call& call, auto params, auto) {
      const Import rows = call.in.rows(params.getRows(), {});
      transaction_.write(from_wire<RowUse>(params.getUse()), rows.type, rows.source, rows.options);
    });
  }

  kj::Promise<void> alter(AlterContext context) override {
    return answer("alter", context, [&](Call& call, auto params, auto) {
      const auto change = params.getChange();
      const std::string_view type = view(change.getType());
      const ColumnDef column = Decoder::column_def(change.getColumn());
      switch (change.which()) {
        case wire::Transaction::Alteration::CREATE:
          return std::visit([&](const auto& own) { transaction_.create(own); },
                            call.in.type(change.getCreate()));
        case wire::Transaction::Alteration::DROP:
          return transaction_.drop(type);
        case wire::Transaction::Alteration::ADD_COLUMN:
          return transaction_.add_column(type, column);
        case wire::Transaction::Alteration::DROP_COLUMN:
          return transaction_.drop_column(type, column.name);
        case wire::Transaction::Alteration::SET_ROLE:
          return transaction_.set_role(type, column.name, column.role);
      }
      fail(ErrorCode::argument, "the change is of an unknown kind");
    });
  }

  kj::Promise<void> execute(ExecuteContext context) override {
    return answer("execute", context, [&](Call& call, auto params, auto results) {
      const std::string_view statements = view(params.getText());
      call.out.put(results.initResult(), call.run(params.getRun(), [&](const auto&... given) {
        return transaction_.execute(statements, given...);
      }));
    });
  }

  kj::Promise<void> snapshot(SnapshotContext context) override {
    return answer("snapshot", context, [&](Call& call, auto, auto results) {
      call.out.put(results.initVersion(), transaction_.snapshot());
    });
  }

  kj::Promise<void> commit(CommitContext context) override {
    return answer("commit", context, [&](Call& call, auto, auto results) {
      call.out.lift_limit();  // What has been committed must not look as if it had failed.
      const Commit made = transaction_.commit();
      results.setVersion(made.version);
      auto list = results.initEdgeIds(made.edge_ids.size());
      for (const auto& [i, ids] : std::views::enumerate(made.edge_ids)) call.out.put(list[i], ids);
    });
  }

  Hold hold_;
  Transaction transaction_;
};

}  // namespace

wire::Transaction::Client serve_transaction(Session& session, Transaction transaction) {
  return kj::heap<TransactionServer>(session, std::move(transaction));
}

}  // namespace hopyard::rpc
