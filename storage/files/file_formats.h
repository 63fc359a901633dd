// What the files module offers. It starts no threads, so that callers choose them and a forked
// child can use it. Failures throw Error.
#pragma once

#include <hopyard/array.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct ArrowArrayStream;

namespace hopyard {

struct InputFile {
  std::string name;            ///< Its path, unless it is piped.
  std::optional<Bytes> piped;  ///< All that came from a pipe.
};

enum class FileFormat : std::uint8_t { csv, parquet, arrow, npy };

class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// Fills `out`, or less of it at the end. Returns the number of bytes.
  virtual std::size_t read(std::span<char> out) = 0;
  /// How much of the file has been read.
  virtual double fraction() const = 0;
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

struct BatchSize {
  std::size_t rows;
  std::size_t bytes;
};

/// A Parquet or Arrow IPC file.
class TableFile {
 public:
  virtual ~TableFile() = default;
  virtual std::vector<std::string> names() const = 0;
  /// Streams of the columns at these rising positions: all in one, or one each. Their batches match
  /// in length, and each may be read on a thread of its own. They must not outlive the file.
  virtual void read(std::span<const std::size_t> positions, BatchSize most,
                    const std::function<void(ArrowArrayStream&)>& take) = 0;
  /// How much of the file the streams have given.
  virtual double fraction() const = 0;
};

/// The array of a .npy file. One of a single dimension is a column.
struct NpyArray {
  std::string arrow_format;  ///< Of its items, but with a byte for each boolean.
  std::size_t item_size = 0;
  bool is_flat = false;
  std::size_t rows = 0;
  std::size_t columns = 1;
  /// In items.
  std::size_t row_step = 1;
  std::size_t column_step = 1;
  Bytes items;
};

class ParquetWriter {
 public:
  virtual ~ParquetWriter() = default;
  /// Takes the stream over. Each has the columns of the first.
  virtual void write(ArrowArrayStream* stream) = 0;
  /// After at least one write.
  virtual void close() = 0;
};

/// Thread-safe. The text given to it starts where a record does.
struct FileFormats {
  /// Told from its first bytes.
  FileFormat (*format_of)(const InputFile& file);
  std::unique_ptr<TableFile> (*open_parquet)(const InputFile& file);
  std::unique_ptr<TableFile> (*open_arrow)(const InputFile& file);
  NpyArray (*open_npy)(const InputFile& file);
  /// A row group waits in memory until it has about so many bytes.
  std::unique_ptr<ParquetWriter> (*create_parquet)(const std::string& path,
                                                   std::size_t group_bytes);

  /// A plain, gzip or zstd file as UTF-8, without a byte-order mark. An empty `encoding` means
  /// UTF-8, or UTF-16 after its mark.
  std::unique_ptr<ByteStream> (*open_text)(const InputFile& file, const std::string& encoding);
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
