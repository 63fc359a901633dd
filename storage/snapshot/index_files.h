#pragma once

#include "storage/graph/index_store.h"

namespace hopyard {

/// Keeps indexes as array files in a table's folder, each built once across processes. Where the
/// folder cannot be written, an index stays in private memory.
class IndexFiles final : public IndexStore {
 public:
  IndexFiles(std::string folder, MemoryLimit limit) : folder_(std::move(folder)), limit_(limit) {}
  std::vector<Bytes> load(const std::string& name, std::size_t count,
                          BuildIndex build) const override;

 private:
  std::string folder_;
  MemoryLimit limit_;
};

}  // namespace hopyard
