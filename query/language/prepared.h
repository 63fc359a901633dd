#pragma once

#include <hopyard/query.h>

#include <atomic>

#include "query/language/host.h"

namespace hopyard {

/// A chain that is planned again only for other values of the parameters that its plan holds.
/// Thread-safe.
class PreparedChain {
 public:
  /// Throws what can be known to be wrong without the parameters.
  PreparedChain(std::shared_ptr<const Backend> backend, std::string_view text);

  Answer run(const Parameters& parameters, std::uint64_t seed, Watch& watch) const;

 private:
  friend class Epoch;
  struct Planned {
    plan::Chain chain;
    std::vector<std::pair<std::string, Value>> parameters;
  };

  std::shared_ptr<const Planned> make_plan(const ExpressionBinder& values) const;
  std::shared_ptr<const plan::Chain> plan_for(const Parameters& parameters) const;

  std::shared_ptr<const Backend> backend_;
  std::shared_ptr<const ast::Script> script_;
  std::shared_ptr<const plan::Chain> constant_;  // Where it holds no parameter.
  mutable std::atomic<std::shared_ptr<const Planned>> latest_;
};

/// The batches of one rank. Immutable and thread-safe.
class Epoch {
 public:
  /// Runs the steps before `batch`.
  Epoch(const PreparedChain& prepared, const Parameters& parameters, const BatchOptions& options,
        Watch& watch);

  /// From the first, whatever the options' `start` is.
  std::size_t size() const { return size_; }
  std::uint64_t seed() const { return seed_; }
  Answer run(std::size_t batch, Watch& watch) const;

 private:
  std::shared_ptr<const Backend> backend_;
  std::shared_ptr<const plan::Chain> chain_;
  std::uint64_t seed_;
  std::size_t rank_;
  std::size_t ranks_;
  std::size_t step_ = 0;  // The batch step.
  std::size_t batch_rows_ = 0;
  std::size_t size_ = 0;
  Paths rows_;
};

}  // namespace hopyard
