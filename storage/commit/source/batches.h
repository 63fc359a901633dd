#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "storage/commit/source/conventions.h"
#include "storage/commit/source/heading.h"

namespace hopyard {

/// Consecutive rows of a source, converted to the wanted types.
struct RowBatch {
  std::size_t size = 0;
  /// One for each wanted column; absent where the source has no such column. The slots of nulls
  /// hold what Column documents. They may view the caller's Table.
  std::vector<std::optional<Column>> columns;
  /// A byte per row, 1 where the row was rejected and its values mean nothing; empty if none was.
  std::vector<std::uint8_t> rejected;
  /// Whether the ids are only the numbers of a matrix's rows.
  bool has_implied_ids = false;
  /// The column that such a matrix fills, if only its shape speaks for that.
  std::optional<std::size_t> guessed_column;

  bool is_rejected(std::size_t row) const { return !rejected.empty() && rejected[row] != 0; }
};

/// What each column of one table, stream or file shows of its type.
struct Survey : Heading {
  std::vector<Evidence> columns;
};

/// Told of each bad row in order, with a way to word it that is called only if someone will read
/// it.
using OnBadRow = FunctionRef<void(FunctionRef<std::string()> reason)>;

/// The rows of one table, stream or file. It borrows that, and its Request.
class PartReader {
 public:
  virtual ~PartReader() = default;
  /// The next rows, or none at the end. A batch may be empty.
  virtual std::optional<RowBatch> next(OnBadRow bad_row) = 0;
  /// Where a row of the latest batch came from, such as "users.csv line 7".
  virtual std::string place(std::size_t row) = 0;
  virtual Heading heading() const = 0;
  /// How much of it has been read, if that is known.
  virtual std::optional<double> fraction() const = 0;
  /// In place of reading the rows. Text is read to its end only if `is_thorough`.
  virtual Survey survey(bool is_thorough) = 0;
};

class PeekedStream;

std::unique_ptr<PartReader> read_table(const Table& table, const Request& request);
std::unique_ptr<PartReader> read_stream(PeekedStream& stream, const Request& request);
/// Of Parquet or Arrow IPC.
std::unique_ptr<PartReader> read_table_file(std::unique_ptr<TableFile> file,
                                            const std::string& name, const Request& request);
/// `is_alone` says that the import has no other file.
std::unique_ptr<PartReader> read_npy(const InputFile& file, const Request& request, bool is_alone);
/// Null if the file holds neither a header nor a row. `elsewhere` gives the conventions of the
/// import's other files, and is asked only if this one shows none that it needs.
std::unique_ptr<PartReader> read_csv(const InputFile& input, const Request& request,
                                     std::function<Conventions()> elsewhere);

}  // namespace hopyard
