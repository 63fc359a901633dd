#pragma once

#include <hopyard/array.h>

#include <memory>
#include <string>
#include <vector>

#include "storage/model/function_ref.h"
#include "storage/model/workspace.h"

namespace hopyard {

/// Takes the arrays of an index, each from its start to its end, on one thread at a time.
struct IndexOutput {
  template <class Values>
  void append(std::size_t array, const Values& values) const {
    write(array, std::as_bytes(std::span(values.data(), values.size())));
  }

  FunctionRef<void(std::size_t array, std::span<const std::byte>)> write;
  const Workspace& space;
};

using BuildIndex = FunctionRef<void(const IndexOutput&)>;

/// Where a table keeps the indexes that are derived from its columns.
class IndexStore {
 public:
  virtual ~IndexStore() = default;
  /// The `count` arrays of the named index, from `build` unless they are kept already.
  virtual std::vector<Bytes> load(const std::string& name, std::size_t count,
                                  BuildIndex build) const = 0;
};

/// The `count` arrays of an index that only this process has, in spools if there can be any.
std::vector<Bytes> build_privately(std::size_t count, BuildIndex build,
                                   const Workspace& space = {});

inline std::vector<Bytes> load_index(const std::shared_ptr<const IndexStore>& store,
                                     const std::string& name, std::size_t count, BuildIndex build) {
  return store ? store->load(name, count, build) : build_privately(count, build);
}

}  // namespace hopyard
