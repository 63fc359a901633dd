#pragma once

#include <hopyard/interrupt.h>
#include <hopyard/result.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hopyard {

namespace detail {
class BatchesEngine;
class QueryEngine;
}  // namespace detail

struct BatchOptions {
  /// How many batches other threads prepare ahead.
  std::size_t prefetch = 4;
  /// Every rank gets as many batches: the rows of an incomplete last round are spread evenly.
  std::size_t rank = 0;
  std::size_t world_size = 1;
  /// Leaves that round out.
  bool drop_last = false;
  /// The first of this rank's batches to give.
  std::size_t start = 0;
  /// A shuffle needs one if it is shared between ranks or resumed.
  std::optional<std::uint64_t> seed;
  /// For each batch that is prepared ahead. One that takes longer fails.
  std::optional<std::chrono::duration<double>> prefetch_timeout;
};

/// One pass over the batches of a query. For one thread at a time.
class Batches {
 public:
  explicit Batches(std::unique_ptr<detail::BatchesEngine> engine);
  Batches(Batches&&) noexcept;
  Batches& operator=(Batches&&) noexcept;
  ~Batches();

  /// How many it gives in all.
  std::size_t size() const;
  /// Replays the pass.
  std::uint64_t seed() const;
  /// Absent after the last. A batch that fails throws here, and is then passed over; after an
  /// interrupt it is still to come.
  std::optional<Result> next(const Interrupt& interrupt = {});

 private:
  std::unique_ptr<detail::BatchesEngine> engine_;
};

/// A chain that is parsed and planned for one snapshot. Cheap to copy, and thread-safe.
class Query {
 public:
  explicit Query(std::shared_ptr<const detail::QueryEngine> engine) : engine_(std::move(engine)) {}

  Result run(const Params& params = {}, std::optional<std::uint64_t> seed = {},
             const Interrupt& interrupt = {}) const;
  /// Throws unless the chain has a batch step. The parameters are not read after it returns.
  Batches batches(const Params& params = {}, const BatchOptions& options = {},
                  const Interrupt& interrupt = {}) const;

 private:
  std::shared_ptr<const detail::QueryEngine> engine_;
};

/// What may stand at the end of an unfinished statement.
struct Completions {
  /// The bytes of the text from here on are the start of a word.
  std::size_t start = 0;
  /// Sorted, and spelt as they must be there. A step or function ends with "(".
  std::vector<std::string> words;
};

}  // namespace hopyard
