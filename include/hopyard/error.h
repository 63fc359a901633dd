#pragma once

#include <stdexcept>
#include <string>

namespace hopyard {

enum class ErrorCode {
  argument,      ///< The call's arguments are malformed or contradict each other.
  schema,        ///< A type or column is unknown, exists already, or does not suit its use.
  unknown_id,    ///< An id or index names no node or edge.
  data,          ///< A source cannot be read as the type it is imported into.
  query,         ///< The query's text is malformed.
  limit,         ///< The input or result is past a stated limit.
  locked,        ///< Another writer has the database.
  state,         ///< The database is closed, read-only, or was opened before a fork.
  storage,       ///< The path is no database, or a file cannot be read or written.
  corrupt,       ///< Stored data is damaged.
  device,        ///< The GPU is missing, out of memory, or has failed.
  version_gone,  ///< A handle names a version that the database no longer has.
  interrupted,   ///< The call was cancelled, or reached its time limit.
  connection,    ///< A server cannot be reached, has refused the client, or has gone.
};

/// What every failure throws. A call that throws has changed nothing.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace hopyard
