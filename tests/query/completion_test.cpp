#include "tests/query/scratch_database.h"
#include "tests/support/expectations.h"

namespace hopyard {
namespace {

using testing::Contains;
using testing::IsSupersetOf;

class Completion : public testing::Test {
 protected:
  Completion() {
    database->execute(
        "CREATE NODE user (id INT, age INT, `home town` STRING); CREATE NODE `it's` (id INT);"
        "CREATE EDGE buy FROM user TO `it's` (rating FLOAT)");
  }
  std::vector<std::string> words(std::string_view text) {
    return database->snapshot().complete(text).words;
  }

  ScratchDatabase database;
};

TEST_F(Completion, OffersWhatTheParserTakes) {
  EXPECT_THAT(words("SHOW SCHEMA; up"), ElementsAre("UPDATE", "UPSERT"));
  EXPECT_THAT(words(""), IsSupersetOf({"V(", "E(", "CREATE"}));
  EXPECT_THAT(words("show s"), ElementsAre("SCHEMA", "STATS"));
  EXPECT_THAT(words("CREATE EDGE e FROM u"), ElementsAre("user"));
  EXPECT_THAT(words("CREATE NODE n (id INT, a TI"), ElementsAre("TIMESTAMP"));
  EXPECT_THAT(words("INSERT "), ElementsAre("buy"));
  EXPECT_THAT(words("V('user').where(age > 1 a"), ElementsAre("and"));
  EXPECT_THAT(complete("cr").words, ElementsAre("CREATE"));
}

TEST_F(Completion, OffersWhatTheBinderTakes) {
  EXPECT_THAT(words("V('user').OUT"), ElementsAre("outE(", "outNeg(", "outV("));
  EXPECT_THAT(words("DELETE V('"), ElementsAre("it''s", "user"));
  EXPECT_THAT(words("UPDATE V(\"user\", $ids).metapath([\"buy\", \"~"), ElementsAre("buy"));
  EXPECT_THAT(words("V('user').alias('us').outV('buy').values(u"), ElementsAre("us."));
  EXPECT_THAT(words("V('user').alias('u').outV('buy').values('u.a"), ElementsAre("age"));
  EXPECT_THAT(words("V('user').outV('buy').where(edge."),
              ElementsAre("dst", "edge_id", "rating", "src"));
  EXPECT_THAT(words("V('user').where(h"), ElementsAre("`home town`"));
  EXPECT_THAT(words("V('user').where(de"), Contains("degree("));
  EXPECT_THAT(words("V('user').outV('buy').sample(1).by('la"), ElementsAre("labor", "latest"));
  EXPECT_THAT(words("V('user').outV('buy').sample(1, rep"), ElementsAre("replace = "));
  EXPECT_THAT(words("UPSERT user {id: 1, a"), ElementsAre("age"));
  EXPECT_THAT(words("UPDATE V('user') SET a"), ElementsAre("age"));
}

TEST_F(Completion, SaysWhereTheWordStartsAndChangesNothing) {
  EXPECT_EQ(database->snapshot().complete("V('user').outV('~bu").start, 17);
  EXPECT_THAT(words("V('nobody').ou"), IsEmpty());
  EXPECT_THAT(words("V(d"), IsEmpty());
  EXPECT_THAT(words("DROP buy; DROP b"), ElementsAre("buy"));
  EXPECT_EQ(database->snapshot().schema().edges.size(), 1);
}

}  // namespace
}  // namespace hopyard
