// Rows go to standard output, and all else to standard error.
#pragma once

#include <hopyard/import.h>
#include <hopyard/result.h>

#include <chrono>
#include <string_view>

#include "tools/cli/settings.h"

namespace hopyard::cli {

using Clock = std::chrono::steady_clock;

/// Of a statement that began at `start`. Throws as print_text does.
void print_result(const Result& result, const Settings& settings, Clock::time_point start);
/// Throws if standard output cannot take it, or after Ctrl-C.
void print_text(std::string_view text);
/// The notes, and why the first few skipped rows were skipped.
void print_details(const ImportReport& report);
/// With control characters other than line breaks escaped.
void print_message(std::string_view message);
void print_error(std::string_view message);

}  // namespace hopyard::cli
