// Feeds mutated statements to the query language, and keeps those that reach new code.
//
// Usage: fuzzer SECONDS SEED [INPUTS]
// A crash, a sanitizer's abort, a hang or an exception other than Error prints the input.
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <print>

#include "tests/fuzz/corpus.h"
#include "tests/fuzz/coverage.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/target.h"

namespace {

constexpr unsigned hang_seconds = 20;

std::string_view running;

void show_input(int signal) {
  const std::array<std::string_view, 3> parts = {
      signal == SIGALRM ? "\nIt hangs on:\n" : "\nIt fails on:\n", running, "\n"};
  for (const std::string_view part : parts) {
    std::ignore = write(STDERR_FILENO, part.data(), part.size());
  }
  _exit(1);
}

void watch_signals() {
  // A stack of its own, for an overflow.
  static std::array<char, 1 << 16> memory;
  const stack_t stack = {.ss_sp = memory.data(), .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGABRT, SIGALRM, SIGFPE, SIGILL, SIGSEGV}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    // A sanitizer's handler reports more, and then aborts.
    if (action.sa_handler != SIG_DFL) continue;
    action.sa_handler = show_input;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape): that is a finding
  using namespace hopyard::fuzz;
  using Clock = std::chrono::steady_clock;
  if (count < 3 || count > 4) {
    std::println(stderr, "usage: fuzzer SECONDS SEED [INPUTS]");
    return 2;
  }
  const auto end = Clock::now() + std::chrono::seconds(std::stoi(arguments[1]));
  const std::size_t most = count == 4 ? std::stoull(arguments[3]) : SIZE_MAX;
  std::println(stderr, "Seed {}", arguments[2]);

  const std::vector<std::string> corpus = read_corpus();
  Mutator mutator(corpus, std::stoull(arguments[2]));
  Target target;
  watch_signals();
  std::size_t tried = 0;
  std::size_t ran = 0;
  for (; tried < most && Clock::now() < end; ++tried) {
    const std::string input = tried < corpus.size() ? corpus[tried] : mutator.next();
    // Without a terminator or spare room, so that the sanitizer sees a read past the end.
    const std::vector exact(input.begin(), input.end());
    const std::size_t reached = blocks_reached();
    running = input;
    alarm(hang_seconds);
    const bool succeeded = target.run({exact.data(), exact.size()});
    running = {};
    ran += succeeded ? 1 : 0;
    if (tried < corpus.size() ? succeeded : blocks_reached() > reached)
      mutator.keep(input, succeeded);
  }
  alarm(0);
  std::println("{} inputs, of which {:.1f}% ran without error; {} blocks seen to be reached", tried,
               100.0 * static_cast<double>(ran) / static_cast<double>(tried), blocks_reached());
  // With fewer, little gets past the parser.
  return ran > tried / 20 ? 0 : 1;
}
