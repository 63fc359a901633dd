#include "query/language/executor/folds.h"

#include "sampler/rules/combine.h"
#include "storage/model/arrays.h"
#include "storage/model/columns.h"

namespace hopyard {
namespace {

using plan::Fold;
using Groups = std::span<const Grouper::Group>;
using Wide = __int128_t;

// Calls use(group, row) for each row that is not null.
void for_values(Groups groups, const Column& values, auto use) {
  const std::uint8_t* valid = values.valid().empty() ? nullptr : values.valid().data();
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (valid == nullptr || valid[i] != 0) use(groups[i], i);
  }
}

class Counter : public Accumulator {
 public:
  void add(Groups groups, const Column& values, std::size_t count) override {
    counts_.resize(count);
    if (count == 1) {
      counts_[0] += std::ssize(groups) - std::ranges::count(values.valid(), 0);
      return;
    }
    for_values(groups, values, [counts = counts_.data()](auto group, auto) { ++counts[group]; });
  }

  Column finish(std::size_t count) override {
    counts_.resize(count);
    return std::move(counts_);
  }

 private:
  std::vector<std::int64_t> counts_;
};

class DistinctCounter final : public Counter {
 public:
  explicit DistinctCounter(MemoryLimit limit) : pairs_(limit) {}

  void add(Groups groups, const Column& values, std::size_t count) override {
    const Column numbers(groups);
    Buffer<Grouper::Group> fresh;
    for (const std::uint64_t row : pairs_.assign(std::array{numbers, values}).firsts) {
      if (!values.is_null(row)) fresh.push_back(groups[row]);
    }
    Counter::add(fresh, {}, count);
  }

 private:
  Grouper pairs_;
};

class TextExtreme final : public Accumulator {
 public:
  explicit TextExtreme(bool greatest) : greatest_(greatest) {}

  void add(Groups groups, const Column& values, std::size_t count) override {
    best_.resize(count);
    for_values(groups, values, [&](auto group, std::size_t row) {
      const std::string_view text = values.string(row);
      std::optional<std::string>& best = best_[group];
      if (!best || (greatest_ ? text > *best : text < *best)) best = text;
    });
  }

  Column finish(std::size_t count) override {
    best_.resize(count);
    ColumnBuilder column({Kind::string});
    for (const auto& best : best_) best ? column.append_string(*best) : column.append_null();
    return column.finish();
  }

 private:
  bool greatest_;
  std::vector<std::optional<std::string>> best_;
};

// Integers are combined as Wide, and so exactly, and all else as doubles.
template <class Total, Reduce Op>
class Combiner final : public Accumulator {
 public:
  Combiner(Fold fold, DataType input, MemoryLimit limit)
      : is_mean_(fold == Fold::mean),
        type_(plan::fold_type(fold, input, "")),
        width_(std::max(input.dim, 1U)),
        limit_(limit) {}

  void add(Groups groups, const Column& values, std::size_t count) override {
    grow(count);
    const DataType type = values.type();
    if constexpr (std::same_as<Total, Wide>) {
      if (type.kind == Kind::boolean) return add_single<std::uint8_t>(groups, values);
      add_single<std::int64_t>(groups, values);
    } else if (type.is_vector()) {
      Buffer<double> row(width_);
      for_values(groups, values, [&](std::size_t group, std::size_t i) {
        spread_row(values, i, row.data());
        double* totals = &totals_[group * width_];
        for (std::size_t at = 0; at < width_; ++at) totals[at] = combine(totals[at], row[at]);
        ++counts_[group];
      });
    } else if (type.kind == Kind::float32) {
      add_single<float>(groups, values);
    } else {
      add_single<double>(groups, values);
    }
  }

  Column finish(std::size_t count) override {
    grow(count);
    if (type_.kind == Kind::float64) return finish_as<double>();
    if (type_.kind == Kind::float32) return finish_as<float>();
    return type_.kind == Kind::boolean ? finish_as<std::uint8_t>() : finish_as<std::int64_t>();
  }

