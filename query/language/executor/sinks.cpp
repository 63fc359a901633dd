#include "query/language/executor/sinks.h"

#include "query/language/executor/folds.h"
#include "query/language/executor/ordering.h"
#include "query/language/executor/path_count.h"
#include "storage/model/columns.h"
#include "storage/model/parallel.h"
#include "storage/model/take.h"

namespace hopyard {
namespace {

// Columns that come in pieces. A single piece is never copied.
class Pieces {
 public:
  explicit Pieces(MemoryLimit limit) : limit_(limit) {}

  std::size_t rows() const { return rows_; }

  void add(std::vector<Column> columns) {
    for (const Column& column : columns) limit_.require(bytes_ += byte_size(column), 1);
    const std::size_t rows = columns[0].size();
    if (rows_ == 0) {
      first_ = std::move(columns);
    } else if (rows != 0) {
      for (const Column& column : std::exchange(first_, {})) {
        builders_.emplace_back(column.type()).append(column);
      }
      for (auto [builder, column] : std::views::zip(builders_, columns)) builder.append(column);
    }
    rows_ += rows;
  }

  // Leaves it empty.
  std::vector<Column> finish() {
    for (ColumnBuilder& builder : builders_) first_.push_back(builder.finish());
    return std::exchange(*this, Pieces(limit_)).first_;
  }

 private:
  MemoryLimit limit_;
  std::size_t rows_ = 0;
  std::size_t bytes_ = 0;
  std::vector<Column> first_;
  std::vector<ColumnBuilder> builders_;
};

std::vector<Column> evaluate(PathRows& rows, const plan::Values& values, MemoryLimit limit) {
  std::vector<Column> columns;
  columns.reserve(values.columns.size());
  for (std::size_t bytes = 0; const auto& column : values.columns) {
    limit.require(bytes += byte_size(columns.emplace_back(rows.evaluate(column.second, limit))), 1);
  }
  return columns;
}

std::vector<Column> evaluate(PathRows& rows, const plan::Order& order, MemoryLimit limit) {
  std::vector<Column> keys;
  keys.reserve(order.keys.size());
  for (const plan::Order::Key& key : order.keys) keys.push_back(rows.evaluate(key.value, limit));
  return keys;
}

std::vector<Column> take_rows(std::span<const Column> columns,
                              std::span<const std::uint64_t> rows) {
  std::vector<Column> taken;
  taken.reserve(columns.size());
  for (const Column& column : columns) taken.push_back(take(column, rows));
  return taken;
}

Table named(const plan::Values& values, std::vector<Column> columns) {
  Table table;
  table.reserve(values.columns.size());
  for (auto [planned, column] : std::views::zip(values.columns, columns)) {
    table.push_back({planned.first, std::move(column)});
  }
  return table;
}

// With an order, each piece gives its best rows, with their keys as further columns.
class ValuesSink final : public Sink {
 public:
  ValuesSink(const Backend& backend, const plan::Values& values)
      : backend_(backend), values_(values), pieces_(backend.limit()) {}

  void take(const Paths& paths) override {
    const MemoryLimit limit = backend_.limit();
    PathRows rows(backend_.graph(), paths);
    if (!values_.best) return pieces_.add(evaluate(rows, values_, limit));
    const std::vector<Column> keys = evaluate(rows, *values_.best, limit);
    const Array<std::uint64_t> best = sort_rows(*values_.best, keys, limit);
    PathRows chosen(backend_.graph(), paths, Slots(rows.slots().at(best)));
    std::vector<Column> columns = evaluate(chosen, values_, limit);
    columns.append_range(take_rows(keys, best));
    is_sorted_ = pieces_.rows() == 0;
    pieces_.add(std::move(columns));
    if (pieces_.rows() / 4 > values_.best->limit) keep_best();
  }

  Table finish() override {
    if (!is_sorted_) keep_best();
    return named(values_, pieces_.finish());
  }

 private:
  void keep_best() {
    const std::vector<Column> columns = pieces_.finish();
    const std::span keys = std::span(columns).subspan(values_.columns.size());
    pieces_.add(take_rows(columns, sort_rows(*values_.best, keys, backend_.limit())));
    is_sorted_ = true;
  }

