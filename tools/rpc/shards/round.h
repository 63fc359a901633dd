#pragma once

#include <deque>

#include "tools/rpc/shards/partition.h"

namespace hopyard::rpc {

/// Questions about nodes, which reach each shard as one message.
class Round {
 public:
  /// Fills in a shard's question, which is about these positions among the ids.
  using Word = std::function<void(wire::Question::Builder, std::size_t shard, const Rows& rows)>;

  struct Asked {
    /// A column of every shard's answer, one after the other.
    Column joined(std::size_t column, DataType type) const;
    /// Where each id stands among those of all shards; -1 for padding.
    Array<std::int64_t> places() const;
    /// For answers with a value for each id.
    Column in_order(DataType type) const { return detail::take_rows(joined(0, type), places()); }

    std::string type;
    std::string name;
    Column ids;
    Word word;
    std::vector<Rows> rows;      ///< By shard.
    std::vector<Table> answers;  ///< By shard, and empty for one that owns none of the ids.
    bool is_for_all = false;
  };

  explicit Round(const detail::ShardedGraph& graph) : graph_(graph) {}

  /// The reference lives as long as the round, and has its answers after finish().
  Asked& ask(std::string_view type, Column ids, std::string_view name, Word word);
  /// Makes finish() throw unless every id is a node or padding.
  void require_nodes(std::string_view type, const Column& ids);
  void finish();

 private:
  const detail::ShardedGraph& graph_;
  std::deque<Asked> asked_;
  std::vector<const Asked*> required_;
};

}  // namespace hopyard::rpc
