// What the files module offers. It starts no threads, so that callers choose them and a forked
// child can use it. Failures throw Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct ArrowArrayStream;

namespace hopyard {

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// Fills `out`, or less of it at the end. Returns the number of bytes.
  virtual std::size_t read(std::span<char> out) = 0;
};

struct CsvDialect {
  char delimiter = ',';
  char quote = '"';  ///< 0 for none.
};

/// Records split into cells. Empty lines are no records.
class CsvCells {
 public:
  virtual ~CsvCells() = default;
  /// How much of the text was read.
  virtual std::size_t bytes() const = 0;
  /// The records that have the right number of cells.
  virtual std::size_t rows() const = 0;
  /// The others, by their place among all records.
  virtual std::span<const std::size_t> misshapen() const = 0;
  /// Fills in a view for each row, valid while this lives. An unquoted empty cell has no address.
  virtual void column(std::size_t position, std::span<std::string_view> out) const = 0;
};

class ParquetFile {
 public:
  virtual ~ParquetFile() = default;
  virtual std::vector<std::string> names() const = 0;
  /// Streams the columns at these rising positions. The stream must not outlive the file.
  virtual void read(std::span<const std::size_t> positions, std::size_t batch_rows,
                    ArrowArrayStream* out) = 0;
};

/// Thread-safe. The text given to it starts where a record does.
struct FileFormats {
  bool (*is_parquet)(const std::string& path);
  std::unique_ptr<ParquetFile> (*open_parquet)(const std::string& path);
  /// Takes the stream over.
  void (*write_parquet)(ArrowArrayStream* stream, const std::string& path);

  /// A plain, gzip or zstd file as UTF-8, without a byte-order mark. An empty `encoding` means
  /// UTF-8, or UTF-16 after its mark.
  std::unique_ptr<ByteStream> (*open_text)(const std::string& path, const std::string& encoding);
  /// The length of the records that end within `text`.
  std::size_t (*whole_records)(std::string_view text, CsvDialect dialect);
  /// The length of the first record or empty line with its line break; 0 if it does not end.
  std::size_t (*first_record)(std::string_view text, CsvDialect dialect);
  /// Splits the records that end within `text`, up to `most_rows` of `width` cells.
  std::unique_ptr<CsvCells> (*split_records)(std::string_view text, CsvDialect dialect,
                                             std::size_t width, std::size_t most_rows);
  /// The cells of one record.
  std::vector<std::string> (*split_record)(std::string_view text, CsvDialect dialect);
};

}  // namespace hopyard

/// The module's one symbol.
extern "C" [[gnu::visibility("default")]] const hopyard::FileFormats hopyard_file_formats;
