#include "tests/fuzz/target.h"

#include <hopyard/error.h>
#include <hopyard/query.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iterator>

namespace hopyard::fuzz {
namespace {

const Params params = {{"ids", Column{8, 7}},
                       {"cities", Column{"Lima", "Rome"}},
                       {"age", std::int64_t{30}},
                       {"new_year", Timestamp{1'767'225'600'000'000'000}},
                       {"nan", std::nan("")},
                       {"none", std::monostate{}},
                       {"empty", Column(std::vector<std::int64_t>{})},
                       {"vector", Column(std::vector{0.5, -1.0})}};
const Interrupt soon = {.timeout = std::chrono::milliseconds(50)};

Snapshot fill(Database& database) {
  std::filesystem::current_path(HOPYARD_SOURCE "/tests/query/shop");
  std::ifstream create("create.hql");
  database.execute(std::string(std::istreambuf_iterator<char>(create), {}));
  return database.snapshot();
}

bool may_name_a_file(std::string_view text) {
  return std::ranges::any_of(std::array<std::string_view, 2>{"import", "export"}, [&](auto word) {
    return std::ranges::contains_subrange(text, word, {},
                                          [](unsigned char c) { return std::tolower(c); });
  });
}

bool succeeds(const auto& call) {
  try {
    call();
    return true;
  } catch (const Error&) {
    return false;
  }
}

void read_all(const Result& result) {
  to_text(result.table());
  for (const std::string& alias : result.aliases()) {
    const auto read = []<class T>(const T& item) {
      if constexpr (std::derived_from<T, Elements>) {
        to_text(item.table());
      } else if constexpr (std::same_as<T, Subgraph>) {
        for (const std::string& type : item.node_types()) item.nodes(type).table();
        for (const std::string& edge : item.edge_types()) item.edges(edge).table();
      }
    };
    std::visit(read, result[alias]);
  }
}

}  // namespace

Target::Target()
    : database_(Database::open(folder_.path(), {.memory_limit = 1 << 20})), shop_(fill(database_)) {
  std::filesystem::current_path(folder_.path());
}

bool Target::run(std::string_view text) {
  succeeds([&] { writes(text); });
  succeeds([&] { shop_.complete(text); });
  succeeds([&] { shop_.complete(text.substr(0, text.size() * 2 / 3)); });
  if (may_name_a_file(text)) return false;

  succeeds([&] { is_complete(text); });
  const bool read = succeeds([&] { read_all(shop_.query(text, params, 1, soon)); });
  succeeds([&] {
    const Query query = shop_.prepare(text);
    query.run(params, 2, soon).table();
    Batches batches = query.batches(params, {.prefetch = 0, .seed = 1}, soon);
    if (const std::optional<Result> first = batches.next(soon)) read_all(*first);
  });
  Transaction transaction = database_.transaction();
  const bool wrote = succeeds([&] { transaction.execute(text, params, 1, soon); });
  transaction.rollback();
  if (database_.snapshot().version() != shop_.version()) throw std::logic_error("it committed");
  return read || wrote;
}

}  // namespace hopyard::fuzz
