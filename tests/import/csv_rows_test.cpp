#include "tests/import/reading.h"

namespace hopyard {
namespace {

using CsvRows = WithFiles;

const Declared note = {{"id", integer}, {"body", text}};

std::string numbered_rows(int count, const std::string& rest) {
  std::string content;
  for (int i = 0; i < count; ++i) content += std::to_string(i) + rest;
  return content;
}

TEST_F(CsvRows, TextStaysText) {
  EXPECT_THAT(rows(file("id,body\n007,NA\n7,\n1234567890123456789012345,\"\"\nNA,5\" disk\n"),
                   {{"id", text}, {"body", text}}),
              ElementsAre("007|NA", "7|null", "1234567890123456789012345|", "NA|5\" disk"));
  EXPECT_THAT(
      rows(file("id,body\n1,\\N\n2,\"\"\n"), note, {.nulls = std::vector<std::string>{"\\N", ""}}),
      ElementsAre("1|null", "2|null"));
}

TEST_F(CsvRows, ValuesThatWouldBeMangledAreErrors) {
  const Declared declared = {{"id", integer}, {"x", single}, {"at", timestamp}};
  EXPECT_EQ(
      error(file("id\n0xFFFFFFFFFFFFFFFF\n"), declared),
      path("t.csv") + " line 2, column \"id\" (INT), value \"0xFFFFFFFFFFFFFFFF\": not a number");
  EXPECT_THAT(error(file("id,x\n1,1e39\n"), declared), HasSubstr("\"1e39\": outside the range"));
  EXPECT_THAT(error(file("id,at\n1,30/02/2026\n"), declared, {.time_format = "%d/%m/%Y"}),
              HasSubstr("no such date"));
}

TEST_F(CsvRows, ALateValueOfAnotherKindKeepsItsText) {
  const Outcome outcome = read(file("id,body\n" + numbered_rows(200'000, ",1\n") + "5,x\n"), note);
  ASSERT_EQ(outcome.rows.size(), 200'001);
  EXPECT_EQ(outcome.rows[199'999], "199999|1");
  EXPECT_EQ(outcome.rows.back(), "5|x");
}

TEST_F(CsvRows, BrokenRowsGiveTheirLine) {
  EXPECT_THAT(error(file("id,body\n1,\"a\nb\"\n\n2\n3,c\n"), note),
              HasSubstr("line 5: expected 2 cells separated by \",\", but found 1 in \"2\""));
  EXPECT_THAT(error(file("id,body\n1,a,b\n"), note), HasSubstr("line 2: expected 2 cells"));
  EXPECT_THAT(error(file("id,body\n1,\"Al\" B\n"), note), HasSubstr("line 2: text follows"));
  EXPECT_THAT(rows(file("id,body\n1,\"Al\" B\n"), note, {.quote = '\0'}),
              ElementsAre("1|\"Al\" B"));
}

TEST_F(CsvRows, AnUnclosedQuoteNeverSwallowsRows) {
  for (const std::string& rest :
       {std::string(), std::string("3,c\n4,\"d\"\n5,e\n"), numbered_rows(300'000, ",x\n")}) {
    EXPECT_THAT(error(file("id,body\n1,a\n\n2,\"b\n" + rest), note, {.on_error = OnError::skip}),
                HasSubstr("line 4: a quote is never closed"));
  }
  EXPECT_THAT(error(file("\"id,body\n1,a\n"), note), HasSubstr("line 1: a quote is never closed"));
}

// Wide rows make batches of a few rows, and so pieces of a few kilobytes. Shifting the text a byte
// at a time then puts each byte of a row on a boundary.
TEST_F(CsvRows, QuotedLineBreaksSurviveEveryBoundary) {
  const Declared wide = {{"id", integer}, {"body", text}, {"unused", {Kind::float32, 1 << 14}}};
  for (std::size_t shift = 0; shift < 20; ++shift) {
    const Outcome outcome = read(file("id,body\r\n0," + std::string(shift, 'x') + "\r\n" +
                                      numbered_rows(2000, ",\"a\r\n\"\"b\"\r\n") + "bad,\r\n"),
                                 wide, {.on_error = OnError::skip});
    ASSERT_EQ(outcome.rows.size(), 2001) << outcome.error;
    for (int i = 0; i < 2000; ++i)
      ASSERT_EQ(outcome.rows[i + 1], std::to_string(i) + "|a\r\n\"b|-");
    EXPECT_THAT(outcome.report.reasons, ElementsAre(HasSubstr("line 4003,")));
  }
}

TEST_F(CsvRows, LinesStayTrueWhenRowsShrink) {
  const std::string content = "id,body\n" +
                              numbered_rows(600, "," + std::string(1000, 'x') + "\n") +
                              numbered_rows(200'000, ",\n") + "\nbad,\n";
  const Outcome outcome = read(file(content), note, {.on_error = OnError::skip});
  EXPECT_EQ(outcome.rows.size(), 200'600);
  EXPECT_THAT(outcome.report.reasons, ElementsAre(HasSubstr("line 200603,")));
}

TEST_F(CsvRows, SkippedRowsAreListedInOrder) {
  const Outcome outcome = read(file("id,body\nx,a\n1\n2,b\n,\n3,c,d\n# note, here\ny,e\n4,f"), note,
                               {.on_error = OnError::skip});
  EXPECT_THAT(outcome.rows, ElementsAre("2|b", "4|f"));
  EXPECT_EQ(outcome.report.rows_skipped, 4);
  EXPECT_THAT(outcome.report.reasons, ElementsAre(HasSubstr("line 2,"), HasSubstr("line 3:"),
                                                  HasSubstr("line 6:"), HasSubstr("line 8,")));
}

TEST_F(CsvRows, ARangeNamesTheCellAtFault) {
  const Outcome outcome = read(file("id,a,b\n1,1,2\n2,,\n3,1,\n4,1,x\n5,1e9,1\n"),
                               {{"id", integer}, {"v", {Kind::half, 2}}},
                               {.columns = {{"v", "1:3"}}, .on_error = OnError::skip});
  EXPECT_THAT(outcome.rows, ElementsAre("1|[1, 2]", "2|null"));
  EXPECT_THAT(outcome.report.reasons,
              ElementsAre(HasSubstr("from \"b\"), value \"\": a vector is null as a whole"),
                          HasSubstr("from \"b\"), value \"x\""),
                          HasSubstr("from \"a\"), value \"1e9\": outside")));
}

TEST_F(CsvRows, TheImporterRejectsByLine) {
  const Source source = file("id,body\n1,\"a\nb\"\nshort\n\n2,zz\n");
  Reading reading(source, note, {.on_error = OnError::skip});
  RowReader& reader = reading.reader;
  RowBatch batch = *reader.next();
  reader.skip(batch, 1, 1, "no such node");
  reader.reject(batch, 1, 0, "counted once");
  EXPECT_THAT(batch.rejected, ElementsAre(0, 1));
  EXPECT_EQ(reading.report.rows_skipped, 2);
  EXPECT_EQ(reading.report.reasons[1],
            path("t.csv") + " line 6, column \"body\", value \"zz\": no such node");
}

TEST_F(CsvRows, FoldersGlobsAndListsAreReadInOrder) {
  file("id;body\n2;b\n", "parts/b.csv");
  file("1,a\n", "parts/a.csv");
  file("", "parts/c.csv");
  file("id\n3\n", "parts/more/[d].csv");
  file("done", "parts/_SUCCESS");
  EXPECT_THAT(rows(path("parts"), note), ElementsAre("1|a", "2|b", "3|-"));
  EXPECT_THAT(rows(path("parts/*.csv"), note), ElementsAre("1|a", "2|b"));
  EXPECT_THAT(rows(Files{{path("parts/more/[d].csv"), path("parts/a.csv")}}, note),
              ElementsAre("3|-", "1|a"));
  EXPECT_THAT(error(path("parts/*.tsv"), note), HasSubstr("no file matches"));
  file("", "none/.hidden");
  EXPECT_THAT(error(path("none"), note), HasSubstr("holds no file"));
}

}  // namespace
}  // namespace hopyard
