#pragma once

#include "storage/commit/source/batches.h"

namespace hopyard {

/// A value that was refused.
struct Fault {
  std::size_t row = 0;
  std::size_t column = 0;    ///< Among the wanted.
  std::size_t position = 0;  ///< In the source.
  Verdict verdict = Verdict::ok;
};

struct Converted {
  RowBatch batch;
  /// The first of each bad row, in order. Those rows are marked as rejected.
  std::vector<Fault> faults;
};

/// The batch's rows of the source's column at a position, as a type.
using ReadColumn = FunctionRef<Column(std::size_t position, DataType, OnRefusal)>;

Converted convert(const Request& request, const Mapping& mapping, std::size_t rows,
                  ReadColumn read);

void mark_rejected(RowBatch& batch, std::size_t row);

/// `<place>, column <column>, value "abc": <problem>`. No value stands for null.
std::string describe_value(std::string_view place, std::string_view column,
                           std::optional<std::string_view> value, std::string_view problem);

/// As describe_value, for a fault in the source's column of this name, if it has one.
std::string describe_fault(const Request& request, const Fault& fault, std::string_view place,
                           std::string_view source_name, std::string_view value);

}  // namespace hopyard
