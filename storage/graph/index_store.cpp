#include "storage/graph/index_store.h"

#include "storage/model/buffer.h"

namespace hopyard {

std::vector<Bytes> build_privately(std::size_t count, BuildIndex build, const Workspace& space) {
  std::vector<Buffer<std::byte>> buffers(count);
  std::vector<std::unique_ptr<Spool>> spools(count);
  if (space.make_spool) std::ranges::generate(spools, space.make_spool);
  const auto write = [&](std::size_t array, std::span<const std::byte> bytes) {
    spools[array] ? spools[array]->append(bytes) : buffers[array].append(bytes);
  };
  build({write, space});
  std::vector<Bytes> arrays(count);
  for (std::size_t i = 0; i < count; ++i) {
    arrays[i] = spools[i] ? spools[i]->read() : buffers[i].finish();
  }
  return arrays;
}

}  // namespace hopyard
