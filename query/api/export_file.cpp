#include "query/api/export_file.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/format.h>
#include <unistd.h>

#include <random>

#include "query/api/hosts.h"
#include "query/api/row_text.h"
#include "storage/commit/source/files_module.h"
#include "storage/model/arrow_stream.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

namespace fs = std::filesystem;

using Format = detail::ExportFile::Format;

constexpr std::size_t most_row_group_bytes = std::size_t{128} << 20;
constexpr std::string_view exists = "it exists; set overwrite = true to replace it";

Format format_of(const fs::path& path, const ExportOptions& options) {
  const std::string ending = path.extension();
  const std::string name = options.format.value_or(ending.substr(ending.empty() ? 0 : 1));
  try {
    using enum Format;
    return choose<Format>("format", boost::to_lower_copy(name, std::locale::classic()),
                          {{"parquet", parquet}, {"csv", csv}, {"json", json}, {"dot", dot}});
  } catch (const Error&) {
    if (options.format) throw;
    fail(ErrorCode::argument,
         "cannot tell a format from {}; end it with .parquet, .csv, .json or .dot, or set format",
         in_quotes(path.filename().native()));
  }
}

}  // namespace

namespace detail {

ExportFile::ExportFile(fs::path path, const ExportOptions& options, MemoryLimit limit)
    : path_(std::move(path)),
      format_(format_of(path_, options)),
      overwrite_(options.overwrite),
      limit_(limit) {
  if (path_.native().contains('\0')) refuse("a path cannot hold a NUL");
  std::error_code error;
  // What a symbolic link names is replaced, and the link stays.
  target_ = fs::weakly_canonical(fs::absolute(path_, error), error);
  if (error) refuse(error.message());
  if (!fs::is_directory(target_.parent_path(), error)) refuse("there is no such folder");
  const fs::file_status old = fs::status(target_, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) refuse("it is no ordinary file");
  if (fs::exists(old) && !overwrite_) refuse(exists);

  std::random_device random;
  draft_ = target_.parent_path() / fmt::format(".hopyard-{:08x}{:08x}.tmp", random(), random());
  file_ = File::create(draft_);
  if (fs::exists(old)) fs::permissions(draft_, old.permissions() | fs::perms::owner_write, error);
}

void ExportFile::refuse(std::string_view reason) const {
  fail(ErrorCode::storage, "cannot write {:?}: {}", path_.native(), reason);
}

void ExportFile::draw(Answer answer) { draw(make_result(std::move(answer), Caller::owner)); }

void ExportFile::add(const Table& rows) {
  if (rows.empty()) fail(ErrorCode::argument, "the result has no columns to write");
  const TextSink sink = [this](std::string_view text) { append(text); };
  if (format_ == Format::parquet) {
    if (!has_started_)
      parquet_ =
          file_formats().create_parquet(draft_, std::min(limit_.bytes() / 8, most_row_group_bytes));
    Released<ArrowArrayStream> stream;
    export_table(rows, &stream);
    parquet_->write(&stream);
  } else if (format_ == Format::csv) {
    has_started_ ? write_csv_rows(rows, sink) : write_csv(rows, sink);
  } else {
    if (!has_started_) append(json_start);
    write_json_rows(rows, has_rows_, sink);
  }
  has_started_ = true;
  has_rows_ |= rows[0].column.size() != 0;
}

void ExportFile::finish() {
  if (parquet_) parquet_->close();
  if (format_ == Format::json) append(json_end);
  file_->sync();
  // Unlike a rename, a link fails if the file has appeared meanwhile. Not every file system links.
  if (!overwrite_ && link(draft_.c_str(), target_.c_str()) != 0 && errno == EEXIST) refuse(exists);
  rename_file(draft_, target_);
  sync_folder(target_.parent_path());
}

}  // namespace detail

void write_file(const Result& result, const fs::path& path, const ExportOptions& options) {
  detail::ExportFile file(path, options);
  file.is_drawing() ? file.draw(result) : file.add(result.table());
  file.finish();
}

}  // namespace hopyard
