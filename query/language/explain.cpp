#include "query/language/explain.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "storage/model/columns.h"
#include "storage/model/overloaded.h"

namespace hopyard {
namespace {

using Notes = std::vector<std::string>;

std::string on_one_line(std::string_view text) {
  std::string line;
  for (const auto part : std::views::split(text, '\n')) {
    std::string_view own(part);
    own.remove_prefix(std::min(own.find_first_not_of(" \t"), own.size()));
    line += own.substr(0, own.find_last_not_of(" \t\r") + 1);
  }
  return line;
}

void note_limits(Notes& notes, const Limits* limits, const plan::Restrictions& restrictions) {
  if (limits != nullptr && !limits->conditions.empty()) notes.emplace_back("filtered within rows");
  if (!restrictions.cuts.empty()) notes.emplace_back("cut off by time");
  if (!restrictions.conditions.empty()) notes.emplace_back("rows scanned for each path");
  if (!restrictions.excepted.empty() || !restrictions.excluded.empty() ||
      (limits != nullptr && !limits->excluded.empty())) {
    notes.emplace_back("exceptions looked up");
  }
}

class Explainer {
 public:
  Explainer(const Backend& backend, const Profile* profile)
      : schema_(backend.graph().schema), profile_(profile) {}

  void add_source(const plan::Source& source) {
    const char* elements =
        std::holds_alternative<plan::PathNode>(source.element) ? "nodes" : "edges";
    const Notes notes = {
        fmt::format("{} {}", source.ids != nullptr ? "look up" : "scan", elements)};
    add(&source, on_one_line(source.text), notes);
  }

  void add_stage(const plan::Stage& stage) {
    using enum plan::Stage::Pace;
    for (const plan::Step& step : stage.steps) {
      const bool is_late = static_cast<std::size_t>(&step - stage.steps.data()) >= stage.split;
      add_step(step, "", is_late ? stage.pace : whole);
    }
    if (!stage.output.text.empty()) {
      add(&stage.output, on_one_line(stage.output.text), describe(stage.output, stage.pace));
    } else {
      add(&stage.output, "", {"list rows"});
    }
  }

  Table finish() {
    Table table = {{"step", steps_.finish()}, {"how", hows_.finish()}};
    if (profile_ == nullptr) return table;
    table.insert(table.end(), {{"rows", rows_.finish()}, {"milliseconds", times_.finish()}});
    return table;
  }

 private:
  void add(const void* part, std::string_view text, const Notes& notes) {
    steps_.append_string(text);
    hows_.append_string(fmt::to_string(fmt::join(notes, ", ")));
    if (profile_ == nullptr) return;
    const auto entry = profile_->entries.find(part);
    if (entry == profile_->entries.end()) {
      rows_.append_null();
      times_.append_null();
    } else {
      rows_.append_value(static_cast<std::int64_t>(entry->second.rows));
      times_.append_value(std::round(entry->second.time.count() * 1000) / 1000);
    }
  }

  void add_step(const plan::Step& step, const std::string& indent, plan::Stage::Pace pace) {
    if (const auto* each = std::get_if<plan::Each>(&step.action)) {
      for (const auto [number, branch] : std::views::enumerate(each->branches)) {
        for (const plan::Step& own : branch) {
          add_step(own, fmt::format("{}{}: ", indent, number + 1), pace);
        }
      }
      return;
    }
    if (step.is<plan::Name>()) return;
    Notes notes = describe(step);
    if (pace == plan::Stage::Pace::pieces) notes.emplace_back("in pieces");
    if (pace == plan::Stage::Pace::fused) notes.emplace_back("fused with the next");
    add(&step, indent + (step.is<plan::Join>() ? "each" : on_one_line(step.text)), notes);
  }

  std::string names_of(std::span<const Relation> relations) const {
    const auto name = [&](Relation relation) { return relation_name(schema_, relation); };
    return fmt::to_string(fmt::join(relations | std::views::transform(name), " then "));
  }

  Notes describe(const plan::Traverse& traverse) const {
    // In the order of Strategy.
    constexpr std::array strategies = {"uniform", "weighted", "topk", "latest", "labor", "full"};
    Notes notes;
    for (const Hop& hop : traverse.hops) {
      const std::string edge = relation_name(schema_, hop.relation);
      notes.push_back(hop.fanout == all_neighbors
                          ? "follow all " + edge
                          : fmt::format("draw {} {} {}", hop.fanout,
                                        strategies[std::to_underlying(hop.strategy)], edge));
      note_limits(notes, hop.limits.get(), traverse.restrictions);
    }
    return notes;
  }

  static Notes describe(const plan::Sample& sample) {
    const auto* form = std::get_if<plan::Sample::Neighborhood>(&sample.form);
    if (form == nullptr) return {std::holds_alternative<WalkPlan>(sample.form) ? "walk" : "induce"};
    Notes notes = {form->negatives ? "draw negatives and a subgraph" : "draw a subgraph"};
    note_limits(notes, &form->limits, form->restrictions);
    return notes;
  }

  static std::string describe(const plan::Order& order) {
    return order.limit == SIZE_MAX ? "sort" : fmt::format("keep the best {}", order.limit);
  }

  Notes describe(const plan::Step& step) const {
    const Overloaded notes{
        [&](const plan::Traverse& own) { return describe(own); },
        [&](const plan::Sample& own) { return describe(own); },
        [&](const plan::Order& own) { return Notes{describe(own)}; },
        [](const plan::Negatives& own) {
          return Notes{fmt::format("draw {} negatives", own.drawing.k)};
        },
        [&](const plan::Filter&) {
          return Notes{step.text.empty() ? "skip what is gone" : "filter"};
        },
        [](const plan::Dedup&) { return Notes{"keep the first of each"}; },
        [](const plan::Limit& own) { return Notes{fmt::format("stop at {}", own.count)}; },
        [](const plan::Shuffle&) { return Notes{"shuffle"}; },
        [](const auto&) { return Notes{"combine the branches"}; }};
    return std::visit(notes, step.action);
  }

  Notes describe(const plan::Output& output, plan::Stage::Pace pace) const {
    if (const auto* values = std::get_if<plan::Values>(&output.form)) {
      return values->best ? Notes{describe(*values->best), "read their columns"}
                          : Notes{"read columns"};
    }
    const auto* aggregate = std::get_if<plan::Aggregate>(&output.form);
    if (aggregate == nullptr)
      return {pace == plan::Stage::Pace::fused ? "reduce as drawn" : "reduce"};
    if (aggregate->beyond)
      return {"count by the degrees of " + names_of(aggregate->beyond->relations)};
    return {aggregate->only_counts() ? "count" : aggregate->keys.empty() ? "aggregate" : "group"};
  }

  const Schema& schema_;
  const Profile* profile_;
  ColumnBuilder steps_{{Kind::string}};
  ColumnBuilder hows_{{Kind::string}};
  ColumnBuilder rows_{{Kind::int64}};
  ColumnBuilder times_{{Kind::float64}};
};

}  // namespace

Table explain(const plan::Chain& chain, const Backend& backend, const Profile* profile) {
  Explainer explainer(backend, profile);
  explainer.add_source(chain.source);
  for (const plan::Stage& stage : chain.stages) explainer.add_stage(stage);
  return explainer.finish();
}

}  // namespace hopyard
