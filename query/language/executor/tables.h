// The rows that are made from all paths at once.
#pragma once

#include "query/language/executor/draws.h"

namespace hopyard {

Table embedding_table(const Backend& backend, const plan::EmbeddingAgg& output, const Paths& paths);
/// The same from the seeds and a row for each of their slots.
Table embedding_table(const Backend& backend, const plan::EmbeddingAgg& output, const Paths& seeds,
                      const Matrix<float>& reduced);

Table sampled_table(const Backend& backend, const plan::SampledRows& output, const Named& sampled);

}  // namespace hopyard
