#pragma once

#include <chrono>
#include <map>

#include "query/language/executor/draws.h"
#include "storage/model/function_ref.h"

namespace hopyard {

/// What the parts of a plan gave and took, by their address.
struct Profile {
  struct Entry {
    std::size_t rows = 0;
    std::chrono::duration<double, std::milli> time{};
  };

  /// Runs work(), and charges its time to the part, if there is a profile.
  static auto timed(Profile* profile, const void* part, auto work) {
    if (profile == nullptr) return work();
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    profile->entries[part].time += std::chrono::steady_clock::now() - start;
    return result;
  }

  std::map<const void*, Entry> entries;
};

/// Runs the steps of one stage. Throws LocatedError.
class Runner {
 public:
  using Steps = std::span<const plan::Step>;

  /// Fills `aliases` with what the steps name, unless they see only a piece of it.
  Runner(const Backend& backend, std::uint64_t seed, std::span<Named> aliases,
         Profile* profile = nullptr)
      : draws_{backend, seed, aliases}, aliases_(aliases), profile_(profile) {}

  Paths whole(Paths paths, Steps steps);
  /// Gives `use` the same paths in pieces, at least one, and makes none that a limit would drop.
  /// The steps must be ones that need not see all paths.
  void in_pieces(const Paths& paths, Steps steps, FunctionRef<void(const Paths&)> use);
  /// Runs the stage's steps from `first`, at its pace, and gives its rows.
  Table finish(const plan::Stage& stage, const Paths& paths, std::size_t first);

  /// Those of the last Each, for its Join.
  std::vector<SharedLevel> branch_ends;

 private:
  class Flow;
  struct Progress;

  Paths apply(const plan::Step& step, const Paths& paths, Progress& progress);
  Paths perform(const plan::Step& step, const Paths& paths, Progress& progress);
  Paths scan(const Paths& source, Steps steps);
  Table make_rows(const plan::Stage& stage, const Paths& paths, Steps steps);
  Paths counted(const plan::Step& step, Paths paths);

  Draws draws_;
  std::span<Named> aliases_;
  Profile* profile_;
  bool is_split_ = false;
};

}  // namespace hopyard