  const Backend& backend_;
  const plan::Values& values_;
  Pieces pieces_;
  bool is_sorted_ = true;
};

Table results_of(const Backend& backend, const plan::Aggregate& aggregate,
                 std::vector<Column> columns) {
  Table groups;
  groups.reserve(columns.size());
  for (Column& column : columns) groups.push_back({.column = std::move(column)});
  const Paths paths = paths_of(std::move(groups));
  PathRows rows(backend.graph(), paths);
  return named(aggregate.results, evaluate(rows, aggregate.results, backend.limit()));
}

class CountSink final : public Sink {
 public:
  CountSink(const Backend& backend, const plan::Aggregate& aggregate)
      : backend_(backend), aggregate_(aggregate) {
    if (aggregate.beyond) counter_.emplace(backend.graph(), aggregate.beyond->from.type);
  }

  void take(const Paths& paths) override {
    PathRows rows(backend_.graph(), paths);
    count_ += static_cast<std::int64_t>(rows.size());
    if (counter_) counter_->add(rows.nodes(aggregate_.beyond->from.input).to_host());
  }

  Table finish() override {
    if (counter_) count_ = std::move(*counter_).count(aggregate_.beyond->relations);
    return results_of(backend_, aggregate_, {Column{count_}});
  }

 private:
  const Backend& backend_;
  const plan::Aggregate& aggregate_;
  std::int64_t count_ = 0;
  std::optional<PathCounter> counter_;
};

class GroupSink final : public Sink {
 public:
  GroupSink(const Backend& backend, const plan::Aggregate& aggregate)
      : backend_(backend),
        aggregate_(aggregate),
        grouper_(backend.limit()),
        keys_(backend.limit()) {
    for (const auto& [fold, value] : aggregate.folds) {
      accumulators_.push_back(Accumulator::make(
          fold, value ? std::optional(value->expression.type()) : std::nullopt, backend.limit()));
    }
  }

  void take(const Paths& paths) override {
    PathRows rows(backend_.graph(), paths);
    const Array<Grouper::Group> groups = group(rows);
    std::vector<Column> values;
    values.reserve(accumulators_.size());
    for (const auto& [fold, value] : aggregate_.folds) {
      values.push_back(value ? rows.evaluate(*value, backend_.limit()) : Column());
    }
    // Each takes its rows in order, and so on one thread.
    const std::size_t together = groups.size() < 16384 ? values.size() + 1 : 1;
    parallel_for(values.size(), together, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) accumulators_[i]->add(groups, values[i], size());
    });
  }

  Table finish() override {
    std::vector<Column> columns = keys_.finish();
    for (auto& accumulator : accumulators_) columns.push_back(accumulator->finish(size()));
    if (columns.empty()) columns.push_back({0});  // The one row of results that are all constants.
    return results_of(backend_, aggregate_, std::move(columns));
  }

 private:
  std::size_t size() const { return aggregate_.keys.empty() ? 1 : grouper_.size(); }

  Array<Grouper::Group> group(PathRows& rows) {
    if (aggregate_.keys.empty()) return Buffer<Grouper::Group>(rows.size(), 0).finish();
    std::vector<Column> keys;
    keys.reserve(aggregate_.keys.size());
    for (const auto& key : aggregate_.keys) keys.push_back(rows.evaluate(key, backend_.limit()));
    const auto [groups, firsts] = grouper_.assign(keys);
    keys_.add(take_rows(keys, firsts));
    return groups;
  }

  const Backend& backend_;
  const plan::Aggregate& aggregate_;
  Grouper grouper_;
  Pieces keys_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
};

}  // namespace

std::unique_ptr<Sink> Sink::make(const Backend& backend, const plan::Values& values) {
  return std::make_unique<ValuesSink>(backend, values);
}

std::unique_ptr<Sink> Sink::make(const Backend& backend, const plan::Aggregate& aggregate) {
  if (aggregate.only_counts()) return std::make_unique<CountSink>(backend, aggregate);
  return std::make_unique<GroupSink>(backend, aggregate);
}

Paths paths_of(Table table) {
  const std::size_t rows = table[0].column.size();
  return Paths(Level{.shape = {rows}, .table = std::move(table)});
}

Array<Slot> ordered_slots(PathRows& rows, const plan::Order& order, MemoryLimit limit) {
  return rows.slots().at(sort_rows(order, evaluate(rows, order, limit), limit));
}

}  // namespace hopyard
