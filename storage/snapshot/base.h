// The base: generations of snapshot files, a cache of the store that any process can map.
//
// A generation is staged as N.pending before the store takes its catalogue, and then renamed to
// N.manifest. So the newest manifest and its tail hold every acknowledged commit, and a pending
// file with no writer means that only the store knows how the last commit ended.
#pragma once

#include "storage/snapshot/generation.h"
#include "storage/snapshot/tail.h"

namespace hopyard {

class Base {
 public:
  explicit Base(std::string folder, MemoryLimit limit = {})
      : folder_(std::move(folder)), limit_(limit) {}

  const std::string& folder() const { return folder_; }
  MemoryLimit limit() const { return limit_; }

  struct Latest {
    SharedGeneration generation;  ///< Null if there is no sound manifest.
    bool pending = false;
  };
  /// For any process at any time. Shares with `known`, which may be null, what has not changed.
  Latest latest(const SharedGeneration& known) const;
  /// Null if it has been retired, or is damaged.
  SharedGeneration open(std::uint64_t number, const Generation* known = nullptr) const;

  // The rest is only for the process that has the store open, and for one thread at a time.

  /// The next generation. Writes the files of the tables that `previous` does not have.
  std::shared_ptr<Generation> prepare(const Catalog& catalog, Change& change,
                                      const Generation* previous) const;
  /// Makes all of it durable, with what the tail has been given.
  void stage(Generation& generation, TailWriter& tail) const;
  void publish(std::uint64_t number) const;
  /// Publishes a staged generation that has this catalogue, if there is one.
  void publish_staged(const Catalog& catalog) const;
  /// Removes what neither the latest generation nor a snapshot uses, pending files included. Gives
  /// whether an earlier generation is still in use.
  bool retire() const noexcept;

 private:
  std::string manifest_path(std::uint64_t number) const;
  std::string pending_path(std::uint64_t number) const;

  std::string folder_;
  MemoryLimit limit_;
};

}  // namespace hopyard
