#include "tools/rpc/wire/failure.h"

#include <kj/exception.h>

#include <algorithm>
#include <array>

namespace hopyard::rpc {
namespace {

// In the order of ErrorCode.
constexpr std::array<std::string_view, 14> codes = {
    "argument", "schema",  "unknown_id", "data",   "query",        "limit",       "locked",
    "state",    "storage", "corrupt",    "device", "version_gone", "interrupted", "connection"};

std::string describe(ErrorCode code, std::string_view message) {
  return fmt::format("{}: {}", codes.at(static_cast<std::size_t>(code)), message);
}

}  // namespace

std::string describe_failure() {
  try {
    throw;
  } catch (const Error& error) {
    return describe(error.code(), error.what());
  } catch (const kj::Exception& error) {
    return describe(ErrorCode::argument,
                    fmt::format("the message is malformed: {}", error.getDescription().cStr()));
  } catch (const std::bad_alloc&) {
    return describe(ErrorCode::limit, "out of memory");
  } catch (const std::exception& error) {
    return describe(ErrorCode::state, error.what());
  }
}

void throw_failure(std::string_view description) {
  constexpr std::string_view added = "remote exception: ";
  if (description.starts_with(added)) description.remove_prefix(added.size());
  const std::size_t colon = description.find(": ");
  const auto* code = std::ranges::find(codes, description.substr(0, colon));
  if (colon == description.npos || code == codes.end()) {
    fail(ErrorCode::connection, "the connection to the server has failed: {}", description);
  }
  fail(static_cast<ErrorCode>(code - codes.begin()), "{}", description.substr(colon + 2));
}

}  // namespace hopyard::rpc
