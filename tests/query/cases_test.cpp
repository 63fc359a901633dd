// Runs each file of cases/ on a database of its own, which shop/create.hql has filled: on each
// backend, and through a server.
//
// Blank lines separate the cases, and a line that starts with # is a comment. A case is
// statements, a line of ----, and what the last one gives: a heading and rows with | between the
// cells, a write's message, or "error CODE: " and the start of the error's text.
#include <gtest/gtest.h>
#include <hopyard/device.h>
#include <hopyard/error.h>
#include <hopyard/service.h>

#include <array>
#include <fstream>
#include <iterator>
#include <regex>

#include "tests/query/scratch_database.h"

namespace hopyard {
namespace {

namespace fs = std::filesystem;

const fs::path here = HOPYARD_QUERY_TESTS;

struct Case {
  int line = 0;
  std::string statements;
  std::string expected;
};

std::vector<Case> read_cases(const fs::path& path) {
  std::vector<Case> cases;
  std::string* part = nullptr;
  std::ifstream file(path);
  int number = 1;
  for (std::string line; std::getline(file, line); ++number) {
    if (line.starts_with('#')) continue;
    if (line.empty()) {
      part = nullptr;
    } else if (line == "----") {
      part = &cases.back().expected;
    } else {
      if (part == nullptr) part = &cases.emplace_back(Case{.line = number}).statements;
      part->append(part->empty() ? "" : "\n").append(line);
    }
  }
  return cases;
}

std::string describe(const Result& result) {
  std::string text = result.message();
  for (const NamedColumn& named : result.table()) text += (text.empty() ? "" : " | ") + named.name;
  for (std::size_t row = 0; row < result.num_rows(); ++row) {
    const char* separator = "\n";
    for (const auto& [name, column] : result.table()) {
      text += std::exchange(separator, " | ") + (column.is_null(row) ? "null" : column.text(row));
    }
  }
  return text;
}

std::string describe(const Error& error) {
  // In the order of ErrorCode.
  constexpr std::array codes = {"argument", "schema", "unknown_id", "data",    "query",
                                "limit",    "locked", "state",      "storage", "corrupt"};
  return std::string("error ") + codes.at(static_cast<std::size_t>(error.code())) + ": " +
         error.what();
}

class Cases : public testing::TestWithParam<std::tuple<std::string, std::string>> {
 protected:
  static bool is_served() { return std::get<1>(GetParam()) == "served"; }

  void SetUp() override {
    try {
      if (!is_served()) Device::find(std::get<1>(GetParam()));
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
    fs::current_path(here / "shop");
  }
  void TearDown() override { fs::current_path(started_in_); }

 private:
  fs::path started_in_ = fs::current_path();
};

TEST_P(Cases, GiveWhatTheFileSays) {
  const auto& [file, device] = GetParam();
  ScratchDatabase database({.queries = {is_served() ? "cpu" : device}});
  std::ifstream create("create.hql");
  database->execute(std::string(std::istreambuf_iterator<char>(create), {}));
  const ScratchFolder folder;
  const Server server = serve(*database, "unix:" + folder / "socket");
  Database client = connect(server.address());
  const Params params = {{"ids", Column{8, 7}},
                         {"cities", Column{"Lima", "Rome"}},
                         {"age", std::int64_t{30}},
                         {"new_year", Timestamp{1'767'225'600'000'000'000}},
                         {"injection", std::string("Oslo\" or true or \"")}};

  const fs::path path = here / "cases" / (file + ".test");
  const std::vector<Case> cases = read_cases(path);
  ASSERT_FALSE(cases.empty());
  const std::regex names_file("^(IMPORT|EXPORT)");
  for (const auto& [line, statements, expected] : cases) {
    std::string actual;
    // A server names no files, so its owner runs those statements.
    const bool is_local = !is_served() || std::regex_search(statements, names_file);
    try {
      actual = describe(is_local ? database->execute(statements, params, 1)
                                 : client.execute(statements, params, 1));
    } catch (const Error& error) {
      actual = describe(error);
      if (expected.starts_with("error ") && actual.starts_with(expected)) continue;
    }
    EXPECT_EQ(actual, expected) << path.string() << ":" << line << ": " << statements;
  }
}

std::vector<std::string> case_files() {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(here / "cases")) {
    names.push_back(entry.path().stem());
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(Query, Cases,
                         testing::Combine(testing::ValuesIn(case_files()),
                                          testing::Values("cpu", "emulated", "cuda", "served")),
                         [](const auto& own) {
                           return std::get<0>(own.param) + '_' + std::get<1>(own.param);
                         });

}  // namespace
}  // namespace hopyard
