// Reads ahead in a text file, to learn what its first rows cannot tell.
#pragma once

#include "storage/commit/source/batches.h"
#include "storage/commit/source/csv_file.h"

namespace hopyard {

/// From its start, or from all of it.
Survey survey_csv(CsvFile file, Heading heading, const Request& request, bool is_thorough);

/// Reads on until a value shows how to read those with two readings.
Conventions settle_conventions(CsvFile file, const Request& request);

}  // namespace hopyard