 private:
  // Past every INT, and small enough that a product with one fits.
  static constexpr Total beyond = std::same_as<Total, Wide>
                                      ? Total(Wide{INT64_MAX} + 2)
                                      : std::numeric_limits<Total>::infinity();

  static Total combine(Total total, Total value) {
    const Total next = combine_numbers(Op, total, value);
    if constexpr (Op == Reduce::prod && std::same_as<Total, Wide>) {
      return std::clamp(next, -beyond, beyond);
    }
    return next;
  }

  void grow(std::size_t count) {
    limit_.require(count, width_ * sizeof(Total));
    counts_.resize(count);
    totals_.resize(count * width_, Op == Reduce::min   ? beyond
                                   : Op == Reduce::max ? -beyond
                                                       : Total(Op == Reduce::prod ? 1 : 0));
  }

  template <class T>
  void add_single(Groups groups, const Column& column) {
    if (counts_.size() == 1) {
      // In registers, so that no row waits for the store of the one before.
      Total total = totals_[0];
      std::uint64_t count = counts_[0];
      for_values(groups, column, [&, values = column.values<T>().data()](auto, std::size_t row) {
        total = combine(total, values[row]);
        ++count;
      });
      std::tie(totals_[0], counts_[0]) = std::pair(total, count);
      return;
    }
    for_values(groups, column,
               [values = column.values<T>().data(), totals = totals_.data(),
                counts = counts_.data()](std::size_t group, std::size_t row) {
                 totals[group] = combine(totals[group], values[row]);
                 ++counts[group];
               });
  }

  template <class T>
  Column finish_as() const {
    ColumnBuilder column(type_);
    std::vector<T> row(width_);
    for (std::size_t group = 0; group < counts_.size(); ++group) {
      if (counts_[group] == 0) {
        column.append_null();
        continue;
      }
      for (std::size_t at = 0; at < width_; ++at) {
        const Total total = totals_[group * width_ + at];
        row[at] = is_mean_ ? static_cast<T>(static_cast<double>(total) / counts_[group])
                           : static_cast<T>(total);
        if (std::is_integral_v<T> && row[at] != total) {
          fail(ErrorCode::argument, "the {} overflows a 64-bit INT",
               Op == Reduce::prod ? "product" : "sum");
        }
      }
      column.append_row(std::as_bytes(std::span(row)));
    }
    return column.finish();
  }

  bool is_mean_;
  DataType type_;
  std::size_t width_;
  MemoryLimit limit_;
  std::vector<Total> totals_;
  std::vector<std::uint64_t> counts_;
};

template <Reduce Op>
std::unique_ptr<Accumulator> make_combiner(Fold fold, DataType input, MemoryLimit limit) {
  const bool is_float =
      input.is_vector() || input.kind == Kind::float32 || input.kind == Kind::float64;
  if (is_float) return std::make_unique<Combiner<double, Op>>(fold, input, limit);
  return std::make_unique<Combiner<Wide, Op>>(fold, input, limit);
}

}  // namespace

std::unique_ptr<Accumulator> Accumulator::make(Fold fold, std::optional<DataType> input,
                                               MemoryLimit limit) {
  if (!input || fold == Fold::count) return std::make_unique<Counter>();
  if (fold == Fold::count_distinct) return std::make_unique<DistinctCounter>(limit);
  if (input->kind == Kind::string) return std::make_unique<TextExtreme>(fold == Fold::max);
  if (fold == Fold::min) return make_combiner<Reduce::min>(fold, *input, limit);
  if (fold == Fold::max) return make_combiner<Reduce::max>(fold, *input, limit);
  if (fold == Fold::prod) return make_combiner<Reduce::prod>(fold, *input, limit);
  return make_combiner<Reduce::sum>(fold, *input, limit);
}

}  // namespace hopyard
