#include "tools/cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>

namespace hopyard::cli {
namespace {

std::atomic<bool> key_pressed = false;

}  // namespace

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_width(std::FILE* stream) {
  winsize size = {};
  ioctl(fileno(stream), TIOCGWINSZ, &size);
  return size.ws_col == 0 ? SIZE_MAX : size.ws_col;
}

InterruptKey::InterruptKey(int flags) {
  struct sigaction noting = {};
  noting.sa_handler = [](int) { key_pressed = true; };
  noting.sa_flags = flags;
  sigaction(SIGINT, &noting, &before_);
}

InterruptKey::~InterruptKey() {
  sigaction(SIGINT, &before_, nullptr);
  key_pressed = false;
}

bool InterruptKey::pressed() { return key_pressed; }

}  // namespace hopyard::cli
