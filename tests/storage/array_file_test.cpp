#include "storage/snapshot/array_file.h"

#include <numeric>

#include "storage/snapshot/index_files.h"
#include "tests/support/expectations.h"
#include "tests/support/scratch_folder.h"

namespace hopyard {
namespace {

TEST(ArrayFile, ReadsBackWhatWasAppendedInPiecesOfAnySize) {
  const ScratchFolder folder;
  std::vector<std::uint32_t> values(1'500'000);
  std::iota(values.begin(), values.end(), 0);
  ArrayWriter writer(folder / "a");
  writer.append<std::uint32_t>(std::span(values).first(3));
  writer.append<std::uint32_t>(std::span(values).subspan(3));
  EXPECT_FALSE(map_array(folder / "a"));
  writer.finish();
  EXPECT_TRUE(std::ranges::equal(map_array(folder / "a")->as<std::uint32_t>(), values));
}

TEST(ArrayFile, ACopyIsSoundButAnEditOrATruncationIsNot) {
  const ScratchFolder folder;
  write_array(folder / "a", std::as_bytes(std::span("some bytes")));
  for (const char* copy : {"copied", "edited", "cut"})
    std::filesystem::copy(folder / "a", folder / copy);
  std::fstream(folder / "edited", std::ios::in | std::ios::out) << 'S';
  std::filesystem::resize_file(folder / "cut", 40);
  EXPECT_TRUE(map_array(folder / "copied"));
  EXPECT_FALSE(map_array(folder / "edited"));
  EXPECT_FALSE(map_array(folder / "cut"));
}

TEST(IndexFiles, BuildsOnceWhereItCanWriteAndEachTimeWhereItCannot) {
  const ScratchFolder folder;
  int builds = 0;
  const auto load = [&](const std::string& path) {
    const auto build = [&](const IndexOutput& out) { out.append(0, std::vector{++builds}); };
    return IndexFiles(path, {}).load("index", 1, build)[0].as<int>()[0];
  };
  EXPECT_EQ(load(folder.path()), 1);
  EXPECT_EQ(load(folder.path()), 1);
  EXPECT_EQ(load(folder / "gone"), 2);
  EXPECT_EQ(load(folder / "gone"), 3);
}

}  // namespace
}  // namespace hopyard
