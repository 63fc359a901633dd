// One hop in passes over a block: find each row's candidates, choose among them, and read the
// chosen neighbours. Passes that wait for memory do nothing else, so that many reads are on their
// way.
#include "sampler/hop_sampler.h"

#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::size_t block_edges = 2048;
constexpr std::size_t few_rows = 32;
// Up to here, room for a full fanout from every row is cheaper than reading the rows' sizes.
constexpr std::size_t most_guessed_edges = std::size_t{1} << 22;
constexpr std::size_t most_kept_edges = std::size_t{1} << 20;

DrawScratch& thread_scratch() {
  thread_local const std::unique_ptr<DrawScratch> scratch = std::make_unique<DrawScratch>();
  if (std::max(scratch->block.positions.size(), scratch->ranked.size()) > most_kept_edges) {
    *scratch = DrawScratch();
  }
  return *scratch;
}

std::unique_ptr<Chooser> make_chooser(const Graph& graph, const Hop& hop) {
  switch (hop.strategy) {
    case Strategy::weighted:
      return make_weighted_chooser(graph, hop);
    case Strategy::topk:
      return make_topk_chooser(graph, hop);
    case Strategy::labor:
      return make_labor_chooser(graph, hop);
    default:
      return make_ordinal_chooser(graph, hop);
  }
}

}  // namespace

void refuse_damaged_rows() {
  fail(ErrorCode::corrupt, "the snapshot's rows are damaged: they name a node that is not there");
}

HopSampler::HopSampler(const Graph& graph, const Hop& hop)
    : hop_(hop),
      limits_(graph, hop.relation, hop.limits.get()),
      chooser_(make_chooser(graph, hop)),
      neighbor_count_(graph.nodes[hop.relation.to]->size()) {}

std::size_t HopSampler::most_edges(Frontier frontier, MemoryLimit limit) const {
  const std::size_t guess = saturating_product(frontier.nodes.size(), hop_.fanout);
  const auto is_little = [&](std::size_t edges) {
    return edges <= most_guessed_edges && limit.allows(edges, 256);
  };
  if (is_little(guess)) return guess;
  const auto count = [&](bool exactly) {
    std::size_t total = 0;
    const auto count_block = [&](std::size_t begin, std::size_t end, InTurn in_turn) {
      CandidateFinder& finder = thread_scratch().finder;
      finder.start(limits_, frontier.slice(begin, end));
      std::size_t sum = 0;
      for (std::size_t i = 0; i < finder.size(); ++i) {
        sum = saturating_sum(
            sum, hop_.most_from((exactly ? finder.candidates(i) : finder.span(i)).count));
      }
      in_turn([&] { total = saturating_sum(total, sum); });
    };
    parallel_in_order(frontier.nodes.size(), 2048, count_block);
    return total;
  };
  const std::size_t unmasked = count(false);
  return limits_.need_masks() && !is_little(unmasked) ? count(true) : unmasked;
}

std::size_t HopSampler::grain() const {
  const Rows& rows = limits_.rows;
  const std::uint64_t mean_degree = rows.size() / (rows.view().base_nodes + std::uint64_t{1});
  return block_edges / (hop_.most_from(mean_degree + 1) + 1) + 1;
}

const DrawnBlock& HopSampler::draw(Frontier frontier, std::size_t begin, std::size_t end) const {
  DrawScratch& scratch = thread_scratch();
  scratch.finder.start(limits_, frontier.slice(begin, end));
  const ByPosition<NodeIndex> neighbors = limits_.rows.view().neighbors;
  // A few rows have too few reads to hide each other, so they start before the draws are known.
  for (std::size_t i = 0; frontier.nodes.size() <= few_rows && i < end - begin; ++i) {
    const Candidates& span = scratch.finder.span(i);
    prefetch_span(neighbors.base + span.row.base_begin + span.first, span.span + 1, 256);
  }
  chooser_->choose(begin, scratch);

  DrawnBlock& block = scratch.block;
  block.neighbors.resize(0);
  block.neighbors.resize(block.positions.size());
  NodeIndex* out = block.neighbors.data();
  NodeIndex greatest = 0;
  read_neighbors(neighbors, block.positions, [&](std::size_t i, NodeIndex node) {
    out[i] = node;
    greatest = std::max(greatest, node);
  });
  if (!block.neighbors.empty()) require_node(greatest, neighbor_count_);
  if (block.neighbors.size() <= few_rows && hop_.relation.from == hop_.relation.to) {
    // The next hop, if there is one, most often follows the same edges.
    prefetch_each(limits_.rows.view().offsets, block.neighbors.size(),
                  [out](std::size_t i) { return out[i]; });
  }
  return block;
}

}  // namespace hopyard
