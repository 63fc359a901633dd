#include <boost/algorithm/string/case_conv.hpp>
#include <boost/scope/defer.hpp>
#include <fmt/format.h>
#include <hopyard/output.h>
#include <unistd.h>

#include <random>

#include "storage/commit/source/files_module.h"
#include "storage/model/arrow_stream.h"
#include "storage/model/fail.h"
#include "storage/store/file.h"

namespace hopyard {
namespace {

namespace fs = std::filesystem;

enum class Format { parquet, csv, json, dot };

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

void write_as(Format format, const Result& result, File& file, const std::string& path) {
  const auto append = [&](std::string_view text) { file.write(std::as_bytes(std::span(text))); };
  if (format == Format::dot) {
    append(to_dot(result));
  } else if (result.table().empty()) {
    fail(ErrorCode::argument, "the result has no columns to write");
  } else if (format == Format::parquet) {
    Released<ArrowArrayStream> stream;
    export_table(result.table(), &stream);
    file_formats().write_parquet(&stream, path);
  } else {
    (format == Format::csv ? write_csv : write_json)(result.table(), append);
  }
}

}  // namespace

void write_file(const Result& result, const fs::path& path, const ExportOptions& options) {
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::storage, "cannot write {:?}: {}", path.native(), reason);
  };
  constexpr std::string_view exists = "it exists; set overwrite = true to replace it";
  const Format format = format_of(path, options);
  if (path.native().contains('\0')) refuse("a path cannot hold a NUL");
  std::error_code error;
  // What a symbolic link names is replaced, and the link stays.
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  if (error) refuse(error.message());
  if (!fs::is_directory(target.parent_path(), error)) refuse("there is no such folder");
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) refuse("it is no ordinary file");
  if (fs::exists(old) && !options.overwrite) refuse(exists);

  std::random_device random;
  const std::string draft =
      target.parent_path() / fmt::format(".hopyard-{:08x}{:08x}.tmp", random(), random());
  File file = File::create(draft);
  BOOST_SCOPE_DEFER[&] { discard(draft); };
  if (fs::exists(old)) fs::permissions(draft, old.permissions() | fs::perms::owner_write, error);
  write_as(format, result, file, draft);
  file.sync();
  // Unlike a rename, a link fails if the file has appeared meanwhile. Not every file system links.
  if (!options.overwrite && link(draft.c_str(), target.c_str()) != 0 && errno == EEXIST) {
    refuse(exists);
  }
  rename_file(draft, target);
  sync_folder(target.parent_path());
}

}  // namespace hopyard
