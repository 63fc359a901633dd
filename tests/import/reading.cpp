#include "tests/import/reading.h"

#include <hopyard/error.h>

#include <filesystem>

namespace hopyard {

Outcome read(const Source& source, const Declared& declared, const ImportOptions& options) {
  Outcome outcome;
  try {
    Reading reading(source, declared, options);
    while (const std::optional<RowBatch> batch = reading.reader.next()) {
      for (std::size_t row = 0; row < batch->size; ++row) {
        if (batch->is_rejected(row)) continue;
        std::string cells;
        for (const std::optional<Column>& column : batch->columns) {
          cells += "|" + (!column ? "-" : column->is_null(row) ? "null" : column->text(row));
        }
        outcome.rows.push_back(cells.substr(1));
      }
    }
    outcome.report = reading.report;
  } catch (const Error& failure) {
    outcome.error = failure.what();
  }
  return outcome;
}

std::vector<std::string> rows(const Source& source, const Declared& declared,
                              const ImportOptions& options) {
  const Outcome outcome = read(source, declared, options);
  return outcome.error.empty() ? outcome.rows : std::vector{outcome.error};
}

std::string error(const Source& source, const Declared& declared, const ImportOptions& options) {
  return read(source, declared, options).error;
}

std::string WithFiles::file(std::string_view content, const std::string& name) const {
  std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
  return folder_.write(name, content);
}

}  // namespace hopyard
