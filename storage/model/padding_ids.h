#pragma once

#include <hopyard/column.h>

#include "storage/model/edge_ids.h"

namespace hopyard {

/// Writes padding_id into the slots of null integers, of ids that are fresh from take.
inline Column with_padding_ids(Column taken) {
  if (taken.type() != DataType{Kind::int64}) return taken;
  auto* values = const_cast<std::int64_t*>(taken.values<std::int64_t>().data());
  for (std::size_t i = 0; i < taken.valid().size(); ++i) {
    if (taken.valid()[i] == 0) values[i] = padding_id;
  }
  return taken;
}

}  // namespace hopyard
