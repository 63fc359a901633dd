#include "storage/graph/build_csr.h"

#include <random>
#include <tuple>

#include "tests/support/expectations.h"

namespace hopyard {
namespace {

TEST(BuildCsr, EqualsASortOfTheEdges) {
  std::mt19937 random(2);
  for (int round = 0; round < 16; ++round) {
    const bool timed = round % 2 == 1;
    const std::size_t nodes = round < 8 ? 1 + random() % 20 : 1024 * (round - 7);
    const std::size_t count = round == 15 ? 140'000 : random() % 3000;
    const WithThreads threads(1 + round % 4);
    std::vector<NodeIndex> from(count), to(count);
    std::vector<std::int64_t> times(timed ? count : 0);
    const bool undirected = round % 4 >= 2;
    // Past 32 bits in some rounds, which needs the wide layout.
    const EdgeIndex first = round % 3 == 0 ? UINT32_MAX - 5 : 0;
    std::vector<std::tuple<NodeIndex, std::int64_t, EdgeIndex, NodeIndex>> expected;
    for (std::size_t i = 0; i < count; ++i) {
      from[i] = random() % nodes;
      to[i] = random() % nodes;
      const std::int64_t time = timed ? times[i] = static_cast<int>(random() % 9) - 4 : 0;
      expected.emplace_back(from[i], time, first + i, to[i]);
      if (undirected && from[i] != to[i]) expected.emplace_back(to[i], time, first + i, from[i]);
    }
    std::ranges::sort(expected);

    const Csr csr = build_csr({from, to, times, first, undirected}, nodes);
    ASSERT_EQ(csr.offsets.size(), nodes + 1);
    ASSERT_EQ(csr.offsets.back(), expected.size());
    for (std::size_t at = 0; at < expected.size(); ++at) {
      const auto [node, time, edge, neighbor] = expected[at];
      ASSERT_TRUE(csr.offsets[node] <= at && at < csr.offsets[node + 1]) << "round " << round;
      ASSERT_EQ(csr.edge(at), edge);
      ASSERT_EQ(csr.neighbors[at], neighbor);
    }
  }
}

class CountedSpool final : public Spool {
 public:
  explicit CountedSpool(std::size_t& total) : total_(total) {}
  void append(std::span<const std::byte> bytes) override {
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    total_ += bytes.size();
  }
  Bytes read() override { return Bytes(std::vector(bytes_)); }

 private:
  std::vector<std::byte> bytes_;
  std::size_t& total_;
};

// Half of the edges start at three nodes, whose part takes several windows.
TEST(BuildCsr, IsTheSameWithinAnyMemoryLimit) {
  constexpr std::size_t count = 400'000;
  std::mt19937 random(3);
  for (const std::size_t nodes : {3, 50'000, 34'000'000}) {
    std::vector<NodeIndex> from(count), to(count);
    std::vector<std::int64_t> times(nodes == 50'000 ? count : 0);
    for (std::size_t i = 0; i < count; ++i) {
      from[i] = random() % (i % 2 == 0 ? 3 : nodes);
      to[i] = random() % nodes;
    }
    std::ranges::generate(times, [&] { return random() % 100; });
    const EdgeList edges{from, to, times, 0, /*undirected=*/true};
    std::size_t spooled = 0;
    const Csr small = build_csr(
        edges, nodes, {MemoryLimit(1), [&] { return std::make_unique<CountedSpool>(spooled); }});
    const Csr large = build_csr(edges, nodes);
    EXPECT_TRUE(std::ranges::equal(small.offsets, large.offsets));
    EXPECT_TRUE(std::ranges::equal(small.neighbors, large.neighbors));
    EXPECT_TRUE(std::ranges::equal(small.edges, large.edges));
    EXPECT_GE(spooled, 8 * small.offsets.size() + 16 * small.neighbors.size());
    for (std::size_t at = 0; at < small.neighbors.size(); at += 997) {
      const std::size_t node =
          std::ranges::upper_bound(small.offsets, at) - small.offsets.begin() - 1;
      ASSERT_EQ(std::size_t{from[small.edge(at)]} + to[small.edge(at)], node + small.neighbors[at]);
    }
  }
}

TEST(BuildCsr, ReportsAnEndThatIsNoNode) {
  const std::vector<NodeIndex> ends = {5};
  EXPECT_REFUSED(build_csr({ends, ends}, 5), ErrorCode::corrupt, "not there");
}

}  // namespace
}  // namespace hopyard
