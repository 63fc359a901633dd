// What each command does once its flags are read. A failure is thrown.
#pragma once

#include <hopyard/import.h>

#include <optional>
#include <string>
#include <vector>

#include "tools/cli/connection.h"

namespace hopyard::cli {

struct QueryCommand {
  RunOptions options;
  std::string text;
  std::optional<std::string> file;  ///< In place of `text`; "-" for standard input.
};

struct ImportCommand {
  std::string database;
  std::vector<Import> inputs;
};

struct GenerateCommand {
  std::string database;
  std::int64_t nodes = 100'000;
  std::int64_t edges = 1'000'000;
  std::uint32_t dim = 0;
  std::uint64_t seed = 0;
};

struct ServeCommand {
  std::string database;
  std::optional<std::string> address;
  bool creates = false;
  ServeOptions options;
};

/// "-" is standard input.
std::string read_file(const std::string& path);

void run_query(const QueryCommand& command);
void run_import(const ImportCommand& command);
void run_generate(const GenerateCommand& command);
void run_check(const std::string& database);
void run_backup(const std::string& database, const std::string& target);
void run_compact(const std::string& database);
void run_shell(const RunOptions& options);
void run_serve(const ServeCommand& command);
void run_stats(const RunOptions& options);

}  // namespace hopyard::cli
