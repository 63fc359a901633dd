#pragma once

#include <memory>
#include <optional>
#include <string>

#include "storage/graph/live_graph.h"
#include "storage/store/file.h"
#include "storage/store/store.h"

namespace hopyard {

/// The base tables of one catalogue. With the entries of its tail, they give each later version
/// until the next generation.
struct Generation {
  std::string folder;        ///< That of the base.
  std::uint64_t number = 0;  ///< 0 if it is only in this process's memory.
  /// Holds a shared lock, which keeps the generation's files from being removed.
  std::optional<File> file;
  Manifest manifest;
  /// A table whose files are missing or damaged is null.
  Graph graph;
  MemoryLimit limit;  ///< For building its indexes.

  const Catalog& catalog() const { return manifest.catalog; }
  std::string tail_path() const;
  /// Empty if there is no such type, or it has no rows.
  std::string folder_of(std::uint32_t serial) const;
  bool is_whole() const;
  /// With no commit replayed yet, except in the tables that it shares with `others`.
  LiveGraph live(std::initializer_list<const LiveGraph*> others = {}) const;

  /// Takes the tables of `previous` whose rows are the same, with their folders. Where this has a
  /// folder for one already, it must be the same too.
  void share_tables(const Generation* previous);
  /// Maps each table that it lacks, as far as the files are sound.
  void map_tables();
  /// First writes their files, from the store as it is after `change`.
  void write_tables(Change& change);
  /// Reads them into private memory instead.
  void read_tables(Change& change);

  /// Builds the indexes that the same types have in `previous`, so that no reader waits for them.
  void build_indexes_of(const Generation& previous) const;
};

using SharedGeneration = std::shared_ptr<const Generation>;

/// The live graph's latest version, which keeps the generation's files.
std::shared_ptr<const Graph> publish_version(const LiveGraph& live, SharedGeneration generation);

}  // namespace hopyard
