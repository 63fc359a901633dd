#include "query/language/executor/runner.h"

#include <deque>

#include "query/language/executor/ordering.h"
#include "query/language/executor/restrictions.h"
#include "query/language/executor/selections.h"
#include "query/language/executor/sinks.h"
#include "query/language/executor/tables.h"
#include "sampler/adjacency.h"
#include "sampler/layers.h"
#include "sampler/rules/random.h"
#include "storage/model/overloaded.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

// On the CPU a piece stays in the cache, and on a device it is worth the launches.
constexpr std::size_t cpu_piece = std::size_t{1} << 17;
constexpr std::size_t device_piece = std::size_t{1} << 22;
// Ahead of a limit, pieces start this small and double.
constexpr std::size_t first_piece = 1024;

// What a slot may take while it flows, with the columns that are read for it.
std::size_t bytes_in_flow(const Graph& graph) {
  return graph.memo.get("bytes in flow", [&] {
    std::size_t widest = 256;
    const auto measure = [&](const std::vector<StoredColumn>& columns) {
      for (const StoredColumn& column : columns) {
        std::size_t bytes = column.base().bytes().size();
        if (column.changes() != nullptr) bytes += column.changes()->appended.bytes().size();
        widest = std::max(widest, bytes / (column.size() + 1));
      }
    };
    for (const auto& nodes : graph.nodes) measure(nodes->columns);
    for (const auto& edges : graph.edges) measure(edges->data().columns);
    return 4 * widest;
  });
}

}  // namespace

// What a step has done with earlier pieces.
struct Runner::Progress {
  std::uint64_t count = 0;  // The paths that a limit let pass, or the slots that were drawn for.
  Deduplicator seen;
};

// Takes pieces depth first, so that every step meets its paths in order.
class Runner::Flow {
 public:
  Flow(Runner& runner, Steps steps, FunctionRef<void(const Paths&)> use)
      : runner_(runner), backend_(runner.draws_.backend), use_(use) {
    for (const plan::Step& step : steps) {
      const auto* traverse = std::get_if<plan::Traverse>(&step.action);
      for (std::size_t hop = 0; hop < (traverse != nullptr ? traverse->hops.size() : 1); ++hop) {
        stations_.emplace_back(&step, hop);
      }
      if (step.is<plan::Limit>()) piece_ = first_piece;
      // Pieces would grind through the padding of what can never fit.
      if (traverse != nullptr) {
        blaming(step.offset, [&] { require_room(0, 1, traverse->hops, backend_.limit()); });
      }
    }
    most_ = std::clamp(backend_.limit().bytes() / bytes_in_flow(backend_.graph()), std::size_t{1},
                       backend_.device() != nullptr ? device_piece : cpu_piece);
    piece_ = std::min(piece_, most_);
  }

  void start(const Paths& paths) {
    split(paths, 0, [&](std::size_t) { return piece_; }, [&](const Paths& own) { pass(0, own); });
  }

 private:
  struct Station {
    const plan::Step* step;
    std::size_t hop;
    Progress progress;
  };

  // Calls use() with pieces of size(first) paths, until a limit at or after the station is full.
  void split(const Paths& paths, std::size_t station, auto size, auto use) {
    std::size_t first = 0;
    do {
      Watched::check();
      const std::size_t count = paths.count == 0 ? 0 : std::min(size(first), paths.count - first);
      runner_.is_split_ |= count != paths.count;
      use(paths.part(first, count));
      first += count;
      piece_ = std::min(2 * piece_, most_);
    } while (first < paths.count && closed_ <= station);
  }

  void pass(std::size_t at, Paths paths) {
    for (; at < stations_.size(); ++at) {
      auto& [step, hop, progress] = stations_[at];
      if (step->is<plan::Traverse, plan::Negatives>()) return draw(at, paths);
      paths = runner_.apply(*step, paths, progress);
      const auto* limit = std::get_if<plan::Limit>(&step->action);
      if (limit != nullptr && progress.count == limit->count) closed_ = std::max(closed_, at + 1);
    }
    use_(paths);
  }

