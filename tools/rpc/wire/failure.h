// Errors, and their form on the wire.
#pragma once

#include <fmt/format.h>
#include <hopyard/error.h>

namespace hopyard::rpc {

template <class... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(code, fmt::format(format, std::forward<Args>(args)...));
}

/// Of the exception that is being handled: the name of its code, a colon and its message.
std::string describe_failure();

/// Text that names no code is a failure of the connection.
[[noreturn]] void throw_failure(std::string_view description);

}  // namespace hopyard::rpc
