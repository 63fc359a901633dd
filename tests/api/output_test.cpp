#include <hopyard/hopyard.h>

#include <cmath>
#include <numeric>
#include <sstream>

#include "tests/support/devices.h"
#include "tests/support/expectations.h"
#include "tests/support/scratch_folder.h"

namespace hopyard {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::HasSubstr;

std::string written(void (*write)(const Table&, const TextSink&), const Table& table) {
  std::string text;
  write(table, [&](std::string_view piece) { text += piece; });
  return text;
}

std::string content(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator(file), {}};
}

TEST(TextLayout, ShortensStringsAndVectorsAndThenLeavesColumnsOut) {
  const std::vector<float> numbers(16, 0.25F);
  const Table table = {
      {"text", {"cafe\u0301 cafe\u0301 cafe\u0301 cafe\u0301", "東京東京東京東京東京"}},
      {"v", Column::vectors(numbers, 8)},
      {"a_rather_long_heading", {INT64_MAX, 1}},
      {"\x1b", {1, 2}}};
  EXPECT_EQ(
      to_text(table, {.max_width = 67}),
      "text               v                            a_rather_long_head…\n"
      "-----------------  ---------------------------  -------------------\n"
      "cafe\u0301 cafe\u0301 cafe\u0301 c…  [0.25, 0.25, ... 6 more]     9223372036854775807\n"
      "東京東京東京東京…  [0.25, 0.25, ... 6 more]                       1\n"
      "(2 rows; no room for 1 column: \\x1b)");
}

TEST(TextLayout, NoLineIsWiderThanAsked) {
  const std::string long_text(100'000, 'x');
  const Table table = {{"s", std::vector{long_text, "é" + long_text}}, {"n", {1, 2}}};
  for (const std::size_t width : {1, 2, 5, 18, 19, 80}) {
    std::istringstream lines(to_text(table, {.max_width = width}));
    for (std::string line; std::getline(lines, line);) {
      const auto characters =
          std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80; });
      EXPECT_LE(characters, std::max(width, 2UZ)) << line;
    }
  }
}

TEST(WriteJson, EscapesWhatATerminalWouldActOn) {
  const Table table = {
      {"k\"\x1b", {"\\\n\x7f\xc2\x9b", "東\xe2\x80\xae\xe2\x81\xa6", "\xe6\"\xff"}},  // NOLINT
      {"x", std::vector{1.5, std::nan(""), -HUGE_VAL}}};
  EXPECT_EQ(written(write_json, table), R"([{"k\"\u001b": "\\\n\u007f\u009b", "x": 1.5},
 {"k\"\u001b": "東\u202e\u2066", "x": null},
 {"k\"\u001b": "\ufffd\"\ufffd", "x": null}]
)");
  EXPECT_EQ(written(write_json, {{"none", Column()}}), "[]\n");
}

