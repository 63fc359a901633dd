// Results as text and as files. Columns and subgraphs may be on any device.
#pragma once

#include <hopyard/result.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hopyard {

/// The text on one line, with control characters and bytes that are not UTF-8 escaped.
std::string printable(std::string_view text);

struct TextLayout {
  std::size_t max_rows = 40;
  /// Of a line, in a terminal's columns.
  std::size_t max_width = SIZE_MAX;
};

/// As to_text(table, max_rows). To fit the width, it shortens strings and vectors, and then leaves
/// out the last columns and names them.
std::string to_text(const Table& table, const TextLayout& layout);
/// Result::tree for people: a line for each node but padding, under the node it was drawn for.
std::string to_text(std::span<const Result::Level> tree, const TextLayout& layout);

/// An HTML table of the first rows, for a notebook. It says that there are `rows` in all.
std::string to_html(const Table& table, std::size_t rows, std::size_t max_rows = 20);

/// Takes text in pieces, each of whole rows. What it throws ends the writing.
using TextSink = std::function<void(std::string_view)>;

/// A header and every row, with strings byte for byte. Null is an empty cell, and an empty string
/// is "".
void write_csv(const Table& table, const TextSink& sink);

/// An array with an object for each row. NaN and the infinities become null. Whatever a terminal
/// would act on is escaped, and bytes that are not UTF-8 become U+FFFD.
void write_json(const Table& table, const TextSink& sink);

/// For Graphviz. Nodes show their type and id, shortened if very long, and seeds have a heavy
/// outline. Each edge is drawn once, in its stored direction, however it was followed.
std::string to_dot(const Subgraph& subgraph);
/// Of the subgraph among the result's aliases. Throws if there is none.
std::string to_dot(const Result& result);

struct ExportOptions {
  /// "parquet", "csv", "json" or "dot". By default the path's ending, in any case.
  std::optional<std::string> format;
  bool overwrite = false;
};

/// Writes the rows, or for "dot" the subgraph. The file appears whole and durably, or not at all.
void write_file(const Result& result, const std::filesystem::path& path,
                const ExportOptions& options = {});

}  // namespace hopyard
