#pragma once

#include "storage/model/arrow_stream.h"

namespace hopyard {

/// An Arrow stream whose first rows can be looked at before they are read.
class PeekedStream : public ArrowStreamReader {
 public:
  using ArrowStreamReader::ArrowStreamReader;

  /// The next batch that has rows, or none at the end.
  const std::optional<ArrowBatch>& peek() {
    while ((!ahead_ || ahead_->size == 0) && !has_ended_) {
      ahead_ = next();
      has_ended_ = !ahead_;
    }
    return ahead_;
  }
  std::optional<ArrowBatch> take() {
    peek();
    return std::exchange(ahead_, std::nullopt);
  }

 private:
  std::optional<ArrowBatch> ahead_;
  bool has_ended_ = false;
};

}  // namespace hopyard
