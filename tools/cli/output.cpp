#include "tools/cli/output.h"

#include <fmt/format.h>
#include <hopyard/error.h>
#include <hopyard/output.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

namespace hopyard::cli {
namespace {

constexpr std::size_t most_reasons_shown = 10;
constexpr std::size_t printed_at_once = std::size_t{64} << 10;

std::string printable_lines(std::string_view text) {
  std::string lines;
  for (const auto line : std::views::split(text, '\n')) {
    lines += printable(std::string_view(line)) + '\n';
  }
  if (!lines.empty()) lines.pop_back();
  return lines;
}

void print_rows(const Result& result, const Settings& settings, const TextLayout& layout) {
  if (settings.format == Format::dot) {
    print_text(to_dot(result));
  } else if (settings.format == Format::json) {
    write_json(result.table(), print_text);
  } else if (settings.format == Format::table) {
    print_text(to_text(result.table(), layout) + '\n');
  } else if (is_terminal(stdout)) {
    write_csv(result.table(), [](std::string_view rows) { print_text(printable_lines(rows)); });
  } else {
    write_csv(result.table(), print_text);
  }
}

}  // namespace

void print_result(const Result& result, const Settings& settings, Clock::time_point start) {
  const bool may_draw = settings.format == Format::table && is_terminal(stdout);
  const std::vector tree = may_draw ? result.tree() : std::vector<Result::Level>();
  const bool has_rows = tree.empty() && !result.table().empty();
  // Making the rows counts, and printing them does not.
  const std::chrono::duration<double> taken = Clock::now() - start;
  if (!result.message().empty()) print_message(result.message());
  if (result.report()) print_details(*result.report());
  const TextLayout layout = {settings.max_rows, terminal_width(stdout)};
  if (!tree.empty()) print_text(to_text(tree, layout) + '\n');
  if (has_rows) print_rows(result, settings, layout);
  if (!settings.timing) return;
  print_message(taken.count() < 1 ? fmt::format("took {:.2f} ms", 1000 * taken.count())
                                  : fmt::format("took {:.2f} s", taken.count()));
}

void print_text(std::string_view text) {
  for (const auto piece : std::views::chunk(text, printed_at_once)) {
    if (InterruptKey::pressed()) throw Error(ErrorCode::interrupted, "cancelled");
    if (std::fwrite(piece.data(), 1, piece.size(), stdout) != piece.size() ||
        std::fflush(stdout) != 0) {
      throw Error(ErrorCode::storage,
                  fmt::format("cannot write the rows: {}", std::strerror(errno)));
    }
  }
}

void print_details(const ImportReport& report) {
  for (const std::string& note : report.notes) print_message("  " + note);
  const std::size_t shown = std::min(report.reasons.size(), most_reasons_shown);
  for (std::size_t i = 0; i < shown; ++i) print_message("  skipped " + report.reasons[i]);
  if (report.rows_skipped > shown) {
    print_message(fmt::format("  and {} more", report.rows_skipped - shown));
  }
}

void print_message(std::string_view message) {
  std::fputs((printable_lines(message) + '\n').c_str(), stderr);
}

void print_error(std::string_view message) { print_message(fmt::format("error: {}", message)); }

}  // namespace hopyard::cli
