// What the files that bind the steps of one chain share. Each bind_ function is given the call that
// was just taken, and takes any later ones that describe it. All throw LocatedError.
#pragma once

#include "query/language/binder/arguments.h"
#include "query/language/binder/path_scope.h"
#include "query/language/binder/steps.h"

namespace hopyard {

/// What outlasts a branch of `each`.
struct ChainState {
  plan::Chain plan;
  std::size_t levels = 0;
  std::size_t shuffles = 0;
  /// These two bound the plan, which short text could otherwise make deep or wide.
  std::size_t steps = 0;
  std::size_t implied_columns = 0;
  /// What each path ended in before it first forked.
  std::optional<plan::Element> seed;
  /// The `before` steps that no hop has obeyed.
  std::vector<Offset> idle_cuts;
  /// Those of the aliases that name edges, with the edges' type.
  std::vector<std::pair<std::size_t, std::uint32_t>> edge_aliases;
};

/// What holds for every later hop.
struct StandingLimits {
  std::vector<plan::TimeCut> cuts;
  std::vector<Excluded> pairs;
  std::vector<std::pair<std::size_t, std::uint32_t>> aliases;  ///< As in ChainState.

  bool empty() const { return cuts.empty() && pairs.empty() && aliases.empty(); }
};

/// The main chain, or a branch.
struct Binding {
  const Graph& graph;
  const ExpressionBinder& values;
  ChainState& chain;
  StepCursor calls;
  PathScope scope;
  std::vector<plan::Step> steps;
  StandingLimits standing;
  bool keeps_shape = false;

  void add(decltype(plan::Step::action) action, const ast::Call& first);
  /// As PathScope::all_columns.
  plan::Values all_columns(Offset offset) const;
  void note_fork() {
    if (!chain.seed) chain.seed = scope.here();
  }
  /// The argument's value, if it was given.
  template <class T>
  std::optional<T> option(const Arguments& arguments, std::string_view name) const {
    const ast::Expr* given = arguments.find(name);
    return given != nullptr ? std::optional(values.one<T>(*given)) : std::nullopt;
  }
  /// What parse() makes of a string argument, or of `otherwise`.
  auto choice(const Arguments& arguments, std::string_view name, std::string_view otherwise,
              auto parse) const {
    const ast::Expr* given = arguments.find(name);
    if (given == nullptr) return parse(otherwise);
    return blaming(given->offset, [&] { return parse(values.one<std::string>(*given)); });
  }
  std::size_t count(const ast::Expr& expr, std::string_view what, std::int64_t least = 0) const;
  /// Edge names, each of which exists.
  std::vector<std::string> edge_names(const ast::Expr& expr) const;
  /// Takes a name for the result, and gives its number.
  std::size_t new_alias(const ast::Call& call);
};

// In row_steps.cpp.
const ast::Expr& condition_of(const ast::Call& call);
/// The element that an `except` names, which the one here is compared with.
std::pair<plan::Element, plan::Element> bind_excepted(const Binding& binding,
                                                      const ast::Call& call);
/// Returns false for a call that neither drops paths nor orders them.
bool bind_row_step(Binding& binding, StepKind kind, const ast::Call& call);

// In limit_binder.cpp.
/// The named arguments of a hop.
std::span<const std::string_view> hop_options();
/// Adds a following `by` to the arguments, and reads how to draw.
HopRules bind_rules(Binding& binding, Arguments& arguments);
/// A `before` step.
void bind_before(Binding& binding, const ast::Call& call);
/// The cut-offs that hold for hops along the relations: those of `before` so far, as a step or
/// among the arguments.
std::vector<plan::TimeCut> bind_cuts(Binding& binding, const Arguments& arguments,
                                     std::span<const Relation> relations);
/// Those cut-offs, and the arguments `where` and `exclude`.
std::pair<Limits, plan::Restrictions> bind_limits(Binding& binding, const Arguments& arguments,
                                                  std::span<const Relation> relations);

// In hop_binder.cpp.
void bind_hop(Binding& binding, StepKind kind, const ast::Call& call);
void bind_metapath(Binding& binding, const ast::Call& call);
void bind_negatives(Binding& binding, StepKind kind, const ast::Call& call);

// In sample_binder.cpp.
/// A subgraph or walks, with their aliases. Gives their rows and the columns of those.
std::pair<plan::SampledRows, std::vector<ColumnDef>> bind_sample(Binding& binding, StepKind kind,
                                                                 const ast::Call& call);

// In output_binder.cpp.
/// A step that turns paths into rows. Gives the columns of those too.
std::pair<plan::Output, std::vector<ColumnDef>> bind_output(Binding& binding, StepKind kind,
                                                            const ast::Call& call);

}  // namespace hopyard
