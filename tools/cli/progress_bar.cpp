#include "tools/cli/progress_bar.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "tools/cli/terminal.h"

namespace hopyard::cli {
namespace {

constexpr int bar_width = 16;
constexpr const char* clear_line = "\r\x1B[K";

std::string rounded(double count) {
  for (const char* unit : {"", " k", " M"}) {
    if (count < 1000) return fmt::format("{:.{}f}{}", count, *unit == 0 ? 0 : 1, unit);
    count /= 1000;
  }
  return fmt::format("{:.1f} G", count);
}

std::string describe(const Progress& progress) {
  const auto [stage, rows, fraction, seconds] = progress;
  std::string line = fmt::format("{:<9}", stage);
  if (fraction) {
    const std::string filled(static_cast<std::size_t>(*fraction * bar_width), '#');
    line += fmt::format(" [{:-<{}}] {:3.0f}%", filled, bar_width, std::floor(100 * *fraction));
  }
  const auto count = static_cast<double>(rows);
  line += fmt::format(" {} {}", rounded(count), stage == "receiving" ? "bytes" : "rows");
  if (seconds <= 0) return line;
  line += fmt::format(", {}/s", rounded(count / seconds));
  if (fraction > 0) {
    const long left = std::lround(seconds * (1 - *fraction) / *fraction);
    line += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  return line;
}

}  // namespace

std::function<void(const Progress&)> ProgressBar::shower() {
  if (!is_terminal(stderr)) return {};
  return [this](const Progress& progress) {
    if (!is_shown_ && progress.seconds < delay_) return;
    is_shown_ = true;
    std::fputs((clear_line + describe(progress).substr(0, terminal_width(stderr) - 1)).c_str(),
               stderr);
  };
}

void ProgressBar::erase() {
  if (std::exchange(is_shown_, false)) std::fputs(clear_line, stderr);
}

}  // namespace hopyard::cli
