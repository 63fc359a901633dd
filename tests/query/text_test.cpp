// What is done with a query's text before it is bound, and how rows become text.
#include <gtest/gtest.h>
#include <hopyard/error.h>

#include <random>

#include "tests/query/scratch_database.h"
#include "tests/support/expectations.h"

namespace hopyard {
namespace {

std::string repeated(std::string_view part, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += part;
  return text;
}

std::optional<Error> error_of(const std::string& text) {
  try {
    writes(text);
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

TEST(Text, IsCompleteAtASemicolonThatIsNotQuotedOrInAComment) {
  for (const char* text : {";", "V('a');", "V('a') ; -- why\n", "V(';'); V(`;`);", "# ;"}) {
    EXPECT_TRUE(is_complete(text)) << text;
  }
  for (const char* text :
       {"", "V('a')", "V('a;", "V(`a;", "V('a\\';", "-- ;", "V('a'); V", "'\\"}) {
    EXPECT_FALSE(is_complete(text)) << text;
  }
}

TEST(Text, WritesIfAnyStatementDoes) {
  EXPECT_FALSE(writes("SHOW SCHEMA; V('CREATE')"));
  EXPECT_FALSE(writes(" -- nothing"));
  EXPECT_TRUE(writes("V('a'); create node a (id int)"));
  EXPECT_TRUE(writes("IMPORT NODES a FROM 'a.csv'"));
}

TEST(Text, PastALimitIsRefusedWithAShortMessage) {
  for (const std::string& text :
       {"V(" + repeated("(", 100'000), "V(" + repeated("[", 100'000),
        "V(" + repeated("{a:", 100'000), repeated("V(", 100'000), "V(" + repeated("not ", 100'000),
        "V(" + repeated("- ", 100'000), "V(1" + repeated("+1", 100'000) + ")",
        "V()" + repeated(".dedup()", 5000), "V(" + repeated("1,", 5000) + ")",
        repeated(" ", (1 << 20) + 1)}) {
    const std::optional<Error> error = error_of(text);
    ASSERT_TRUE(error) << text.substr(0, 20);
    EXPECT_EQ(error->code(), ErrorCode::limit) << error->what();
    EXPECT_LT(std::string_view(error->what()).size(), 400);
  }
}

TEST(Text, CannotMakeAPlanTooDeepOrTooWide) {
  ScratchDatabase database;
  database->execute("CREATE NODE n (id INT)");
  std::string wide = "V('n').values(";
  for (int i = 0; i < 1000; ++i) wide += std::to_string(i) + ",";
  const std::string deep = "V('n')" +
                           repeated(".each(" + repeated("shuffle().", 3000) + "dedup()", 20) +
                           repeated(")", 20);
  EXPECT_REFUSED(database->execute(deep), ErrorCode::limit, "4096 steps");
  EXPECT_REFUSED(database->execute(wide + ")" + repeated(".values()", 4000)), ErrorCode::limit,
                 "columns");
}

TEST(Text, LongListsAndConditionsAreNotNesting) {
  ScratchDatabase database;
  database->execute("CREATE NODE n (id INT)");
  database->import_nodes("n", {{"id", {1, 2}}});
  const std::string text = "V('n', [" + repeated("1,", 20'000) + "2]).limit(20001).dedup().where(" +
                           repeated("id == 0 or ", 5000) + "id == 2)";
  EXPECT_EQ(database->execute(text).column("id").text(0), "2");
}

TEST(Text, AnErrorOfARunShowsItsPlaceOnce) {
  ScratchDatabase database;
  database->execute("CREATE NODE n (id INT); UPSERT n {id: 9223372036854775807}");
  const std::string text = "V('n').values(id * 2)";
  const auto shows_place = testing::ThrowsMessage<Error>(
      testing::EndsWith("INT\nat line 1, column 15:\n  " + text + "\n                ^"));
  EXPECT_THAT([&] { database->execute(text); }, shows_place);
  EXPECT_THAT([&] { database->snapshot().prepare(text).run(); }, shows_place);
}

TEST(Text, AnErrorNeverRepeatsAControlCharacter) {
  for (const char* text : {"V('\x1b[2J' \x1b", "V('\xff')"}) {
    const std::string message = error_of(text)->what();
    EXPECT_EQ(message.find_first_of("\x1b\xff"), std::string::npos) << message;
  }
}

TEST(Text, MangledQueriesAnswerOrThrowAnError) {
  ScratchDatabase database;
  database->execute("CREATE NODE n (id INT, s STRING); CREATE EDGE e FROM n TO n (t TIMESTAMP)");
  database->import_nodes("n", {{"id", {1, 2}}, {"s", {"a", ""}}});
  database->import_edges("e", {{"src", {1, 1, 2}}, {"dst", {1, 2, 1}}});
  const Snapshot graph = database->snapshot();
  const std::vector<std::string> values = {"'n'",      "'e'",
                                           "'~e'",     "''",
                                           "1",        "-1",
                                           "0",        "[1, 2]",
                                           "[]",       "null",
                                           "true",     "id",
                                           "s",        "a.s",
                                           "'a'",      "edge.t",
                                           "{e: [1]}", "1e308",
                                           "x = 1",    "f()",
                                           "'id'",     "9223372036854775807"};
  const std::vector<std::string> joints = {",", ",", ",", "==",   "<",   "+",
                                           "*", "/", "%", " in ", " or "};
  const std::vector<std::string> steps = {"outV",  "inV",    "sample", "by",           "metapath",
                                          "where", "dedup",  "limit",  "embeddingAgg", "subgraph",
                                          "alias", "values", "count",  "values"};
  std::mt19937 random(5);
  const auto any = [&](const auto& from) { return from[random() % from.size()]; };
  int answered = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string text = "V('n').alias('a').outV('e')";
    for (auto calls = 1 + random() % 2; calls > 0; --calls) {
      text += "." + any(steps) + "(";
      for (auto left = random() % 4; left > 0; --left)
        text += any(values) + (left > 1 ? any(joints) : "");
      text += ")";
    }
    if (i % 8 == 0) text.erase(random() % text.size(), random() % 4);
    try {
      graph.query(text, {}, 1).table();
      ++answered;
    } catch (const Error& error) {
      ASSERT_NE(std::string_view(error.what()).find("at line 1"), std::string_view::npos) << text;
    }
  }
  EXPECT_GT(answered, 500);
}

TEST(ToText, AlignsEscapesAndShortens) {
  const std::vector<float> numbers(27, 0.5F);
  const Table table = {{"name", {"東京", "a\x1b[0m\n\"\\", "cut"}},
                       {"n", {1, -20, 3}},
                       {"v", Column::vectors(numbers, 9)}};
  EXPECT_EQ(to_text(table, 2),
            "name            n  v\n"
            "------------  ---  --------------------------------\n"
            "東京            1  [0.5, 0.5, 0.5, 0.5, ... 5 more]\n"
            "a\\x1b[0m\\n\"\\  -20  [0.5, 0.5, 0.5, 0.5, ... 5 more]\n"
            "(3 rows, 2 shown)");
  EXPECT_EQ(to_text({}), "");
}

}  // namespace
}  // namespace hopyard
