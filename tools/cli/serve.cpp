#include <fmt/format.h>

#include <csignal>

#include "tools/cli/commands.h"

namespace hopyard::cli {

void run_serve(const ServeCommand& command) {
  // Before any thread starts, so that they come only to sigwait.
  sigset_t ending;
  sigemptyset(&ending);
  sigaddset(&ending, SIGTERM);
  sigaddset(&ending, SIGINT);
  pthread_sigmask(SIG_BLOCK, &ending, nullptr);

  Database database = Database::open(command.database, {.read_only = !command.creates});
  if (!command.creates && !command.options.read_only) database = Database::open(command.database);
  std::filesystem::path folder = std::filesystem::path(command.database).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();
  Server server = serve(database, command.address.value_or("unix:" + folder.string() + ".sock"),
                        command.options);
  print_message(fmt::format("serving {:?} at {}", command.database, server.address()));
  int received = 0;
  sigwait(&ending, &received);
  pthread_sigmask(SIG_UNBLOCK, &ending, nullptr);  // A second one ends the process at once.
  server.stop();
  database.close();
  print_message("stopped");
}

void run_stats(const RunOptions& options) {
  Settings settings = options.settings;
  settings.max_rows = SIZE_MAX;
  print_result(server_stats(options.database, options.server), settings, Clock::now());
}

}  // namespace hopyard::cli
