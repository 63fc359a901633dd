#include "sampler/edge_filter.h"

#include <gtest/gtest.h>
#include <hopyard/error.h>

#include <array>
#include <set>

#include "query/language/binder/edge_filter.h"

namespace hopyard {
namespace {

using Passed = std::vector<std::uint8_t>;

// Edges 0 to 2 lead from node 0 to nodes 2, 1 and 0. Nodes and edges both have a `score`.
class EdgeFilter : public testing::Test {
 protected:
  EdgeFilter() {
    const DataType integer{Kind::int64};
    graph_.schema.nodes.push_back({{"n", {{"score", integer}, {"city", {Kind::string}}}}});
    graph_.schema.edges.push_back({{"e", {{"score", integer}, {"year", integer}}}, "n", "n"});
    graph_.nodes.push_back(std::make_shared<NodeTable>(
        NodeTable{IdIndex({10, 11, 12}), {Column{1, 2, 3}, Column{"Oslo", "Lima", "Rome"}}}));
    graph_.edges.push_back(std::make_shared<EdgeTable>(
        EdgeData{.ids = {3, 103},
                 .src = Array<NodeIndex>(std::vector<NodeIndex>{0, 0, 0}),
                 .dst = Array<NodeIndex>(std::vector<NodeIndex>{2, 1, 0}),
                 .columns = {Column{1, 2, 3}, Column{2020, 2021, 2022}}}));
  }

  Expression bind(std::string_view text, bool bare_is_edge = false) const {
    return bind_edge_filter(graph_, {}, text, bare_is_edge);
  }

  Passed passed(std::string_view text, bool bare_is_edge = false) const {
    Passed out(3);
    const std::span<const NodeIndex> neighbors = graph_.edges[0]->data().dst.base;
    bind(text, bare_is_edge).test(std::array<InputRows, 2>{RowRange{}, neighbors}, out);
    return out;
  }

 private:
  Graph graph_;
};

TEST_F(EdgeFilter, ABareColumnBelongsToTheChosenSide) {
  EXPECT_EQ(passed("score == 1"), (Passed{0, 0, 1}));
  EXPECT_EQ(passed("score == 1", true), (Passed{1, 0, 0}));
  EXPECT_EQ(passed("year > 2020"), (Passed{0, 1, 1}));
  EXPECT_THROW(bind("city == 'Oslo'", true), Error);
}

TEST_F(EdgeFilter, AnOwnerIsExplicit) {
  EXPECT_EQ(passed("edge.score < neighbor.score", true), (Passed{1, 0, 0}));
  EXPECT_EQ(passed("edge.edge_id == 101 or neighbor.id == 10"), (Passed{0, 1, 1}));
  for (const char* text : {"node.score > 1", "score", "score > $least", "score > 1 1", ""}) {
    EXPECT_THROW(bind(text), Error) << text;
  }
}

TEST_F(EdgeFilter, KnowsWhichInputsItReads) {
  EXPECT_TRUE(bind("year > 1").uses_input(edge_input));
  EXPECT_FALSE(bind("year > 1").uses_input(neighbor_input));
  EXPECT_FALSE(bind("1 < 2").uses_input(edge_input));
  EXPECT_EQ(passed("1 < 2"), (Passed{1, 1, 1}));
  EXPECT_EQ(passed("null"), (Passed{0, 0, 0}));
}

TEST_F(EdgeFilter, TheKeyFollowsMeaningRatherThanSpelling) {
  EXPECT_EQ(bind("(2000 + 20 < year) AND city in ['b', 'a']").key(),
            bind("edge.year>2020 and neighbor.city in [\"a\", \"b\", \"a\"]").key());
  const std::array different = {"score > 1",       "edge.score > 1",     "score >= 1",
                                "score > 1.5",     "score in [1]",       "score in [1, null]",
                                "city in ['a b']", "city in ['a', 'b']", "city == 'null'",
                                "city == null"};
  std::set<std::string> keys;
  for (const char* text : different) keys.insert(bind(text).key());
  EXPECT_EQ(keys.size(), different.size());
}

}  // namespace
}  // namespace hopyard
