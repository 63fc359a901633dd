// The writer's work that makes a new generation: imports, large commits and compaction.
#include <boost/scope/scope_exit.hpp>

#include <ranges>

#include "storage/commit/import_all.h"
#include "storage/commit/writer.h"
#include "storage/model/parallel.h"
#include "storage/snapshot/array_file.h"
#include "storage/store/records.h"

namespace hopyard {
namespace {

// Doubles with each failure. An eighth of it lies between looks at whether a generation can go.
constexpr auto upkeep_pause = std::chrono::seconds(2);
constexpr auto longest_pause = std::chrono::seconds(256);
// Compaction catches up with so many commits while it holds the others back.
constexpr std::size_t few_entries = 16;
constexpr int most_catch_ups = 8;

// So that readers of the rows that are in use do not wait for all that came during a compaction.
void build_rows_like(const Graph& graph, const Graph& in_use) {
  for (std::size_t i = 0; i < graph.edges.size(); ++i) {
    const std::shared_ptr<RowVersions>& used = in_use.edges[i]->changes().rows;
    const bool is_new = &graph.edges[i]->base() != &in_use.edges[i]->base();
    for (const bool reverse : {false, true}) {
      if (is_new && used && used->is_read(reverse)) graph.edges[i]->rows(reverse);
    }
  }
}

}  // namespace

std::vector<ImportReport> Writer::import_all(std::span<const ImportCall> imports, Watch& watch) {
  std::vector<ImportReport> reports;
  if (imports.empty()) return reports;
  std::vector<OpenSource> sources;
  for (const ImportCall& call : imports) {
    const Watched watched(&watch);
    sources.emplace_back(call.import.source, workspace_in(folder_.path(), folder_.base().limit()));
  }
  const auto attempt = [&](bool is_thorough) {
    const auto write = [&](Draft& draft, LiveGraph& live) {
      std::vector<PlannedImport> planned;
      for (auto [call, source] : std::views::zip(imports, sources))
        planned.push_back({call, source, is_thorough});
      reports = draft_imports(draft, live, planned);
    };
    // The store makes the commit durable, so the first sample need not wait for the base too.
    const LateSyncs late_syncs;
    commit_generation(write, &watch);
  };
  // Types are guessed from the start of each source, where all can be read again.
  try {
    attempt(std::ranges::any_of(sources, &OpenSource::is_stream));
  } catch (const GuessFailed&) {
    attempt(true);
  }
  return reports;
}

// Runs work that needs `generating_`, and again if it met damaged files, once they are rebuilt.
void Writer::with_repair(FunctionRef<void()> work) {
  for (bool is_again = false;; is_again = true) {
    const std::lock_guard generating(generating_);
    if (const std::lock_guard committing(committing_); is_broken_) {
      if (!lock_) fail(ErrorCode::state, "the database is closed");
      reopen();
    }
    try {
      work();
      if (!is_broken_ && head_->base.retire()) ask_for_upkeep();
      return;
    } catch (const DamagedFiles&) {
      is_broken_ = true;
      if (is_again) throw;
    } catch (...) {
      if (!is_broken_) head_->base.retire();
      throw;
    }
  }
}

void Writer::commit_generation(Write write, Watch* watch) {
  const Watched unwatched(nullptr);
  with_repair([&] {
    std::unique_lock committing(committing_);
    if (is_broken_) reopen();
    const std::uint64_t version = head_->live.version() + 1;
    std::exception_ptr failure;
    try {
      drafting_thread_ = std::this_thread::get_id();
      const boost::scope::scope_exit done([&] { drafting_thread_ = std::thread::id(); });
      Draft draft(head_->base, head_->store, *latest(), version);
      LiveGraph live = head_->live;
      {
        const Watched watched(watch);
        write(draft, live);
        draft.refresh();
        Watched::check_at_once();
      }
      TailWriter tail = TailWriter::create(draft.next->tail_path());
      tail.add(head_->entries_after(0, draft.catalog));
      return install(draft, std::move(tail), draft.next->live({&live}), committing);
    } catch (...) {
      failure = std::current_exception();
    }
    head_->live.undo();
    if (!is_broken_) std::rethrow_exception(failure);
    // The store knows whether the commit happened, and the caller is told the same.
    try {
      reopen();
    } catch (const Error& error) {
      fail(error.code(),
           "{}; whether the commit was stored shows when the database next opens or writes",
           error.what());
    }
    if (latest()->version != version) std::rethrow_exception(failure);
  });
}

void Writer::fold_log(bool all_that_changed) {
  std::unique_lock committing(committing_);
  if (is_broken_) reopen();
  const std::vector<std::uint32_t> serials = head_->due_types(all_that_changed);
  if (serials.empty()) return;
  const std::shared_ptr<const Graph> from = latest();
  committing.unlock();

  Draft draft(head_->base, head_->store, *from, from->version);
  for (const std::uint32_t serial : serials) draft.fold(serial);
  draft.change.finish_files();
  draft.refresh();
  draft.next->build_indexes_of(*from->generation);
  TailWriter tail = TailWriter::create(draft.next->tail_path());
  LiveGraph live = draft.next->live();
  std::uint64_t seen = 0;
  for (int round = 0;; ++round) {
    committing.lock();
    if (is_broken_) fail(ErrorCode::storage, "a commit failed during the compaction; try again");
    const std::vector<LogEntry> entries = head_->entries_after(seen, draft.catalog);
    const bool is_last = (round != 0 && entries.size() <= few_entries) || round == most_catch_ups;
    seen = last_commit_;
    if (!is_last) committing.unlock();
    tail.add(entries);
    for (const LogEntry& entry : entries) live.replay(decode_log_record(entry.record));
    if (is_last) break;
    tail.sync();
    build_rows_like(live.current(), *latest());
  }
  install(draft, std::move(tail), draft.next->live({&head_->live, &live}), committing);
}

// Unlocks, once it has succeeded.
void Writer::install(Draft& draft, TailWriter tail, LiveGraph live,
                     std::unique_lock<std::mutex>& committing) {
  const Watched unwatched(nullptr);
  live.keep(std::max(draft.catalog.version, last_commit_));
  head_->base.stage(*draft.next, tail);
  std::vector<LogEntry> folded;
  const std::shared_ptr<const Graph> replaced = latest();  // To free it outside the lock.
  try {
    folded = head_->install(draft, std::move(tail), std::move(live));
    publish();
  } catch (...) {
    is_broken_ = true;
    throw;
  }
  committing.unlock();
  try {
    head_->store.erase(folded);
    head_->store.reclaim();
  } catch (const Error&) {
    is_broken_ = true;  // The commit stands whether or not its space comes back now.
  }
}

void Writer::ask_for_upkeep() {
  const std::lock_guard lock(queue_mutex_);
  if (std::exchange(is_upkeep_asked_, true) || is_closing_) return;
  if (!upkeep_.joinable()) upkeep_ = std::jthread(std::bind_front(&Writer::keep_up, this));
  upkeep_asked_.notify_one();
}

void Writer::keep_up(const std::stop_token& stop) {
  work_alone();
  std::unique_lock lock(queue_mutex_);
  for (auto pause = upkeep_pause; upkeep_asked_.wait(lock, stop, [&] {
         return is_upkeep_asked_;
       }) && !stop.stop_requested();) {
    is_upkeep_asked_ = false;
    lock.unlock();
    const std::uint64_t before = latest()->generation->number;
    bool has_failed = false;
    try {
      with_repair([&] { fold_log(false); });
    } catch (const std::exception&) {
      has_failed = true;  // Commits go on meanwhile, and compact() says what is wrong.
    }
    pause = has_failed ? std::min(2 * pause, longest_pause) : upkeep_pause;
    lock.lock();
    if (latest()->generation->number == before) {
      upkeep_asked_.wait_for(lock, stop, has_failed ? pause : upkeep_pause / 8,
                             [] { return false; });
    }
  }
}

}  // namespace hopyard
