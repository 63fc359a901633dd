#include "storage/store/file.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <mutex>
#include <set>
#include <utility>

#include "storage/model/fail.h"

namespace hopyard {
namespace {

constexpr std::uint64_t most_queued = std::uint64_t{4} << 20;

[[noreturn]] void fail_on(std::string_view action, const std::string& path, int error = errno) {
  fail(ErrorCode::storage, "cannot {} {}: {}", action, path,
       std::generic_category().message(error));
}

template <class Call>
auto retrying(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

// The descriptors of exclusive locks. A child points them elsewhere, which drops its share of the
// locks and keeps the numbers taken until their owners close them.
class HeldLocks {
 public:
  static HeldLocks& instance() {
    static HeldLocks* const held = [] {
      pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                     [] { instance().disown_in_child(); });
      return new HeldLocks;
    }();
    return *held;
  }

  void add(int descriptor) {
    const std::lock_guard lock(mutex_);
    descriptors_.insert(descriptor);
  }
  void remove(int descriptor) {
    const std::lock_guard lock(mutex_);
    descriptors_.erase(descriptor);
  }

 private:
  void disown_in_child() {
    const int nothing = ::open("/dev/null", O_RDONLY | O_CLOEXEC);
    for (const int descriptor : descriptors_) dup3(nothing, descriptor, O_CLOEXEC);
    ::close(nothing);
    mutex_.unlock();
  }

  std::mutex mutex_;
  std::set<int> descriptors_;
};

// From the start, so that a fork waits for every ChangeScope before it locks this.
[[maybe_unused]] const HeldLocks& held_locks = HeldLocks::instance();

class FileSpool final : public Spool {
 public:
  explicit FileSpool(const std::string& folder) : file_(File::temporary(folder)) {}

  // The disk is not started on it: most spools are gone before they need to get there.
  void append(std::span<const std::byte> bytes) override {
    file_.write_at(std::exchange(size_, size_ + bytes.size()), bytes);
  }
  Bytes read() override { return file_.map(); }

 private:
  File file_;
  std::uint64_t size_ = 0;
};

}  // namespace

std::optional<File> File::open(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor >= 0) return File(descriptor, path);
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  fail_on("open", path);
}

File File::create(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_on("create", path);
  return {descriptor, path};
}

File File::temporary(const std::string& folder) {
  std::string path = folder + "/scratch-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail_on("create", path);
  unlink(path.c_str());
  return {descriptor, path};
}

File File::edit(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) fail_on("open", path);
  return {descriptor, path};
}

File::File(File&& other) noexcept : descriptor_(-1) { *this = std::move(other); }

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  std::swap(written_, other.written_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File::Status File::status() const {
  struct stat status{};
  if (fstat(descriptor_, &status) != 0) fail_on("examine", path_);
  return {static_cast<std::uint64_t>(status.st_size), status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
          status.st_nlink == 0};
}

Bytes File::map() const {
  const std::size_t size = status().size;
  if (size == 0) return {};
  void* memory = mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor_, 0);
  if (memory == MAP_FAILED) fail_on("map", path_);
  madvise(memory, size, MADV_HUGEPAGE);  // Random reads otherwise wait mostly on page tables.
  return Bytes({static_cast<const std::byte*>(memory), size},
               std::shared_ptr<void>(memory, [size](void* mapped) { munmap(mapped, size); }));
}

void File::read(std::uint64_t offset, std::span<std::byte> out) const {
  while (!out.empty()) {
    const ssize_t count = retrying(
        [&] { return pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset)); });
    if (count <= 0) fail_on("read", path_, count == 0 ? ENODATA : errno);
    out = out.subspan(count);
    offset += count;
  }
}

void File::write(std::span<const std::byte> bytes) {
  write_at(written_, bytes);
  // The disk's queue stays short, so that a commit's sync never waits behind much of this.
  if (written_ > most_queued)
    sync_file_range(descriptor_, 0, static_cast<off_t>(written_ - most_queued),
                    SYNC_FILE_RANGE_WAIT_BEFORE);
  sync_file_range(descriptor_, static_cast<off_t>(written_), std::ssize(bytes),
                  SYNC_FILE_RANGE_WRITE);
  written_ += bytes.size();
}

void File::write_at(std::uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = retrying([&] {
      return pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    if (count < 0) fail_on("write", path_);
    offset += count;
    bytes = bytes.subspan(count);
  }
}

bool File::set_modified(std::int64_t seconds, std::int64_t nanoseconds) const {
  const std::array<timespec, 2> times = {{{0, UTIME_OMIT}, {seconds, nanoseconds}}};
  return futimens(descriptor_, times.data()) == 0;
}

void File::sync() const {
  if (retrying([&] { return fsync(descriptor_); }) != 0) fail_on("sync", path_);
}

bool File::lock(int operation) const {
  if (retrying([&] { return flock(descriptor_, operation); }) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  fail_on("lock", path_);
}

void File::lock_shared() const { lock(LOCK_SH); }

ExclusiveLock::ExclusiveLock(File file) : file_(std::move(file)) {
  HeldLocks::instance().add(file_.descriptor_);
}

ExclusiveLock ExclusiveLock::take(File file) {
  ExclusiveLock lock(std::move(file));
  lock.file_.lock(LOCK_EX);
  return lock;
}

std::optional<ExclusiveLock> ExclusiveLock::try_take(File file) {
  ExclusiveLock lock(std::move(file));
  if (!lock.file_.lock(LOCK_EX | LOCK_NB)) return std::nullopt;
  return lock;
}

ExclusiveLock::~ExclusiveLock() {
  if (file_.descriptor_ < 0) return;
  // Closing is not enough while a child that is about to exec still has the descriptor.
  flock(file_.descriptor_, LOCK_UN);
  HeldLocks::instance().remove(file_.descriptor_);
}

Workspace workspace_in(const std::string& folder, MemoryLimit limit) {
  return {limit, [folder] { return std::make_unique<FileSpool>(folder); }};
}

void make_folder(const std::string& path) {
  const std::string parent = std::filesystem::path(path).parent_path();
  if (!File::open(parent)) make_folder(parent);
  if (mkdir(path.c_str(), 0777) == 0) {
    sync_folder(parent);
  } else if (errno != EEXIST) {
    fail_on("create", path);
  }
}

std::vector<std::string> list_folder(const std::string& path) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  if (error && error.value() != ENOENT) fail_on("list", path, error.value());
  return names;
}

void sync_folder(const std::string& path) {
  const std::optional<File> folder = File::open(path);
  if (!folder) fail_on("sync", path, ENOENT);
  folder->sync();
}

void rename_file(const std::string& from, const std::string& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) fail_on("rename", from);
}

void discard(const std::string& path) noexcept {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace hopyard
