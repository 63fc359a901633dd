// A service that takes purchases on one thread, while others answer with each user's taste: the
// mean embedding of the items that they bought last.
#include <hopyard/hopyard.h>

#include <future>
#include <iostream>
#include <numeric>

namespace {

constexpr std::int64_t users = 100;
constexpr std::int64_t items = 50;
constexpr std::int64_t rounds = 200;

std::vector<std::int64_t> count_to(std::int64_t count) {
  std::vector<std::int64_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

void create(hopyard::Database& db) {
  db.execute(
      "CREATE NODE user (id INT); CREATE NODE item (id INT, emb FLOAT[2]);"
      "CREATE EDGE buy FROM user TO item (at INT TIME)");
  std::vector<float> embeddings;
  for (const std::int64_t item : count_to(items)) {
    embeddings.insert(embeddings.end(), {1, static_cast<float>(item)});
  }
  db.import_nodes("item",
                  {{"id", count_to(items)}, {"emb", hopyard::Column::vectors(embeddings, 2)}});
}

// In each round, every user buys the next item. A commit is durable when it returns.
void ingest(hopyard::Database& db) {
  for (const std::int64_t round : count_to(rounds)) {
    hopyard::Transaction tx = db.transaction();
    tx.add_edges("buy",
                 {{"src", count_to(users)},
                  {"dst", std::vector(users, round % items)},
                  {"at", std::vector(users, round)}},
                 {.on_missing = hopyard::OnMissing::create});
    tx.commit();
  }
}

// A snapshot is cheap, and waits for no commit. A user who is not there yet gets zeros.
hopyard::Matrix<float> taste(const hopyard::Database& db, std::int64_t user) {
  const hopyard::Snapshot g = db.snapshot();
  return g.aggregate(g.get_nodes("user", {user}, hopyard::Missing::pad), {"buy"}, {3}, "emb",
                     hopyard::Reduce::mean, {.strategy = hopyard::Strategy::latest});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "usage: service NEW_FOLDER\n";
    return 2;
  }
  auto db = hopyard::Database::open(argv[1]);
  create(db);

  const std::shared_future writer = std::async(std::launch::async, ingest, std::ref(db)).share();
  const auto answer = [&db, writer] {
    std::int64_t answers = 0;
    do {
      taste(db, answers++ % users);
    } while (writer.wait_for(std::chrono::seconds(0)) != std::future_status::ready);
    return answers;
  };
  std::future first = std::async(std::launch::async, answer);
  std::future second = std::async(std::launch::async, answer);
  writer.get();

  std::cout << "lookups: " << first.get() + second.get() << '\n'
            << "purchases: " << db.snapshot().num_edges("buy") << '\n'
            << "taste of 7: " << taste(db, 7).row(0)[1] << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
