#pragma once

#include <csignal>
#include <cstdint>
#include <cstdio>

namespace hopyard::cli {

bool is_terminal(std::FILE* stream);
/// In columns; SIZE_MAX if the stream is no terminal, or one that does not tell.
std::size_t terminal_width(std::FILE* stream);

/// While it lives, Ctrl-C is noted and does not end the process. `flags` are sigaction's.
class InterruptKey {
 public:
  explicit InterruptKey(int flags);
  InterruptKey(const InterruptKey&) = delete;
  InterruptKey& operator=(const InterruptKey&) = delete;
  ~InterruptKey();

  /// Whether one lives that has noted it.
  static bool pressed();

 private:
  struct sigaction before_ = {};
};

}  // namespace hopyard::cli
