#pragma once

#include "query/language/binder/chain_binder.h"
#include "query/language/host.h"

namespace hopyard {

/// Throws Error, with its place in the text.
std::shared_ptr<const ast::Script> read_script(std::string_view text);

/// Runs the statements in order, and passes each one's answer to `each`. None runs unless all
/// parse. Text with no statement gives one empty answer.
void run_script(Host& host, std::string_view text, const Parameters& parameters,
                std::optional<std::uint64_t> seed, const Interrupt& interrupt,
                FunctionRef<void(Answer)> each);

/// Runs a bound chain on `answer.backend`, and sets `answer.run`.
void run_chain(plan::Chain chain, const ScriptCall& call, Answer& answer);

}  // namespace hopyard
