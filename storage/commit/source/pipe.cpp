#include "storage/commit/source/pipe.h"

#include <boost/scope/unique_fd.hpp>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <filesystem>

#include "storage/model/buffer.h"
#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

constexpr int wait_milliseconds = 50;
constexpr std::size_t block_bytes = std::size_t{2} << 20;

bool is_standard_input(const std::string& path) { return path == "-" || path == "/dev/stdin"; }

}  // namespace

bool is_pipe(const std::string& path) {
  std::error_code unknown;
  return is_standard_input(path) || std::filesystem::is_fifo(path, unknown);
}

InputFile read_pipe(const std::string& path, const Workspace& space) {
  const std::string name = is_standard_input(path) ? "standard input" : path;
  const auto refuse = [&] {
    fail(ErrorCode::storage, "cannot read {}: {}", name, std::generic_category().message(errno));
  };
  const boost::scope::unique_fd input(is_standard_input(path)
                                          ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                          : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!input) refuse();
  const std::unique_ptr<Spool> spool = space.make_spool();
  Buffer<std::byte> block(block_bytes);
  std::size_t total = 0;
  for (ssize_t count = -1; count != 0;) {
    Watched::check();
    Watched::tell("receiving", total, std::nullopt);
    pollfd ready{input.get(), POLLIN, 0};
    if (poll(&ready, 1, wait_milliseconds) <= 0) continue;
    const std::size_t filled = total % block_bytes;
    count = read(input.get(), block.data() + filled, block_bytes - filled);
    if (count < 0 && errno != EINTR && errno != EAGAIN) refuse();
    if (count < 0) continue;
    total += count;
    if (count == 0 || total % block_bytes == 0) spool->append({block.data(), filled + count});
  }
  // Ctrl-C also ends the program that writes, and what came until then is not the whole.
  Watched::check_at_once();
  return {name, spool->read()};
}

}  // namespace hopyard