  void draw(std::size_t at, const Paths& paths) {
    auto& [step, hop, progress] = stations_[at];
    const auto* traverse = std::get_if<plan::Traverse>(&step->action);
    const auto* negatives = std::get_if<plan::Negatives>(&step->action);
    const std::size_t width =
        traverse != nullptr ? traverse->hops[hop].fanout : negatives->drawing.k;
    const auto timed = [&](auto work) {
      return blaming(step->offset, [&] { return Profile::timed(runner_.profile_, step, work); });
    };
    Array<std::int64_t> degrees;
    if (traverse != nullptr && traverse->hops[hop].fanout == all_neighbors) {
      degrees = timed([&] {
        const Graph& graph = backend_.graph();
        return row_sizes(graph, traverse->hops[hop].relation,
                         PathRows::padded(graph, paths).nodes(start_of(*traverse, hop)).to_host());
      });
    }
    const auto size = [&](std::size_t first) {
      if (!degrees.empty()) return rows_within(std::span(degrees).subspan(first), piece_);
      return piece_ / std::max<std::size_t>(width, 1) + 1;
    };
    split(paths, at, size, [&](const Paths& own) {
      const std::uint64_t drawn = std::exchange(progress.count, progress.count + own.count);
      const Paths longer = timed([&] {
        return traverse != nullptr ? runner_.draws_.traverse(*traverse, hop, 1, own, drawn)
                                   : runner_.draws_.negatives(*negatives, own, drawn);
      });
      const bool is_last = traverse == nullptr || hop + 1 == traverse->hops.size();
      pass(at + 1, is_last ? runner_.counted(*step, longer) : longer);
    });
  }

  Runner& runner_;
  const Backend& backend_;
  FunctionRef<void(const Paths&)> use_;
  std::deque<Station> stations_;
  std::size_t piece_ = SIZE_MAX;
  std::size_t most_ = 0;
  std::size_t closed_ = 0;  // The stations before this one need take no more.
};

Paths Runner::counted(const plan::Step& step, Paths paths) {
  if (profile_ != nullptr) {
    profile_->entries[&step].rows += PathRows(draws_.backend.graph(), paths).size();
  }
  return paths;
}

Paths Runner::apply(const plan::Step& step, const Paths& paths, Progress& progress) {
  Watched::check();
  return counted(step, blaming(step.offset, [&] {
                   return Profile::timed(profile_, &step,
                                         [&] { return perform(step, paths, progress); });
                 }));
}

Paths Runner::perform(const plan::Step& step, const Paths& paths, Progress& progress) {
  const Backend& backend = draws_.backend;
  const auto rows = [&] { return PathRows(backend.graph(), paths); };
  const auto keep = [&](Array<Slot> slots) {
    return paths.kept(std::move(slots), step.keeps_shape);
  };
  const Overloaded actions{
      [&](const plan::Traverse& own) { return draws_.traverse(own, 0, own.hops.size(), paths); },
      [&](const plan::Negatives& own) { return draws_.negatives(own, paths); },
      [&](const plan::Filter& own) { return keep(rows().select(own.condition)); },
      [&](const plan::Dedup& own) {
        PathRows real = rows();
        return keep(progress.seen.select(backend, own, real));
      },
      [&](const plan::Limit& own) {
        if (own.is_batch)
          return as_batch(backend.graph(), paths.part(0, std::min(own.count, paths.count)));
        const Slots first = rows().slots().prefix(own.count - progress.count);
        progress.count += first.size();
        return first.size() == paths.count ? paths : keep(first.list());
      },
      [&](const plan::Order& own) {
        PathRows real = rows();
        return paths.reordered(ordered_slots(real, own, backend.limit()));
      },
      [&](const plan::Shuffle& own) {
        backend.limit().require(paths.count, 2 * sizeof(Slot));
        const std::uint64_t key =
            derive_key(purpose_key(draws_.seed, Purpose::shuffle), own.number);
        return paths.reordered(shuffled(rows().slots().list(), key));
      },
      [&](const plan::Name& own) {
        if (is_split_) return paths;
        Paths named = paths;
        for (std::size_t i = 0; i < own.later_hops; ++i) named = Paths(named.tip->parent);
        aliases_[own.alias] = NamedPaths{std::move(named), own.element};
        return paths;
      },
      [&](const plan::Each& own) {
        std::vector<SharedLevel> ends;
        ends.reserve(own.branches.size());
        for (const Steps branch : own.branches) ends.push_back(whole(paths, branch).tip);
        branch_ends = std::move(ends);
        return paths;
      },
      [&](const plan::Join&) { return join_branches(backend, paths, branch_ends); },
      [&](const plan::Sample& own) {
        aliases_[own.aliases[0]] = draws_.sample(own, paths);
        for (const std::size_t alias : own.aliases | std::views::drop(1)) {
          aliases_[alias] = aliases_[own.aliases[0]];
        }
        return paths;
      }};
  return std::visit(actions, step.action);
}

