// An answer of the embedded database as a Result.
#include "query/api/access.h"
#include "query/api/hosts.h"
#include "query/api/local_snapshot.h"
#include "storage/model/overloaded.h"

namespace hopyard::detail {
namespace {

class LocalResult final : public ResultEngine {
 public:
  LocalResult(Answer answer, Caller caller)
      : backend_(std::move(answer.backend)),
        run_(std::move(answer.run)),
        rows_(std::move(answer.rows)),
        caller_(caller) {
    message = std::move(answer.message);
    report = std::move(answer.report);
    seed = answer.seed;
  }

  Snapshot snapshot() const { return make_snapshot(backend_, caller_); }

  bool has_table() const override { return !run_ || run_->has_table(); }
  const Table& table() const override { return run_ ? run_->table() : rows_; }
  std::span<const std::string> aliases() const override {
    return run_ ? run_->chain().aliases : std::span<const std::string>();
  }

  Result::Item item(std::size_t alias) const override {
    using Item = Result::Item;
    const Overloaded make{
        [&](NodeSelection nodes) -> Item { return make_nodes(backend_, std::move(nodes)); },
        [&](EdgeSelection edges) -> Item {
          const auto as_given = [](auto& own) { return SelectedEdges::Which(std::move(own)); };
          return make_edges(backend_, edges.relation, std::visit(as_given, edges.which),
                            std::move(edges.shape), edges.arrives);
        },
        [&](SampledSubgraph sampled) -> Item {
          return make_subgraph(backend_, std::move(sampled), seed);
        },
        [&](SampledWalks walks) -> Item {
          return make_walks(backend_, std::move(walks.plan), std::move(walks.index), seed);
        }};
    return std::visit(make, run_->alias(alias));
  }

  std::vector<Result::Level> tree() const override {
    std::vector<Result::Level> levels;
    if (!run_) return levels;
    for (auto& [name, nodes] : run_->tree()) {
      levels.push_back({std::move(name), make_nodes(backend_, std::move(nodes))});
    }
    return levels;
  }

 private:
  SharedBackend backend_;
  std::unique_ptr<const ChainRun> run_;
  Table rows_;
  Caller caller_;
};

}  // namespace

Result make_result(Answer answer, Caller caller) {
  return Result(std::make_shared<const LocalResult>(std::move(answer), caller));
}

Snapshot snapshot_of(const Result& result) {
  return dynamic_cast<const LocalResult&>(Access::engine(result)).snapshot();
}

}  // namespace hopyard::detail
