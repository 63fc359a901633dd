#include "storage/commit/source/open_source.h"

#include <cmath>
#include <filesystem>

#include "storage/commit/source/csv_file.h"
#include "storage/commit/source/files_module.h"
#include "storage/commit/source/paths.h"
#include "storage/commit/source/pipe.h"
#include "storage/model/fail.h"
#include "storage/model/watch.h"

namespace hopyard {
namespace {

FileFormat format_of(const InputFile& file, const Request& request) {
  return request.format ? *request.format : file_formats().format_of(file);
}

}  // namespace

OpenSource::OpenSource(const Source& source, const Workspace& space)
    : limit_(space.limit), table_(std::get_if<Table>(&source.content())) {
  if (const auto* stream = std::get_if<ArrowArrayStream*>(&source.content())) {
    stream_ = std::make_unique<PeekedStream>(**stream, "the Arrow stream");
  }
  if (table_ != nullptr || stream_) return;
  for (const std::string& path : list_files(std::get<Files>(source.content()))) {
    const InputFile& file =
        files_.emplace_back(is_pipe(path) ? read_pipe(path, space) : InputFile{path});
    std::error_code unknown;
    const std::size_t size =
        file.piped ? file.piped->size() : std::filesystem::file_size(path, unknown);
    sizes_before_.push_back(sizes_before_.back() + static_cast<double>(size + 1));
  }
}

std::unique_ptr<PartReader> OpenSource::read(std::size_t part, const Request& request) {
  if (table_ != nullptr) return read_table(*table_, request);
  if (stream_) return read_stream(*stream_, request);
  const InputFile& file = files_[part];
  switch (format_of(file, request)) {
    case FileFormat::parquet:
      return read_table_file(file_formats().open_parquet(file), file.name, request);
    case FileFormat::arrow:
      return read_table_file(file_formats().open_arrow(file), file.name, request);
    case FileFormat::npy:
      return read_npy(file, request, files_.size() == 1);
    case FileFormat::csv:
      break;
  }
  return read_csv(file, request, [&] { return conventions_of_all(request); });
}

// From the first rows of each text file.
const Conventions& OpenSource::conventions_of_all(const Request& request) {
  if (conventions_) return *conventions_;
  Conventions all;
  for (const InputFile& file : files_) {
    Watched::check();
    if (format_of(file, request) != FileFormat::csv) continue;
    if (const auto csv = CsvFile::open(file, request)) all.add(csv->layout.conventions);
  }
  return conventions_.emplace(all);
}

double OpenSource::fraction(std::size_t part, double of_part) const {
  if (files_.empty()) return of_part;
  return std::lerp(sizes_before_[part], sizes_before_[part + 1], of_part) / sizes_before_.back();
}

// A failed export must not pass for a table without rows, and replace a full one.
void OpenSource::fail_empty() const {
  fail(ErrorCode::data, "{} is empty: it has neither a header nor a row", files_[0].name);
}

std::vector<Survey> OpenSource::survey(const Request& request, bool is_thorough) {
  std::vector<Survey> surveys;
  for (std::size_t part = 0; part < parts(); ++part) {
    Watched::check();
    if (const auto batches = read(part, request)) surveys.push_back(batches->survey(is_thorough));
  }
  if (surveys.empty()) fail_empty();
  return surveys;
}

}  // namespace hopyard
