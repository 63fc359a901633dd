#pragma once

#include "storage/commit/source/batches.h"
#include "storage/commit/source/peeked_stream.h"
#include "storage/model/workspace.h"

namespace hopyard {

/// A source as its parts: a table, a stream, or each file. All but a stream can be read again.
class OpenSource {
 public:
  /// Borrows the source, and reads any pipes to their end.
  OpenSource(const Source& source, const Workspace& space);

  MemoryLimit limit() const { return limit_; }
  bool is_stream() const { return stream_ != nullptr; }
  std::size_t parts() const { return std::max<std::size_t>(files_.size(), 1); }
  /// Null for an empty file, which a parallel export may leave among the others.
  std::unique_ptr<PartReader> read(std::size_t part, const Request& request);
  /// How much of the source has been read, when so much of a part has.
  double fraction(std::size_t part, double of_part) const;
  /// For when every part is empty.
  [[noreturn]] void fail_empty() const;

  /// Of each part that is not empty. Throws if there is none.
  std::vector<Survey> survey(const Request& request, bool is_thorough);

 private:
  const Conventions& conventions_of_all(const Request& request);

  MemoryLimit limit_;
  const Table* table_;
  std::unique_ptr<PeekedStream> stream_;
  std::vector<InputFile> files_;
  std::optional<Conventions> conventions_;
  std::vector<double> sizes_before_ = {0};  // Each file, and the end.
};

}  // namespace hopyard
