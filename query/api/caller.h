#pragma once

#include <fmt/format.h>
#include <hopyard/import.h>

#include "storage/model/fail.h"

namespace hopyard {

/// Everything that comes from Database::guest is a guest's.
enum class Caller : std::uint8_t { owner, guest };

inline void require_owner(Caller caller, std::string_view deed) {
  if (caller == Caller::guest) {
    fail(ErrorCode::state, "only the program that opened the database may {}", deed);
  }
}

inline void require_readable(Caller caller, const Source& source) {
  if (std::holds_alternative<Files>(source.content())) {
    require_owner(caller, "read a file; pass its rows as a table");
  }
}

}  // namespace hopyard
