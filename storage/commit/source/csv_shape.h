// The layout of a text file for which no types are declared, from the shape of its rows.
#pragma once

#include "storage/commit/source/csv_sample.h"

namespace hopyard {

inline constexpr std::size_t most_rows_judged = 20;

/// How well a delimiter suits: the rows of the usual width, and the share of their cells that are
/// more than text. Zeros if it parts nothing.
std::pair<std::size_t, std::size_t> merit_by_shape(const CsvSample& sample,
                                                   const CastOptions& cast);

/// The first row that is as wide as most and mostly filled, as no title is.
const SampleRow* first_full_row(const CsvSample& sample);

/// Whether the row has text where those below it have numbers, times and the like. None if that
/// does not tell.
std::optional<bool> stands_out(const CsvSample& sample, const SampleRow& row,
                               const CastOptions& cast);

}  // namespace hopyard
