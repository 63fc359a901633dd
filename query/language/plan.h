// A chain with its names resolved and its types checked, against one version of the graph. It
// depends on neither the seed nor the source's ids, so that a prepared query keeps it.
//
// A path has an element at each level: its source at level 0, and a node for each hop. The hops of
// a stage are numbered from 1 in the order of the text, which is also their depth in a draw.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/language/syntax/ast.h"
#include "sampler/links.h"

namespace hopyard::plan {

/// What an expression reads of each path.
struct PathInput {
  enum class Part : std::uint8_t {
    node,
    edge,  ///< Of a source, or the one that led to the level's node.
    src,   ///< These two are the ends of a source's edge.
    dst,
    place,   ///< Among the source's ids.
    column,  ///< Of the rows that the stage starts from.
  };

  std::size_t level = 0;
  Part part = Part::node;
  std::size_t column = 0;
  bool operator==(const PathInput&) const = default;
};

struct PathNode {
  PathInput input;
  std::uint32_t type = 0;
  bool operator==(const PathNode&) const = default;
};

struct PathEdge {
  PathInput input;
  Relation relation;  ///< As it was followed.
  PathNode src;
  PathNode dst;
  bool arrives = false;  ///< Whether it was followed from `dst`, as by inE.

  const PathNode& neighbor() const { return arrives ? src : dst; }
  bool operator==(const PathEdge&) const = default;
};

using Element = std::variant<PathNode, PathEdge>;

/// The same edges, from their other end.
Relation opposite(const Schema& schema, Relation relation);

struct PathExpression {
  Expression expression;
  std::vector<PathInput> inputs;  ///< By the expression's input numbers. Some may be unused.
  Offset offset = 0;
};

/// Whether a condition can be one of the limits of the hop to that level.
bool reads_only_hop(const PathExpression& condition, std::size_t level);

struct Source {
  Element element;
  const ast::Expr* ids = nullptr;  ///< Null for all of the type.
  Missing missing = Missing::error;
  std::vector<std::size_t> list_sizes;  ///< Of lists that must have a value for each id.
  Offset offset = 0;
  std::string_view text;
};

// Steps

struct TimeCut {
  PathExpression times;
  bool inclusive = false;
  std::optional<Window> window;
};

/// The limits of a draw that depend on its paths. The others are in its hops.
struct Restrictions {
  std::vector<TimeCut> cuts;
  std::vector<PathExpression> conditions;  ///< With each candidate as the hop's level.
  std::vector<Element> excepted;
  std::vector<std::size_t> excluded;  ///< Aliases of edges.

  bool empty() const {
    return cuts.empty() && conditions.empty() && excepted.empty() && excluded.empty();
  }
};

struct Traverse {
  PathNode from;
  std::size_t first_level = 0;
  std::vector<Hop> hops;
  Restrictions restrictions;
};

struct Negatives {
  PathNode from;
  std::size_t level = 0;
  NegativePlan drawing;
  std::vector<TimeCut> cuts;
  std::vector<PathExpression> wanted;  ///< For each share but the free one.
  std::vector<PathNode> excepted;      ///< For every path from the same node.
};

struct Filter {
  PathExpression condition;
};

struct Dedup {
  std::optional<Element> element;
  std::vector<PathExpression> keys;  ///< Without an element.
};

struct Limit {
  std::size_t count = 0;
  bool is_batch = false;
};

struct Order {
  struct Key {
    PathExpression value;
    bool descending = false;
  };

  std::vector<Key> keys;
  std::size_t limit = SIZE_MAX;
};

struct Shuffle {
  std::size_t number = 0;  ///< Among the chain's shuffles.
};

struct Name {
  std::size_t alias = 0;
  Element element;
  std::size_t later_hops = 0;  ///< That run before it, since they were joined to an earlier one.
};

struct Step;

/// Runs the branches, and leaves the paths as they are. The Join after it combines them.
struct Each {
  std::vector<std::vector<Step>> branches;
};
struct Join {};

/// Gives aliases a subgraph or walks, and leaves the paths as they are.
struct Sample {  // NOLINT(bugprone-exception-escape): it misreads the variant's assignment
  struct Neighborhood {
    SubgraphPlan drawing;
    SubgraphOptions layout;
    Limits limits;
    Restrictions restrictions;
    std::optional<NegativePlan> negatives;  ///< For links.
  };
  struct Induced {
    SubgraphPlan edges;
  };

  Element from;
  std::variant<Neighborhood, Induced, WalkPlan> form;
  std::size_t depth = 0;  ///< Of its first hop.
  std::vector<std::size_t> aliases;
};

struct Step {  // NOLINT(bugprone-exception-escape): as for Sample
  std::variant<Traverse, Negatives, Filter, Dedup, Limit, Order, Shuffle, Name, Each, Join, Sample>
      action;
  Offset offset = 0;
  std::string_view text;
  /// Whether the paths that it drops leave padding.
  bool keeps_shape = false;

  template <class... Actions>
  bool is() const {
    return (std::holds_alternative<Actions>(action) || ...);
  }
  bool is_batch() const { return is<Limit>() && std::get<Limit>(action).is_batch; }
};

// Outputs

struct Values {
  std::vector<std::pair<std::string, PathExpression>> columns;
  /// Only the first paths in this order.
  std::optional<Order> best;
};

enum class Fold : std::uint8_t { count, count_distinct, sum, prod, mean, min, max };

/// What the fold gives for values of that type. Throws if it cannot take them.
DataType fold_type(Fold fold, DataType input, std::string_view name);

struct Aggregate {
  struct Folded {
    Fold fold;
    std::optional<PathExpression> value;  ///< Absent to count paths.
  };
  /// Whole rows that follow the last step, whose paths are counted without being made.
  struct Beyond {
    PathNode from;
    std::vector<Relation> relations;
  };

  std::vector<PathExpression> keys;
  std::vector<Folded> folds;
  Values results;  ///< Over a row for each group, of the keys and then the folds.
  std::optional<Beyond> beyond;

  bool only_counts() const { return keys.empty() && folds.size() == 1 && !folds[0].value; }
};

struct EmbeddingAgg {
  std::pair<std::string, PathExpression> seed;
  std::string name;
  PathExpression value;
  /// Where the value is just a column of a node, which is then reduced in place.
  std::optional<std::pair<PathNode, StoredColumn>> stored;
  Reduce reduce = Reduce::sum;
};

/// The nodes of the subgraph or the walks that an alias names.
struct SampledRows {
  std::size_t alias = 0;
  Kind id_kind = Kind::int64;
};

struct Output {
  std::variant<Values, Aggregate, EmbeddingAgg, SampledRows> form;
  Offset offset = 0;
  std::string_view text;  ///< Empty where the chain has no step for it.
};

/// Steps from a source or from the rows of the stage before, and the rows that they end in.
struct Stage {
  enum class Pace : std::uint8_t {
    whole,   ///< Each step takes all paths at once.
    pieces,  ///< The steps from `split` take some at a time.
    fused,   ///< The step at `split` and the output are one kernel.
  };

  std::vector<Step> steps;
  Output output;
  Pace pace = Pace::whole;
  std::size_t split = 0;
};

struct Chain {
  std::shared_ptr<const ast::Script> script;
  Source source;
  std::vector<Stage> stages;
  std::vector<std::string> aliases;
  std::optional<Element> end;  ///< Of the first stage's paths.
};

}  // namespace hopyard::plan
