#include <hopyard/error.h>

#include <numeric>

#include "tests/import/reading.h"

namespace hopyard {
namespace {

using ::testing::ThrowsMessage;

const Declared user = {{"id", integer}, {"age", integer}, {"city", text}};

TEST(Table, MatchesNamesExactlyAndThenLoosely) {
  EXPECT_THAT(rows({{" CITY ", {"Oslo"}}, {"id", {7}}}, user), ElementsAre("7|-|Oslo"));
  EXPECT_THAT(rows({{"id", {7}}, {"n", {1}}}, {{"id", integer}, {"N", integer}, {"n", integer}}),
              ElementsAre("7|-|1"));
  EXPECT_THAT(error({{"ID", {7}}, {"Id", {8}}}, user), HasSubstr("\"id\" is ambiguous"));
  EXPECT_THAT(error({{"id", {7}}, {"id", {8}}}, user), HasSubstr("\"id\" is ambiguous"));
}

TEST(Table, MapsByNamePositionAndRange) {
  const Source table = {{"key", {7}}, {"a", {1}}, {"b", {"2.5"}}, {"years", {31}}};
  const Declared declared = {{"id", text}, {"age", integer}, {"emb", {Kind::half, 2}}};
  EXPECT_THAT(rows(table, declared, {.columns = {{"id", "key"}, {"age", 3}, {"emb", "1:3"}}}),
              ElementsAre("7|31|[1, 2.5]"));
  EXPECT_THAT(error(table, declared, {.columns = {{"id", 0}, {"emb", "1:2"}}}),
              HasSubstr("has 1 columns, without its end, but \"emb\" is HALF[2]"));
  EXPECT_THAT(error(table, declared, {.columns = {{"id", 4}}}), HasSubstr("has 4 columns"));
}

TEST(Table, SlipsAreNamed) {
  EXPECT_THAT(error({{"id", {7}}, {"ctiy", {"Oslo"}}}, user), HasSubstr("did you mean \"city\""));
  EXPECT_THAT(error({{"key", {7}}, {"age", {3}}}, user),
              HasSubstr("no column \"id\"; it has \"key\", \"age\""));
  EXPECT_THAT(error({{"id", {7}}}, user, {.columns = {{"aeg", "id"}}}),
              HasSubstr("did you mean \"age\""));
  EXPECT_THAT(error({{"userId", {7}}}, user, {.columns = {{"id", "usrId"}}}),
              HasSubstr("did you mean \"userId\""));
  EXPECT_THAT(error({{"id", {7, 8}}, {"age", {3}}}, user), HasSubstr("has 1 rows"));
  EXPECT_EQ(error({{"id", {7, 8}}, {"age", {"3", "x"}}}, user),
            "row 1, column \"age\" (INT), value \"x\": not a number");
}

TEST(Table, BatchesViewTheCallersMemory) {
  std::vector<std::int64_t> ids(150'000);
  std::iota(ids.begin(), ids.end(), 0);
  const Source source = {{"id", ids}};
  Reading reading(source, user);
  RowReader& reader = reading.reader;
  std::size_t first = 0;
  while (std::optional<RowBatch> batch = reader.next()) {
    EXPECT_LE(batch->size, 65'536);
    EXPECT_EQ(batch->columns[0]->values<std::int64_t>().data(), &ids[first]);
    const std::string place = "row " + std::to_string(first + 2) + ", column \"id\"";
    EXPECT_THAT([&] { reader.reject(*batch, 2, 0, "is taken"); },
                ThrowsMessage<Error>(AllOf(HasSubstr(place), HasSubstr("is taken"))));
    first += batch->size;
  }
  EXPECT_EQ(first, ids.size());
}

TEST(Table, LongStringsMakeSmallerBatches) {
  const std::string page(std::size_t{1} << 20, 'x');
  const Source source = {{"id", std::vector<std::string_view>(70, page)}};
  const Declared declared = {{"id", text}};
  Reading reading(source, declared);
  RowReader& reader = reading.reader;
  std::size_t total = 0;
  for (; const std::optional<RowBatch> batch = reader.next(); total += batch->size) {
    EXPECT_LE(batch->size, 64);
  }
  EXPECT_EQ(total, 70);
}

TEST(Table, EachSkippedRowCountsOnce) {
  const std::vector<double> halves(3000, 0.5);
  const Outcome outcome =
      read({{"id", halves}, {"age", halves}}, user, {.on_error = OnError::skip});
  EXPECT_THAT(outcome.rows, IsEmpty());
  EXPECT_EQ(outcome.report.rows_skipped, 3000);
  EXPECT_EQ(outcome.report.reasons.size(), ImportReport::max_reasons);
}

TEST(ImportOptions, AreSetByName) {
  ImportOptions options;
  options.set("on_missing", std::string("create"));
  options.set("columns.src", std::int64_t{3});
  options.set("delimiter", std::string("\\t"));
  options.set("quote", std::string());
  options.set("header", false);
  options.set("nulls", Column{"\\N", "-"});
  EXPECT_EQ(options.on_missing, OnMissing::create);
  EXPECT_EQ(options.columns.at("src"), SourceColumn(3));
  EXPECT_EQ(options.delimiter, '\t');
  EXPECT_EQ(options.quote, '\0');
  EXPECT_EQ(options.header, false);
  EXPECT_THAT(*options.nulls, ElementsAre("\\N", "-"));
  EXPECT_THAT([&] { options.set("on_eror", std::string("skip")); },
              ThrowsMessage<Error>(HasSubstr("did you mean \"on_error\"")));
  EXPECT_THAT([&] { options.set("mode", std::string("apend")); },
              ThrowsMessage<Error>(HasSubstr("did you mean \"append\"")));
  EXPECT_THAT([&] { options.set("header", std::int64_t{0}); },
              ThrowsMessage<Error>(HasSubstr("true or false")));
  EXPECT_THAT(error({{"id", {7}}}, user, {.time_format = "seconds"}), HasSubstr("time_format is"));
}

}  // namespace
}  // namespace hopyard
