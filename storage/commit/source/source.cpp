// Implements hopyard/import.h.
#include <hopyard/import.h>

#include "storage/commit/source/request.h"
#include "storage/model/arrow_stream.h"
#include "storage/model/fail.h"

namespace hopyard {
namespace {

template <class T>
const T& require(std::string_view name, const Value& value, std::string_view expected) {
  const T* held = std::get_if<T>(&value);
  if (held == nullptr) fail(ErrorCode::argument, "the import option {} takes {}", name, expected);
  return *held;
}

const std::string& text(std::string_view name, const Value& value) {
  return require<std::string>(name, value, "a string");
}

char character(std::string_view name, const Value& value) {
  const std::string& given = text(name, value);
  // A shell hands '\t' over as two characters.
  if (given == "\\t" || given == "tab") return '\t';
  if (given.size() != 1) {
    fail(ErrorCode::argument, "the import option {} takes one ASCII character, not {}", name,
         in_quotes(given));
  }
  return given[0];
}

std::vector<std::string> texts(std::string_view name, const Value& value) {
  if (const auto* one = std::get_if<std::string>(&value)) return {*one};
  const auto& list = require<Column>(name, value, "a list of strings");
  std::vector<std::string> all(list.size());
  for (std::size_t row = 0; row < list.size(); ++row) all[row] = list.text(row);
  return all;
}

SourceColumn source_column(std::string_view name, const Value& value) {
  if (std::holds_alternative<std::monostate>(value)) return std::monostate();
  if (const auto* position = std::get_if<std::int64_t>(&value)) return *position;
  return require<std::string>(name, value, "a name, a position or a range such as '1:65'");
}

}  // namespace

Source::Source(ArrowArrayStream* stream) {
  if (stream == nullptr || stream->release == nullptr) {
    fail(ErrorCode::argument, "the Arrow stream is null or has been released");
  }
  stream_ = std::make_shared<Released<ArrowArrayStream>>(*stream);
  content_ = stream_.get();
}

void ImportOptions::set(std::string_view name, const Value& value) {
  if (constexpr std::string_view prefix = "columns."; name.starts_with(prefix)) {
    columns[std::string(name.substr(prefix.size()))] = source_column(name, value);
  } else if (name == "columns") {
    fail(ErrorCode::argument,
         "the import option columns takes a map from our names to the source's");
  } else if (name == "mode") {
    mode = choose<ImportMode>(name, text(name, value),
                              {{"append", ImportMode::append}, {"replace", ImportMode::replace}});
  } else if (name == "duplicates") {
    duplicates = choose<Duplicates>(
        "choice of duplicates", text(name, value),
        {{"keep", Duplicates::keep}, {"first", Duplicates::first}, {"last", Duplicates::last}});
  } else if (name == "on_missing") {
    on_missing = choose<OnMissing>(
        "choice of on_missing", text(name, value),
        {{"error", OnMissing::error}, {"create", OnMissing::create}, {"skip", OnMissing::skip}});
  } else if (name == "on_error") {
    on_error = choose<OnError>("choice of on_error", text(name, value),
                               {{"error", OnError::error}, {"skip", OnError::skip}});
  } else if (name == "time_format") {
    time_format = text(name, value);
  } else if (name == "format") {
    parse_format(text(name, value));
    format = text(name, value);
  } else if (name == "header") {
    header = require<bool>(name, value, "true or false");
  } else if (name == "delimiter") {
    delimiter = character(name, value);
  } else if (name == "quote") {
    quote = text(name, value).empty() ? '\0' : character(name, value);
  } else if (name == "nulls") {
    nulls = texts(name, value);
  } else if (name == "encoding") {
    encoding = text(name, value);
  } else if (name == "decimal") {
    decimal = choose<char>("decimal mark", text(name, value), {{".", '.'}, {",", ','}});
  } else if (name == "where") {
    where = text(name, value);
  } else if (name == "weight" || name == "label" || name == "time") {
    (name == "weight" ? weight : name == "label" ? label : time) = source_column(name, value);
  } else if (name == "undirected") {
    undirected = require<bool>(name, value, "true or false");
  } else if (name == "src_type" || name == "dst_type") {
    (name == "src_type" ? src_type : dst_type) = text(name, value);
  } else {
    const std::vector<std::string_view> known = {
        "columns", "mode",      "duplicates", "on_missing", "on_error", "time_format", "format",
        "header",  "delimiter", "quote",      "nulls",      "encoding", "decimal",     "where",
        "weight",  "label",     "time",       "undirected", "src_type", "dst_type"};
    throw Error(ErrorCode::argument, no_such("import option", name, known));
  }
}

}  // namespace hopyard
