#include "tests/import/reading.h"

namespace hopyard {
namespace {

using SavedCsv = WithFiles;

const Declared item = {{"id", integer}, {"name", text}, {"price", real}};
const Declared edge = {{"src", integer}, {"dst", integer}, {"weight", real}};
const Declared named_edge = {{"src", text}, {"dst", text}};

TEST_F(SavedCsv, FilesAsPeopleSaveThem) {
  for (const char* content : {
           "id,name,price\n1,Ann,1234.5\n2,Bö,3",
           "\xEF\xBB\xBFid,name,price\r\n1,Ann,1234.5\r\n2,Bö,3\r\n",
           "id,name,price\r1,Ann,1234.5\r2,Bö,3\r",
           "id;name;price\n1;Ann;1.234,5\n2;Bö;3\n",
           "PRICE \tId\tnote\tName\n1234.5\t1\tan id, a name\tAnn\n3\t2\t\tBö\n",
           "id|name|price\n\n1|Ann|1234.5\n||\n  \n2|Bö|3\n\n",
           "id  name price\n 1  Ann  1234.5 \n 2  \"Bö\"\t3\n",
           "id, \"name\", price\n1, \"Ann\", 1234.5\n2, Bö, 3\n",
           "Price list by id,,\n,,\n# made today\nid,name,price\n1,Ann,1234.5\n# more\n2,Bö,3\n",
           "sep=;\nid;name;price\n1;Ann;1234,5\n2;Bö;3\n",
           "# name,id,price\nAnn,1,1234.5\nBö,2,3\n",
           "\"id\",\"name\",\"price\"\n\"1\",\"Ann\",\"1,234.5\"\n\"2\",\"Bö\",\"3\"\n",
           "1,Ann,1234.5\n2,Bö,3\n",
           "1;Ann;1234,5\n2;Bö;3,0\n",
           "# the id list\n1 Ann 1234.5\n2 Bö 3\n",
       }) {
    EXPECT_THAT(rows(file(content), item), ElementsAre("1|Ann|1234.5", "2|Bö|3")) << content;
  }
}

TEST_F(SavedCsv, Encodings) {
  std::string little = "\xFF\xFE", big = "\xFE\xFF";
  for (const char c : std::string("id\tname\r\n1\tB\xF6\r\n")) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  EXPECT_THAT(rows(file(little), item), ElementsAre("1|Bö|-"));
  EXPECT_THAT(rows(file(big), item), ElementsAre("1|Bö|-"));
  EXPECT_THAT(rows(file(little), item, {.encoding = "utf-16le"}), ElementsAre("1|Bö|-"));
  EXPECT_THAT(error(file(little.substr(2)), item), HasSubstr("option encoding"));
  EXPECT_THAT(error(file(little + "x"), item), HasSubstr("is not UTF-16 at byte"));
  const std::string western = file("id,name\n1,B\xF6\n");
  EXPECT_THAT(error(western, item), AllOf(HasSubstr("line 2"), HasSubstr("option encoding")));
  EXPECT_THAT(rows(western, item, {.encoding = "windows-1252"}), ElementsAre("1|Bö|-"));
  EXPECT_THAT(rows(western, item, {.encoding = "latin-1"}), ElementsAre("1|Bö|-"));
  EXPECT_THAT(error(western, item, {.encoding = "klingon"}), HasSubstr("no encoding"));
}

TEST_F(SavedCsv, ColumnsWithoutAHeaderFollowTheDeclaredOrder) {
  EXPECT_THAT(rows(file("1 2\n"), edge), ElementsAre("1|2|-"));
  EXPECT_THAT(rows(file("1,2,3,4\n"), edge), ElementsAre("1|2|3"));
  EXPECT_THAT(rows(file("1,2,3\n"), edge, {.columns = {{"src", 1}, {"dst", 0}}}),
              ElementsAre("2|1|3"));
  EXPECT_THAT(rows(file("x,1,y,2,3\n"), edge, {.columns = {{"src", 1}, {"dst", 3}}}),
              ElementsAre("1|2|3"));
  EXPECT_THAT(rows(file("7\t0\t1\tml\n"), {{"id", integer}, {"w", {Kind::float32, 2}}, {"t", text}},
                   {.columns = {{"w", "1:3"}}}),
              ElementsAre("7|[0, 1]|ml"));
  EXPECT_THAT(rows(file("Ann Lee\nBo Ray\n"), {{"id", text}}, {.header = false}),
              ElementsAre("Ann Lee", "Bo Ray"));
  EXPECT_THAT(error(file("1\n2\n"), edge), HasSubstr("1 column, too few to hold \"dst\""));
  EXPECT_THAT(error(file("1,2\n"), edge, {.columns = {{"src", "a"}}, .header = false}),
              HasSubstr("needs a position"));
}

TEST_F(SavedCsv, HeadersWithOtherNames) {
  const std::string edges = file("Person.id|Person.id\n1|2\n");
  EXPECT_EQ(rows(edges, edge), rows(edges, edge, {.columns = {{"src", 0}, {"dst", 1}}}));
  EXPECT_THAT(error(edges, edge, {.columns = {{"src", "Person.id"}, {"dst", 1}}}),
              HasSubstr("ambiguous"));
  EXPECT_THAT(rows(edges, edge, {.columns = {{"src", 0}, {"dst", 1}}}), ElementsAre("1|2|-"));
  EXPECT_THAT(
      error(file("userId,sku\n1,2\n"), edge, {.columns = {{"src", "usrId"}, {"dst", "sku"}}}),
      HasSubstr("did you mean \"userId\""));
}

TEST_F(SavedCsv, NoRowIsDroppedAsATitleOrHeader) {
  const ImportOptions positions{.columns = {{"src", 0}, {"dst", 1}}};
  EXPECT_THAT(error(file("a,b\nc,d\n"), named_edge), HasSubstr("a header or a row"));
  EXPECT_THAT(error(file("a,b\nc,d\n"), named_edge, positions), HasSubstr("option header"));
  EXPECT_THAT(rows(file("#a,b\nc,d\n"), named_edge, {.header = false}), ElementsAre("#a|b", "c|d"));
  EXPECT_THAT(error(file("1,x\n2,3\n"), edge, positions), HasSubstr("line 1, column \"dst\""));
  EXPECT_THAT(error(file("#REF!,1\n2,3\n"), edge), HasSubstr("line 1, column \"src\""));
  EXPECT_THAT(error(file("Edges\n1,2\n2,3\n"), edge), HasSubstr("line 1: \"Edges\" is neither"));
  EXPECT_THAT(rows(file("1,name\n2,b\n"), item, {.columns = {{"id", 0}}}),
              ElementsAre("1|name|-", "2|b|-"));
  const std::string late = file("a,b\nsrc,dst\nc,d\n");
  EXPECT_THAT(error(late, named_edge), HasSubstr("line 1 looks like a row"));
  EXPECT_THAT(rows(late, named_edge, {.header = true}), ElementsAre("c|d"));
}

TEST_F(SavedCsv, AmbiguityNamesTheOption) {
  const std::string both = file("a,b;c\nd,e;f\n");
  EXPECT_THAT(error(both, named_edge, {.header = false}), HasSubstr("option delimiter"));
  EXPECT_THAT(rows(both, named_edge, {.header = false, .delimiter = ';'}),
              ElementsAre("a,b|c", "d,e|f"));
  const Declared event = {{"id", integer}, {"at", timestamp}};
  EXPECT_THAT(error(file("id,at\n1,03/04/2026\n"), event), HasSubstr("option time_format"));
  EXPECT_THAT(rows(file("id,at\n1,03/04/2026\n2,13/04/2026\n"), event),
              ElementsAre("1|2026-04-03 00:00:00", "2|2026-04-13 00:00:00"));
  EXPECT_THAT(error(file("id;price\n1;1,234\n"), item), HasSubstr("option decimal"));
  EXPECT_THAT(rows(file("id;price\n1;1,234\n2;0,5\n"), item), ElementsAre("1|-|1.234", "2|-|0.5"));
}

TEST_F(SavedCsv, TheOptionDecimalSettlesNumbersWithTwoReadings) {
  const std::string both = file("id;price\n1;1,234\n2;1.234\n");
  EXPECT_THAT(rows(both, item, {.decimal = '.'}), ElementsAre("1|-|1234", "2|-|1.234"));
  EXPECT_THAT(rows(both, item, {.decimal = ','}), ElementsAre("1|-|1.234", "2|-|1234"));
  EXPECT_THAT(rows(file("1.000;Ann;2,500\n"), item, {.decimal = ','}), ElementsAre("1000|Ann|2.5"));
  // It outranks what the other values show.
  EXPECT_THAT(rows(file("id;price\n1;1,234\n2;0,5\n"), item, {.decimal = '.'}),
              ElementsAre("1|-|1234", "2|-|0.5"));
  EXPECT_THAT(rows({{"id", {1}}, {"price", {"1,234"}}}, item, {.decimal = ','}),
              ElementsAre("1|-|1.234"));
  EXPECT_THAT(error(both, item, {.decimal = ';'}), HasSubstr("decimal mark"));
}

TEST_F(SavedCsv, LongPreamble) {
  std::string content;
  for (int i = 0; i < 1200; ++i) content += "# licence text\n";
  EXPECT_THAT(error(file(content + "src,dst\n1,x\n"), edge), HasSubstr("line 1202,"));
}

TEST_F(SavedCsv, AHeaderAloneHasNoRowsButAnEmptyFileIsAnError) {
  EXPECT_THAT(rows(file("id,name\n"), item), IsEmpty());
  for (const char* content : {"", "\n \n", "\xEF\xBB\xBF", "# nothing\n"}) {
    EXPECT_THAT(error(file(content), item), HasSubstr("is empty"));
  }
}

}  // namespace
}  // namespace hopyard