TEST(WriteCsv, SpellsTimesAsAColumnDoesAndEndsEachPieceWithARow) {
  std::vector<Timestamp> times = {{INT64_MIN}, {INT64_MAX}, {-1}, {0}, {10'500'000'000}};
  for (std::int64_t i = -20'000; i < 20'000; ++i) times.push_back({i * 123'456'789'000'000});
  const Column column(times);
  std::string expected = "t\n";
  for (const std::string& text : texts(column)) expected += text + '\n';
  std::vector<std::string> pieces;
  write_csv({{"t", column}}, [&](std::string_view piece) { pieces.emplace_back(piece); });
  EXPECT_GT(pieces.size(), 1);
  EXPECT_THAT(pieces, testing::Each(testing::EndsWith("\n")));
  EXPECT_TRUE(std::accumulate(pieces.begin(), pieces.end(), ""s) == expected);
  EXPECT_REFUSED(written(write_csv, {{"a", {1}}, {"b", {1, 2}}}), ErrorCode::argument, "length");
}

class WriteFile : public testing::Test {
 protected:
  WriteFile() {
    for (const std::string type : {"t", "back"}) {
      db.execute("CREATE NODE " + type +
                 "(id STRING, s STRING, i INT, f FLOAT, d DOUBLE, b BOOL, at TIMESTAMP, "
                 "v FLOAT[2], h HALF[2], one FLOAT[1])");
    }
    db.import_nodes("t", {{"id", {"# only nulls"}}});
    const std::vector<float> numbers = {0.1F, -0.0F, 1.234F, 6e-8F, 65504, NAN, -INFINITY, 7};
    db.import_nodes(
        "t", {{"id", {"NA", " a ", "#b", "1,234"}},
              {"s", std::vector{""s, "a,\"b\"\r\n\n# c"s, " \x1b東\0 "s, "null"s}},
              {"i", {INT64_MIN, INT64_MAX, 0, -1}},
              {"f", std::vector{1.234F, 3e38F, NAN, 1e-45F}},
              {"d", std::vector{1.234, 0.1 + 0.2, -HUGE_VAL, 1e22}},
              {"b", std::vector{true, false, true, false}},
              {"at", std::vector<Timestamp>{{-1}, {0}, {INT64_MAX}, {1'772'359'200'500'000'000}}},
              {"v", Column::vectors(numbers, 2)},
              {"h", Column::vectors(numbers, 2)},
              {"one", Column::vectors(std::span(numbers).first(4), 1)}});
    db.import_nodes("t", {{"id", {"last"}}});
  }

  void expect_round_trip(std::string_view name) {
    const Result rows = db.execute("V('t').values()");
    write_file(rows, out / name);
    db.import_nodes("back", out / name);
    const Result back = db.execute("V('back').values()");
    for (const auto& [column_name, column] : rows.table()) {
      EXPECT_EQ(texts(back.column(column_name)), texts(column)) << column_name;
    }
    EXPECT_EQ(to_vector(back.column("s").valid()), to_vector(rows.column("s").valid()));
  }

  Result count() { return db.execute("V('t').count()"); }
  auto files() const { return std::distance(fs::directory_iterator(out.path()), {}); }

  ScratchFolder folder;
  ScratchFolder out;
  Database db = Database::open(folder.path());
};

TEST_F(WriteFile, CsvImportsBack) { expect_round_trip("t.csv"); }

TEST_F(WriteFile, ParquetImportsBack) {
  expect_round_trip("t.PARQUET");
  EXPECT_TRUE(content(out / "t.PARQUET").starts_with("PAR1"));
  write_file(db.execute("V('t').where(i == 5).values()"), out / "none.parquet");
  EXPECT_EQ(db.import_nodes("back", out / "none.parquet").rows_loaded, 0);
}

TEST_F(WriteFile, TheFormatIsGivenOrElseTheEnding) {
  write_file(count(), out / "a.csv", {.format = "json"});
  EXPECT_EQ(content(out / "a.csv"), "[{\"count\": 6}]\n");
  EXPECT_REFUSED(write_file(count(), out / "a.txt"), ErrorCode::argument, "or set format");
  EXPECT_REFUSED(write_file(count(), out / "a"), ErrorCode::argument, "or set format");
  EXPECT_REFUSED(write_file(count(), out / "a", {.format = "jsn"}), ErrorCode::argument,
                 "did you mean \"json\"");
  EXPECT_EQ(files(), 1);
}

TEST_F(WriteFile, AFileIsReplacedOnlyOnRequestAndOnlyByAWholeOne) {
  const std::string path = out.write("a.csv", "old");
  constexpr fs::perms secret = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(path, secret);
  fs::create_symlink(path, out / "link.csv");
  EXPECT_REFUSED(write_file(count(), path), ErrorCode::storage, "overwrite = true");
  EXPECT_REFUSED(write_file(count(), path, {.format = "dot", .overwrite = true}),
                 ErrorCode::argument, "only a subgraph");
  EXPECT_EQ(content(path), "old");
  write_file(count(), out / "link.csv", {.overwrite = true});
  EXPECT_EQ(content(path), "count\n6\n");
  EXPECT_EQ(fs::status(path).permissions(), secret);
  EXPECT_EQ(files(), 2);
}

TEST_F(WriteFile, WhatCannotBeWrittenIsRefused) {
  EXPECT_REFUSED(write_file(count(), out / "absent/a.csv"), ErrorCode::storage, "no such folder");
  EXPECT_REFUSED(write_file(count(), out.path(), {.format = "csv", .overwrite = true}),
                 ErrorCode::storage, "no ordinary file");
  EXPECT_REFUSED(write_file(db.execute("CREATE NODE u (id INT)"), out / "a.csv"),
                 ErrorCode::argument, "no columns");
  EXPECT_EQ(files(), 0);
}

SUITE_ON_EACH_BACKEND(ToDot);

TEST_P(ToDot, DrawsEachEdgeOnceAsStoredAndKeepsTextInItsLabel) {
  const ScratchFolder folder;
  Database db = Database::open(folder.path());
  db.execute(R"(CREATE NODE u (id INT); CREATE NODE `i"` (id STRING);
                CREATE EDGE buy FROM u TO `i"`; CREATE EDGE knows FROM u TO u UNDIRECTED)");
  const ImportOptions create = {.on_missing = OnMissing::create};
  db.import_edges("buy", {{"src", {1, 2}}, {"dst", {"1", "\"];\n\x1b&#27;\\"}}}, create);
  db.import_edges("knows", {{"src", {1}}, {"dst", {2}}}, create);
  const Snapshot g = db.snapshot({.device = GetParam()});
  EXPECT_EQ(to_dot(g.sample_subgraph(g.get_nodes("i\"", {"1"}), {"~buy", "buy", "knows"},
                                     {-1, -1, -1, -1})),
            R"(digraph {
  node [style=filled, colorscheme=set312];
  n0_0 [label="i\"\n1", fillcolor=1, penwidth=3];
  n0_1 [label="i\"\n\"];\\n\\x1b&amp;#27;\\", fillcolor=1];
  n1_0 [label="u\n1", fillcolor=2];
  n1_1 [label="u\n2", fillcolor=2];
  n1_0 -> n0_0 [label="buy"];
  n1_1 -> n0_1 [label="buy"];
  n1_0 -> n1_1 [label="knows", dir=none];
}
)");
  const std::string copies =
      to_dot(g.sample_subgraph(g.get_nodes("u", {1, 1}), {"knows"}, {1}, {}, {.disjoint = true}));
  EXPECT_THAT(copies, testing::AllOf(HasSubstr("n0_0 -> n0_2"), HasSubstr("n0_1 -> n0_3")));
  db.import_nodes("i\"", {{"id", std::vector{std::string(20'000, 'x')}}});
  EXPECT_LT(to_dot(db.snapshot().induced_subgraph(db.snapshot().get_nodes("i\""), {"~buy"})).size(),
            1000);
}

}  // namespace
}  // namespace hopyard
