#include "tools/cli/connection.h"

#include <fmt/format.h>
#include <hopyard/error.h>

#include "tools/cli/progress_bar.h"

namespace hopyard::cli {

void Connection::open_for_reading() {
  if (database_) return;
  if (!is_address(options_.database)) {
    database_ = Database::open(options_.database, {.read_only = true, .queries = options_.device});
    return;
  }
  if (options_.device.device != "cpu") {
    throw Error(ErrorCode::argument, "--device does not go with a server");
  }
  options_.server.attributes.emplace();  // Only rows and trees of ids are printed.
  database_ = connect(options_.database, options_.server);
}

bool Connection::in_transaction() const {
  try {
    return database_ && database_->in_transaction();
  } catch (const Error&) {
    return false;  // The server has gone.
  }
}

void Connection::run(std::string_view text) {
  if (is_address(options_.database)) {
    if (options_.read_only && writes(text)) {
      throw Error(ErrorCode::state, "the database is open read-only");
    }
  } else if (!writable_ && writes(text) && !options_.read_only) {
    database_.reset();
    database_ = Database::open(options_.database, {.queries = options_.device});
    writable_ = true;
  }
  open_for_reading();
  Clock::time_point start = Clock::now();
  ProgressBar bar(/*delay=*/0.25);
  const auto print = [&](const Result& result) {
    bar.erase();
    print_result(result, settings(), start);
    start = Clock::now();
  };
  database_->execute(text, options_.params, options_.seed, print,
                     {.timeout = settings().timeout,
                      .should_stop = InterruptKey::pressed,
                      .progress = bar.shower()});
}

void Connection::run_script(const std::function<void()>& script) const {
  try {
    script();
  } catch (const std::exception& error) {
    if (!in_transaction()) throw;
    throw Error(ErrorCode::state, fmt::format("{}\n{}", error.what(), rolled_back));
  }
  if (in_transaction()) {
    throw Error(ErrorCode::state, fmt::format("there was no COMMIT, so {}", rolled_back));
  }
}

Completions Connection::complete(std::string_view text) {
  try {
    open_for_reading();
    return database_->snapshot().complete(text);
  } catch (const Error&) {
    return hopyard::complete(text);
  }
}

}  // namespace hopyard::cli
