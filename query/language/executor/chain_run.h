#pragma once

#include <boost/container/small_vector.hpp>

#include "query/language/binder/expression_binder.h"
#include "query/language/executor/runner.h"
#include "storage/graph/lazy.h"

namespace hopyard {

struct EdgeSelection {
  Relation relation;
  std::variant<Array<EdgeIndex>, Array<EdgePosition>> which;
  Shape shape;
  bool arrives = false;  ///< As in PathEdge.
};

/// What an alias stands for, as the kernels give it.
using AliasValue = std::variant<NodeSelection, EdgeSelection, SampledSubgraph, SampledWalks>;

/// The nodes or edges that a chain starts at. Nothing in them views the parameters.
Paths find_source(const plan::Chain& chain, const Backend& backend, const Parameters& parameters);

/// Gives the chain's rows in order, at least once: a piece at a time, unless they depend on all of
/// its paths.
void stream_rows(const std::shared_ptr<const plan::Chain>& chain,
                 const std::shared_ptr<const Backend>& backend, std::uint64_t seed,
                 const Paths& source, FunctionRef<void(const Table&)> use);

/// One run of a chain. Immutable and thread-safe.
class ChainRun {
 public:
  /// Runs the chain from its step `first`, which `start` has reached. Rows that only list ids or a
  /// sample are left until they are asked for, unless there is a profile. Throws LocatedError,
  /// while the other calls show the place in the text.
  ChainRun(std::shared_ptr<const plan::Chain> chain, std::shared_ptr<const Backend> backend,
           std::uint64_t seed, Paths start, std::size_t first = 0, Profile* profile = nullptr);

  const plan::Chain& chain() const { return *chain_; }
  bool has_table() const { return table_.has_value(); }
  const Table& table() const;
  /// Runs the steps again, if they did not keep it.
  AliasValue alias(std::size_t number) const;
  /// As Result::tree.
  std::vector<std::pair<std::string, NodeSelection>> tree() const;

 private:
  using Aliases = boost::container::small_vector<Named, 2>;

  AliasValue value_of(const Named& named) const;

  std::shared_ptr<const plan::Chain> chain_;
  std::shared_ptr<const Backend> backend_;
  std::uint64_t seed_;
  Paths start_;
  std::size_t first_;
  Aliases aliases_;
  std::optional<Table> table_;
  // Where the rows are left for later: the paths before the step `reached_`.
  Paths paths_;
  std::size_t reached_ = 0;
  std::vector<SharedLevel> branch_ends_;
  Lazy<Table> later_table_;
};

}  // namespace hopyard
