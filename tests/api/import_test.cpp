#include <hopyard/hopyard.h>

#include <cmath>
#include <numeric>

#include "tests/support/expectations.h"
#include "tests/support/scratch_folder.h"

namespace hopyard {
namespace {

class Imports : public testing::Test {
 protected:
  Imports() {
    db.execute(R"(CREATE NODE n (id STRING, age INT, city STRING, kind STRING LABEL);
                  CREATE EDGE e FROM n TO n (w FLOAT WEIGHT);
                  CREATE EDGE u FROM n TO n UNDIRECTED (note INT))");
    db.import_nodes("n", {{"id", {"a", "b"}}, {"age", {1, 2}}, {"kind", {"y", "x"}}});
  }

  std::vector<std::string> nodes(std::string_view column) const {
    return texts(db.snapshot().get_nodes("n")[column]);
  }
  std::vector<std::string> edges(std::string_view type, std::string_view column) const {
    return texts(db.snapshot().get_edges(type)[column]);
  }

  ScratchFolder folder;
  Database db = Database::open(folder / "db");
};

TEST_F(Imports, AnExistingNodeHasTheGivenColumnsUpdatedAndKeepsTheOthers) {
  const Snapshot before = db.snapshot();
  db.import_nodes("n", {{"id", {"c", "b"}}, {"city", {"Lima", "Oslo"}}});
  EXPECT_THAT(nodes("id"), ElementsAre("a", "b", "c"));
  EXPECT_THAT(nodes("age"), ElementsAre("1", "2", "null"));
  EXPECT_THAT(nodes("city"), ElementsAre("null", "Oslo", "Lima"));
  EXPECT_THAT(texts(before.get_nodes("n")["city"]), ElementsAre("null", "null"));
}

TEST_F(Imports, UpdatesReachEveryChunkAndSurviveARebuild) {
  db.execute("CREATE NODE big (id INT, v INT)");
  std::vector<std::int64_t> ids(140'000);
  std::iota(ids.begin(), ids.end(), 0);
  db.import_nodes("big", {{"id", ids}, {"v", ids}});
  db.import_nodes("big", {{"id", {139'999, 140'000, 5}}, {"v", {-1, -2, -3}}});
  db.close();
  std::filesystem::remove_all(folder / "db/base");
  ids.back() = -1;
  ids.push_back(-2);
  ids[5] = -3;
  EXPECT_EQ(integers(Database::open(folder / "db").snapshot().get_nodes("big")["v"]), ids);
}

TEST_F(Imports, ARepeatedIdIsABadRowUnlessTheRowsAreEqual) {
  db.import_nodes("n", {{"id", {"c", "a", "c", "a"}}, {"age", {3, 4, 3, 4}}});
  EXPECT_THAT(nodes("age"), ElementsAre("4", "2", "3"));
  for (const char* id : {"a", "new"}) {
    EXPECT_REFUSED(db.import_nodes("n", {{"id", {id, id}}, {"age", {8, 9}}}), ErrorCode::data,
                   "earlier row has this id");
  }
  EXPECT_THAT(nodes("age"), ElementsAre("4", "2", "3"));
}

TEST_F(Imports, StringLabelsKeepTheirNumbersForLife) {
  db.import_nodes("n", {{"id", {"a", "c"}}, {"kind", {"z", "x"}}});
  db.import_nodes("n", {{"id", {"d"}}});
  const Snapshot g = db.snapshot();
  EXPECT_THAT(texts(g.schema().nodes[0].label_names), ElementsAre("y", "x", "z"));
  EXPECT_THAT(*g.get_nodes("n").labels(), ElementsAre(2, 1, 1, -1));
}

TEST_F(Imports, ADanglingEdgeNamesItsPlaceAndLoadsNothing) {
  const std::string file = folder.write("edges.csv", "src,dst\na,b\na,zz\n");
  const std::uint64_t version = db.snapshot().version();
  for (const char* part : {"edges.csv", "line 3", "zz"}) {
    EXPECT_REFUSED(db.import_edges("u", file), ErrorCode::data, part);
  }
  EXPECT_EQ(db.snapshot().version(), version);
  const ImportReport report = db.import_edges("u", file, {.on_missing = OnMissing::skip});
  EXPECT_EQ(report.rows_loaded, 1);
  EXPECT_EQ(report.rows_skipped, 1);
  EXPECT_THAT(report.reasons, ElementsAre(testing::HasSubstr("zz")));
  EXPECT_THAT(edges("u", "dst"), ElementsAre("b"));
}

TEST_F(Imports, CreatesMissingEndsOnlyForRowsThatLoad) {
  const std::string file = folder.write("edges.csv", "src,dst,w\np,q,1\nr,,1\ns,a,-1\nq,t,2\n");
  const ImportReport report =
      db.import_edges("e", file, {.on_missing = OnMissing::create, .on_error = OnError::skip});
  EXPECT_EQ(report.nodes_created, 3);
  EXPECT_EQ(report.rows_skipped, 2);
  EXPECT_THAT(nodes("id"), ElementsAre("a", "b", "p", "q", "t"));
  EXPECT_THAT(edges("e", "dst"), ElementsAre("q", "t"));
}

TEST_F(Imports, ARerunNeedsAModeAndEdgeIdsAreNeverReused) {
  const Table table = {{"src", {"a", "b"}}, {"dst", {"b", "a"}}, {"w", {1, 2}}};
  db.import_edges("e", table);
  EXPECT_REFUSED(db.import_edges("e", table), ErrorCode::argument, "has 2 edges already");
  EXPECT_EQ(db.snapshot().num_edges("e"), 2);
  db.import_edges("e", table, {.mode = ImportMode::append});
  EXPECT_THAT(edges("e", "edge_id"), ElementsAre("0", "1", "2", "3"));
  db.import_edges("e", table, {.mode = ImportMode::replace});
  EXPECT_THAT(edges("e", "edge_id"), ElementsAre("4", "5"));
  EXPECT_REFUSED(db.snapshot().get_edges("e", std::vector<std::int64_t>{3}), ErrorCode::unknown_id,
                 "edge_id 3");
}

TEST_F(Imports, DuplicatesAreJudgedInEitherOrderWhenUndirected) {
  const Table table = {{"src", {"a", "a", "b"}}, {"dst", {"b", "a", "a"}}, {"note", {1, 2, 3}}};
  db.import_edges("u", table, {.duplicates = Duplicates::last});
  EXPECT_THAT(edges("u", "note"), ElementsAre("2", "3"));
  db.import_edges("u", table, {.mode = ImportMode::replace, .duplicates = Duplicates::first});
  EXPECT_THAT(edges("u", "note"), ElementsAre("1", "2"));
  const ImportOptions again{.mode = ImportMode::append, .duplicates = Duplicates::first};
  EXPECT_EQ(db.import_edges("u", table, again).rows_skipped, 3);
}

TEST_F(Imports, RefusesWeightsAndIdsThatCannotBe) {
  for (const float weight : {-1.0F, INFINITY, NAN}) {
    EXPECT_REFUSED(
        db.import_edges("e", {{"src", {"a"}}, {"dst", {"b"}}, {"w", std::vector{weight}}}),
        ErrorCode::data, "WEIGHT");
  }
  EXPECT_REFUSED(db.import_edges("e", {{"src", {"a"}}, {"dst", {"b"}}}), ErrorCode::data, "WEIGHT");
  db.execute("CREATE NODE m (id INT)");
  EXPECT_REFUSED(db.import_nodes("m", {{"id", {-1}}}), ErrorCode::data, "padding");
  EXPECT_REFUSED(db.import_nodes("e", {{"id", {1}}}), ErrorCode::schema, "not a node type");
}

TEST_F(Imports, RefusesUnsoundDeclarations) {
  const auto refused = [&](const char* statement, const char* cause) {
    EXPECT_REFUSED(db.execute(statement), ErrorCode::schema, cause) << statement;
  };
  refused("CREATE NODE e (id INT)", "exists already");
  refused("CREATE NODE m (id INT, a INT, a INT)", "already");
  refused("CREATE NODE m (id INT, a STRING WEIGHT)", "WEIGHT");
  refused("CREATE NODE m (id INT, a INT TIME, b INT TIME)", "same role");
  refused("CREATE EDGE f FROM n TO nobody", "no node type");
  refused("CREATE EDGE `~f` FROM n TO n", "backwards");
  refused("CREATE NODE m (id INT); CREATE EDGE f FROM n TO m UNDIRECTED", "one node type");
}

}  // namespace
}  // namespace hopyard
