#pragma once

#include <hopyard/array.h>

#include <string>

#include "storage/files/file_formats.h"
#include "storage/model/buffer.h"

namespace hopyard {

/// A text file, handed out in pieces that end where records do. Its last line always has a break.
class CsvText {
 public:
  static constexpr std::size_t longest_record = std::size_t{64} << 20;

  CsvText(const InputFile& file, const std::string& encoding);

  /// How much of the file has been read.
  double fraction() const { return stream_ ? stream_->fraction() : 1; }

  /// The start of what is left: enough to tell the layout. Valid until the next call.
  std::string_view sample();
  void skip(std::size_t bytes);
  /// About `bytes` of whole records; empty at the end. If the first record does not end within the
  /// file or longest_record, the piece is the start of it.
  Array<char> take(std::size_t bytes, CsvDialect dialect);

 private:
  // Reads until so many bytes are held, and gives no more than those.
  std::string_view fill(std::size_t bytes);

  std::unique_ptr<ByteStream> stream_;  // Null after the end.
  Array<char> held_;
};

}  // namespace hopyard
