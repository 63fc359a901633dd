// What the parts of one import must agree on, and what users should know of how they are read.
#pragma once

#include "storage/commit/source/column_mapping.h"

namespace hopyard {

/// The columns of one table, stream or file.
struct Heading {
  std::string origin;
  std::vector<std::string> names;  ///< Empty strings without a header.
  Mapping mapping;

  bool has_names() const;
};

/// Throws where one of the two would be misread if they hold the same columns.
void require_agreement(const Request& request, const Heading& first, const Heading& other);

/// Throws if the option `columns` leaves out a column that is neither ours nor the source's.
void require_left_out(const Request& request, const Heading& heading);

/// For ImportReport::notes.
std::vector<std::string> notes_on(const Request& request, const Heading& heading);

}  // namespace hopyard
