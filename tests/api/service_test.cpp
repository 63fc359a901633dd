#include <hopyard/hopyard.h>

#include <filesystem>
#include <thread>

#include "tests/support/expectations.h"
#include "tests/support/scratch_folder.h"

namespace hopyard {
namespace {

class Served : public testing::Test {
 protected:
  Served() {
    db.execute("CREATE NODE n (id INT, v FLOAT[2]); CREATE EDGE e FROM n TO n");
    const std::vector<float> vectors = {1, 2, 3, 4};
    db.import_nodes("n", {{"id", {1, 2}}, {"v", Column::vectors(vectors, 2)}});
  }

  ScratchFolder folder;
  Database db = Database::open(folder / "db");
};

TEST_F(Served, AGuestTouchesNoFile) {
  Database guest = db.guest();
  const std::string file = folder.write("n.csv", "id\n3\n");
  const std::string exporting = "EXPORT n TO '" + folder / "out.csv'";
  const auto refused = ErrorCode::state;
  EXPECT_REFUSED(guest.import_nodes("n", file), refused, "read a file");
  EXPECT_REFUSED(guest.transaction().upsert_nodes("n", file), refused, "read a file");
  EXPECT_REFUSED(guest.guest().execute(exporting), refused, "write a file");
  EXPECT_REFUSED(guest.snapshot().view({}).query(exporting), refused, "write a file");
  EXPECT_REFUSED(guest.snapshot().handle(), refused, "handle");
  EXPECT_REFUSED(guest.backup(folder / "copy"), refused, "back it up");
  EXPECT_FALSE(std::filesystem::exists(folder / "out.csv"));
}

TEST_F(Served, AGuestsBeginIsItsOwn) {
  Database guest = db.guest();
  guest.execute("BEGIN; UPSERT n {id: 3}");
  EXPECT_FALSE(db.in_transaction());
  std::jthread([&] { guest.execute("COMMIT; BEGIN; UPSERT n {id: 4}"); }).join();
  guest.close();
  EXPECT_THAT(integers(db.snapshot().get_nodes("n").ids()), ElementsAre(1, 2, 3));
}

TEST_F(Served, ThreadsOnOneConnectionAndOnTheirOwnSeeWholeCommits) {
  constexpr int threads = 4;
  constexpr int rounds = 50;
  Server server = serve(db, "unix:" + folder / "socket");
  Database shared = connect(server.address(), {.attributes = std::vector<std::string>()});
  const auto work = [&](bool shares) {
    Database own = connect(server.address());
    Database& client = shares ? shared : own;
    for (int round = 0; round < rounds; ++round) {
      Transaction tx = client.transaction();
      tx.add_edges("e", {{"src", {1, 1}}, {"dst", {1, 2}}});
      tx.commit();
      const Snapshot graph = client.snapshot();
      const Layers layers = graph.sample_layers(graph.as_seeds("n", {1}), {"e"}, {all_neighbors});
      EXPECT_EQ(layers.layer_size(1), graph.num_edges("e"));
      EXPECT_THAT(to_vector(layers.layer_nodes(1).embedding_agg(Reduce::mean).values),
                  ElementsAre(2, 3));
    }
  };
  {
    std::vector<std::jthread> all;
    all.reserve(threads);
    for (int i = 0; i < threads; ++i) all.emplace_back(work, i % 2 == 0);
  }
  EXPECT_EQ(db.snapshot().num_edges("e"), 2 * threads * rounds);
  server.stop();
  EXPECT_REFUSED(shared.snapshot(), ErrorCode::connection, "server");
}

}  // namespace
}  // namespace hopyard
