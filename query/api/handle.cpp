// A handle is four numbers and then the database's path, with a space after each number.
#include <fmt/format.h>
#include <hopyard/database.h>

#include <charconv>

#include "gpu/gpu.h"
#include "query/api/access.h"
#include "query/api/local_snapshot.h"
#include "storage/model/fail.h"
#include "storage/snapshot/follower.h"

namespace hopyard {

std::string LocalSnapshot::handle() const {
  require_owner(caller_, "take a handle");
  if (backend_->graph().is_view) {
    fail(ErrorCode::state, "a view has no handle; take that of its snapshot, and view it again");
  }
  const auto [path, identity, generation, version] = VersionHandle::of(backend_->graph());
  return fmt::format("{} {} {} {} {}", identity, generation, version, backend_->limit().bytes(),
                     path);
}

Snapshot open_snapshot(std::string_view handle, const SnapshotOptions& options) {
  VersionHandle named;
  std::uint64_t limit = 0;
  std::string_view rest = handle;
  for (std::uint64_t* number : {&named.identity, &named.generation, &named.version, &limit}) {
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), *number);
    if (error != std::errc() || end == rest.end() || *end != ' ') {
      fail(ErrorCode::argument, "{} is no handle of a snapshot", in_quotes(handle));
    }
    rest = {end + 1, rest.end()};
  }
  named.path = rest;
  const Device* device = Device::find(options.device);
  detail::SharedBackend backend =
      make_backend(named.open(), MemoryLimit(limit), device, options.device_memory);
  backend->load_rows();
  return make_snapshot(std::move(backend), Caller::owner);
}

}  // namespace hopyard
