// What stands behind the public classes. The embedded database implements it, and so do the client
// of a server and a sharded graph. Programs need none of it, and it changes freely.
#pragma once

#include <hopyard/database.h>

namespace hopyard::detail {

// Each call is as its namesake in the public class.

class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;
};

class ResultEngine : public Engine {
 public:
  virtual bool has_table() const = 0;
  virtual const Table& table() const = 0;
  virtual std::span<const std::string> aliases() const = 0;
  /// By position in aliases().
  virtual Result::Item item(std::size_t alias) const = 0;
  virtual std::vector<Result::Level> tree() const = 0;

  std::string message;
  std::optional<ImportReport> report;
  std::uint64_t seed = 0;
};

class BatchesEngine : public Engine {
 public:
  virtual std::size_t size() const = 0;
  virtual std::uint64_t seed() const = 0;
  virtual std::optional<Result> next(const Interrupt& interrupt) = 0;
};

class QueryEngine : public Engine {
 public:
  virtual Result run(const Params& params, std::optional<std::uint64_t> seed,
                     const Interrupt& interrupt) const = 0;
  virtual Batches batches(const Params& params, const BatchOptions& options,
                          const Interrupt& interrupt) const = 0;
};

class SnapshotEngine : public Engine {
 public:
  virtual std::uint64_t version() const = 0;
  virtual const Schema& schema() const = 0;
  virtual const Device* device() const { return nullptr; }
  virtual std::string handle() const = 0;
  virtual Snapshot view(const ViewOptions& options) const = 0;

  virtual std::size_t num_nodes(std::string_view type) const = 0;
  virtual std::size_t num_edges(std::string_view type) const = 0;
  virtual std::size_t index_size(std::string_view type) const = 0;
  virtual Array<std::int64_t> degrees(const Nodes& nodes, std::string_view edge) const = 0;

  virtual Nodes get_nodes(std::string_view type) const = 0;
  virtual Nodes get_nodes(std::string_view type, const Column& ids, Missing missing,
                          const Shape& shape) const = 0;
  virtual Nodes get_nodes(const Nodes& nodes, Missing missing) const {
    return get_nodes(nodes.type(), nodes.ids().to_host(), missing, nodes.shape());
  }
  virtual Nodes as_seeds(std::string_view type, const Column& ids, Missing missing,
                         const Shape& shape) const = 0;
  virtual Nodes as_seeds(const Nodes& nodes, Missing missing) const {
    return as_seeds(nodes.type(), nodes.ids().to_host(), missing, nodes.shape());
  }
  virtual Nodes get_nodes_at(std::string_view type, std::span<const std::int64_t> index,
                             Missing missing, const Shape& shape) const = 0;
  virtual Edges get_edges(std::string_view type) const = 0;
  virtual Edges get_edges(std::string_view type, std::span<const std::int64_t> edge_ids,
                          Missing missing, const Shape& shape) const = 0;
  virtual Edges find_edges(std::string_view type, const Nodes& src, const Nodes& dst) const = 0;

  virtual Layers sample_layers(const Nodes& seeds, const EdgeNames& meta_path,
                               const Fanouts& fanouts, const SampleOptions& options) const = 0;
  virtual Aggregated aggregate(const Nodes& seeds, const EdgeNames& meta_path,
                               const Fanouts& fanouts, std::string_view column, Reduce reduce,
                               const SampleOptions& options) const = 0;
  virtual Subgraph sample_subgraph(std::span<const Nodes> seeds, const EdgeNames& edges,
                                   std::span<const Fanouts> fanouts, const SampleOptions& options,
                                   const SubgraphOptions& layout) const = 0;
  virtual Subgraph induced_subgraph(std::span<const Nodes> nodes, const EdgeNames& edges) const = 0;
  virtual Negatives sample_negatives(const Nodes& seeds, std::string_view edge, std::int64_t k,
                                     const NegativeOptions& options) const = 0;
  virtual Subgraph sample_links(std::string_view edge, const Nodes& src, const Nodes& dst,
                                const EdgeNames& edges, std::span<const Fanouts> fanouts,
                                std::int64_t negatives, const SampleOptions& options,
                                const SubgraphOptions& layout) const = 0;
  virtual Walks random_walk(const Nodes& seeds, const EdgeNames& meta_path, std::int64_t length,
                            const WalkOptions& options) const = 0;

  virtual Result query(std::string_view text, const Params& params,
                       std::optional<std::uint64_t> seed, const Interrupt& interrupt) const = 0;
  virtual Query prepare(std::string_view text) const = 0;
  virtual Completions complete(std::string_view text) const = 0;
};

class TransactionEngine : public Engine {
 public:
  virtual Snapshot snapshot() = 0;
  virtual Result execute(std::string_view text, const Params& params,
                         std::optional<std::uint64_t> seed, const Interrupt& interrupt) = 0;
  virtual void write(RowUse use, std::string_view type, const Source& rows,
                     const ImportOptions& options) = 0;
  virtual void create(const NodeType& type) = 0;
  virtual void create(const EdgeType& type) = 0;
  virtual void drop(std::string_view type) = 0;
  virtual void add_column(std::string_view type, const ColumnDef& column) = 0;
  virtual void drop_column(std::string_view type, std::string_view column) = 0;
  virtual void set_role(std::string_view type, std::string_view column, Role role) = 0;
  virtual Commit commit() = 0;
};

class DatabaseEngine : public Engine {
 public:
  virtual Result execute(std::string_view text, const Params& params,
                         std::optional<std::uint64_t> seed,
                         const std::function<void(const Result&)>& each,
                         const Interrupt& interrupt) = 0;
  virtual bool in_transaction() = 0;
  virtual std::vector<ImportReport> import_all(std::span<const Import> imports,
                                               const Interrupt& interrupt) = 0;
  virtual Transaction transaction() = 0;
  virtual Snapshot snapshot(const SnapshotOptions& options) = 0;
  virtual Database guest(const GuestOptions& options) = 0;
  virtual void compact() = 0;
  virtual CheckReport check() = 0;
  virtual std::uint64_t backup(const std::filesystem::path& path) = 0;
  virtual void close() = 0;
};

/// Throws ErrorCode::interrupted once the `interruptibly` that this thread is in says so.
void check_interrupt();

/// The snapshot that a result of the embedded database was read from.
Snapshot snapshot_of(const Result& result);

}  // namespace hopyard::detail
