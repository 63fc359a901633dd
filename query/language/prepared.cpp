#include "query/language/prepared.h"

#include "query/language/executor/selections.h"
#include "query/language/optimizer.h"
#include "query/language/run.h"
#include "sampler/rules/random.h"

namespace hopyard {
namespace {

// Lists are never compared, since that may cost more than planning.
bool is_same(const Value& a, const Value& b) {
  const auto equals_b = [&]<class T>(const T& own) {
    if constexpr (std::same_as<T, Column>) {
      return false;
    } else {
      return std::holds_alternative<T>(b) && std::get<T>(b) == own;
    }
  };
  return std::visit(equals_b, a);
}

}  // namespace

PreparedChain::PreparedChain(std::shared_ptr<const Backend> backend, std::string_view text)
    : backend_(std::move(backend)), script_(read_script(text)) {
  const std::vector<ast::Statement>& statements = script_->statements;
  if (statements.size() != 1 || !std::holds_alternative<ast::Chain>(statements[0].form)) {
    fail(ErrorCode::query, "only a single chain can be prepared; run other statements as they are");
  }
  const Parameters none;
  const ExpressionBinder values(none);
  try {
    const std::shared_ptr<const Planned> planned = make_plan(values);
    constant_ = {planned, &planned->chain};
  } catch (const Error&) {
    if (values.used().empty()) throw;
  }
}

std::shared_ptr<const PreparedChain::Planned> PreparedChain::make_plan(
    const ExpressionBinder& values) const {
  const ast::Statement& statement = script_->statements[0];
  const auto planned = std::make_shared<Planned>(showing_errors_in(script_->text, [&] {
    return blaming(statement.offset, [&] {
      return bind_chain(script_, std::get<ast::Chain>(statement.form), backend_->graph(), values);
    });
  }));
  optimize(planned->chain, *backend_);
  for (const std::string& name : values.used()) {
    const Value& value = values.parameters().at(name);
    planned->parameters.emplace_back(name,
                                     std::holds_alternative<Column>(value) ? Column() : value);
  }
  return planned;
}

std::shared_ptr<const plan::Chain> PreparedChain::plan_for(const Parameters& parameters) const {
  if (constant_) return constant_;
  std::shared_ptr<const Planned> planned = latest_;
  const auto is_given = [&](const auto& held) {
    const auto given = parameters.find(held.first);
    return given != parameters.end() && is_same(held.second, given->second);
  };
  if (!planned || !std::ranges::all_of(planned->parameters, is_given)) {
    latest_ = planned = make_plan(ExpressionBinder(parameters));
  }
  return {planned, &planned->chain};
}

Answer PreparedChain::run(const Parameters& parameters, std::uint64_t seed, Watch& watch) const {
  std::shared_ptr<const plan::Chain> chain = plan_for(parameters);
  watch.check();
  const Watched watched(&watch);
  return showing_errors_in(script_->text, [&] {
    Paths source = find_source(*chain, *backend_, parameters);
    return Answer{
        backend_, seed,
        std::make_unique<const ChainRun>(std::move(chain), backend_, seed, std::move(source))};
  });
}

Epoch::Epoch(const PreparedChain& prepared, const Parameters& parameters,
             const BatchOptions& options, Watch& watch)
    : backend_(prepared.backend_),
      chain_(prepared.plan_for(parameters)),
      seed_(seed_or_fresh(options.seed)),
      rank_(options.rank),
      ranks_(options.world_size) {
  const Runner::Steps steps = chain_->stages[0].steps;
  step_ = std::ranges::find_if(steps, &plan::Step::is_batch) - steps.begin();
  if (step_ == steps.size()) {
    fail(ErrorCode::query, "the chain has no batches; put batch(n) after its source");
  }
  if (rank_ >= ranks_)
    fail(ErrorCode::argument, "rank {} is not below world_size {}", rank_, ranks_);
  if (!options.seed && (ranks_ > 1 || options.start != 0) &&
      std::ranges::any_of(steps.first(step_), &plan::Step::is<plan::Shuffle>)) {
    fail(ErrorCode::argument, "give a seed, so that {} shuffles alike",
         ranks_ > 1 ? "every rank" : "the resumed epoch");
  }
  const Watched watched(&watch);
  rows_ = showing_errors_in(chain_->script->text, [&] {
    return Runner(*backend_, seed_, {})
        .whole(find_source(*chain_, *backend_, parameters), steps.first(step_));
  });
  batch_rows_ = std::get<plan::Limit>(steps[step_].action).count;
  const std::size_t round = saturating_product(batch_rows_, ranks_);
  size_ = rows_.count / round + (rows_.count % round != 0 && !options.drop_last ? 1 : 0);
  if (options.start > size_) {
    fail(ErrorCode::argument, "start is {}, but there are {} batches", options.start, size_);
  }
}

Answer Epoch::run(std::size_t batch, Watch& watch) const {
  const std::size_t round = saturating_product(batch_rows_, ranks_);
  const std::size_t rows = std::min(round, rows_.count - batch * round);
  const std::size_t first = batch * round + rows / ranks_ * rank_ + std::min(rank_, rows % ranks_);
  const Paths own = as_batch(backend_->graph(),
                             rows_.part(first, rows / ranks_ + (rank_ < rows % ranks_ ? 1 : 0)));
  // The first batch is what a plain run gives.
  const std::size_t number = batch * ranks_ + rank_;
  const std::uint64_t seed =
      number == 0 ? seed_ : derive_key(purpose_key(seed_, Purpose::batches), number) >> 1;
  const Watched watched(&watch);
  return showing_errors_in(chain_->script->text, [&] {
    return Answer{backend_, seed,
                  std::make_unique<const ChainRun>(chain_, backend_, seed, own, step_ + 1)};
  });
}

}  // namespace hopyard
