#include "tools/cli/output.h"

#include <fmt/format.h>
#include <hopyard/error.h>
#include <hopyard/output.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace hopyard::cli {
namespace {

constexpr std::size_t most_reasons_shown = 10;

void require_written(bool written) {
  if (written) return;
  throw Error(ErrorCode::storage, fmt::format("cannot write the rows: {}", std::strerror(errno)));
}

void write(std::string_view text) {
  require_written(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

}  // namespace

void print_result(const Result& result, Format format) {
  if (!result.message().empty()) print_message(result.message());
  if (result.report()) print_skipped(*result.report());
  const Table& table = result.table();
  if (table.empty()) return;
  if (format == Format::csv) {
    write_csv(table, write);
  } else if (format == Format::json) {
    write_json(table, write);
  } else {
    write((isatty(STDOUT_FILENO) != 0 ? to_text(table) : to_text(table, SIZE_MAX)) + '\n');
  }
  require_written(std::fflush(stdout) == 0);
}

void print_skipped(const ImportReport& report) {
  const std::size_t shown = std::min(report.reasons.size(), most_reasons_shown);
  for (std::size_t i = 0; i < shown; ++i) print_message("  skipped " + report.reasons[i]);
  if (report.rows_skipped > shown) {
    print_message(fmt::format("  and {} more", report.rows_skipped - shown));
  }
}

void print_message(std::string_view message) {
  const std::string line = std::string(message) + '\n';
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void print_error(std::string_view message) { print_message(fmt::format("error: {}", message)); }

}  // namespace hopyard::cli