// A large source is read in pieces, so that a limit ends it early.
Paths Runner::scan(const Paths& source, Steps steps) {
  const bool was_split = is_split_;
  Buffer<Slot> kept;
  in_pieces(source, steps, [&](const Paths& piece) {
    kept.append(PathRows(draws_.backend.graph(), piece).slots_at(*source.tip).list());
    draws_.backend.limit().require(kept.size(), sizeof(Slot));
  });
  is_split_ = was_split;
  return source.kept(kept.finish(), false);
}

Paths Runner::whole(Paths paths, Steps steps) {
  if (!paths.tip->parent && paths.count > first_piece) {
    const Steps selecting(steps.begin(), std::ranges::find_if(steps, [](const plan::Step& step) {
                            return step.keeps_shape || step.is_batch() ||
                                   !step.is<plan::Filter, plan::Dedup, plan::Limit>();
                          }));
    if (!selecting.empty()) paths = scan(paths, selecting);
    steps = steps.subspan(selecting.size());
  }
  for (const plan::Step& step : steps) {
    Progress progress;
    paths = apply(step, paths, progress);
  }
  return paths;
}

void Runner::in_pieces(const Paths& paths, Steps steps, FunctionRef<void(const Paths&)> use) {
  Flow(*this, steps, use).start(paths);
}

Table Runner::make_rows(const plan::Stage& stage, const Paths& paths, Steps steps) {
  const Backend& backend = draws_.backend;
  const auto timed = [&](auto work) { return Profile::timed(profile_, &stage.output, work); };
  const Overloaded outputs{
      [&](const plan::EmbeddingAgg& own) {
        return timed([&] {
          if (steps.empty()) return embedding_table(backend, own, paths);
          return embedding_table(backend, own, paths,
                                 draws_.aggregate(std::get<plan::Traverse>(steps[0].action), paths,
                                                  own.stored->second, own.reduce));
        });
      },
      [&](const plan::SampledRows& own) {
        return timed([&] { return sampled_table(backend, own, aliases_[own.alias]); });
      },
      [&](const auto& own) {
        const std::unique_ptr<Sink> sink = Sink::make(backend, own);
        const auto take = [&](const Paths& piece) { timed([&] { return sink->take(piece), 0; }); };
        stage.pace == plan::Stage::Pace::pieces ? in_pieces(paths, steps, take) : take(paths);
        return timed([&] { return sink->finish(); });
      }};
  return std::visit(outputs, stage.output.form);
}

Table Runner::finish(const plan::Stage& stage, const Paths& paths, std::size_t first) {
  const Steps steps = stage.steps;
  const std::size_t split = std::max(first, stage.split);
  const Paths start = whole(paths, steps.subspan(first, split - first));
  Table table =
      blaming(stage.output.offset, [&] { return make_rows(stage, start, steps.subspan(split)); });
  if (profile_ != nullptr) profile_->entries[&stage.output].rows = table[0].column.size();
  return table;
}

}  // namespace hopyard
