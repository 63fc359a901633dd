#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hopyard/output.h>

#include <algorithm>
#include <array>

#include "query/language/printable.h"

namespace hopyard {
namespace {

constexpr std::uint32_t longest_whole_vector = 8;
constexpr std::uint32_t shown_of_long_vector = 4;
constexpr std::size_t narrowest_text = 16;
constexpr std::size_t narrowest_vector = 26;  // Room for one number and the count.
constexpr std::size_t widest_html_cell = 80;
constexpr std::string_view gap = "  ";

// The first numbers of a vector's text, and a count of the others.
std::string first_numbers(std::string_view text, std::uint32_t shown, std::uint32_t dim) {
  std::size_t end = 1;
  for (std::uint32_t i = 0; i < shown; ++i) end = text.find(' ', end) + 1;
  return fmt::format("{}... {} more]", text.substr(0, end), dim - shown);
}

std::string cell_text(const Column& column, std::size_t row, std::size_t width = SIZE_MAX) {
  if (column.is_null(row)) return "null";
  if (column.type().kind == Kind::string) return shorten(printable(column.string(row)), width);
  std::string text = column.text(row);
  const std::uint32_t dim = column.type().dim;
  std::uint32_t shown = dim > longest_whole_vector ? shown_of_long_vector : dim;
  if (shown < dim) text = first_numbers(text, shown, dim);
  while (shown > 0 && text.size() > width) text = first_numbers(text, --shown, dim);
  return text;
}

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : text) {
    // Notebooks take what lies between dollar signs for a formula.
    const std::size_t special = std::string_view("&<>$").find(c);
    constexpr std::array spelt = {"&amp;", "&lt;", "&gt;", "<span>$</span>"};
    html += special < spelt.size() ? spelt[special] : std::string_view(&c, 1);
  }
  return html;
}

std::string row_count(std::size_t rows, std::size_t shown) {
  return fmt::format("{} row{}{}", rows, rows == 1 ? "" : "s",
                     shown < rows ? fmt::format(", {} shown", shown) : "");
}

struct ShownColumn {
  ShownColumn(const NamedColumn& named, std::size_t rows)
      : heading(printable(named.name)), column(named.column.slice(0, rows).to_host()) {
    for (std::size_t row = 0; row < rows; ++row) {
      widest = std::max(widest, width_of(cell_text(column, row)));
    }
    std::size_t least = column.type().is_vector() ? narrowest_vector : narrowest_text;
    // Part of a number or a time would mislead.
    if (column.type().kind != Kind::string && !column.type().is_vector()) {
      least = std::max(least, widest);
    }
    widest = std::max(widest, width_of(heading));
    width = std::min(widest, least);
  }

  void append(std::string& line, std::string_view cell) const {
    const std::size_t padding = width - std::min(width, width_of(cell));
    const std::size_t before = column.type().is_number() ? padding : 0;
    line.append(before, ' ').append(cell).append(padding - before, ' ').append(gap);
  }

  std::string heading;
  Column column;
  std::size_t widest = 0;
  std::size_t width = 0;
};

// The columns that fit at their narrowest, always the first, with the spare room shared evenly.
std::vector<ShownColumn> fit(const Table& table, std::size_t rows, std::size_t room) {
  std::vector<ShownColumn> columns;
  for (const NamedColumn& named : table) {
    ShownColumn next(named, rows);
    if (columns.empty()) next.width = std::min(next.width, room);
    const std::size_t needed = next.width + (columns.empty() ? 0 : gap.size());
    if (needed > room) break;
    room -= needed;
    columns.push_back(std::move(next));
  }
  for (std::size_t before = 0; room != before;) {
    before = room;
    for (ShownColumn& column : columns) {
      if (room == 0 || column.width == column.widest) continue;
      ++column.width;
      --room;
    }
  }
  return columns;
}

}  // namespace

std::string to_text(const Table& table, std::size_t max_rows) {
  return to_text(table, TextLayout{.max_rows = max_rows});
}

std::string to_text(const Table& table, const TextLayout& layout) {
  if (table.empty()) return {};
  std::size_t rows = SIZE_MAX;
  for (const NamedColumn& named : table) rows = std::min(rows, named.column.size());
  const std::size_t shown = std::min(rows, layout.max_rows);
  const std::vector<ShownColumn> columns = fit(table, shown, layout.max_width);
  std::string text;
  const auto add_line = [&](auto cell) {
    for (const ShownColumn& column : columns) column.append(text, cell(column));
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  };
  add_line([](const ShownColumn& own) { return shorten(own.heading, own.width); });
  add_line([](const ShownColumn& own) { return std::string(own.width, '-'); });
  for (std::size_t row = 0; row < shown; ++row) {
    add_line([&](const ShownColumn& own) {
      return shorten(cell_text(own.column, row, own.width), own.width);
    });
  }
  std::string summary = "(" + row_count(rows, shown);
  if (const auto others = std::span(table).subspan(columns.size()); !others.empty()) {
    summary +=
        fmt::format("; no room for {} column{}: {}", others.size(), others.size() == 1 ? "" : "s",
                    fmt::join(others | std::views::transform(&NamedColumn::name), ", "));
  }
  return text + shorten(printable(summary), std::max(layout.max_width, 1UZ) - 1) + ')';
}

std::string to_html(const Table& table, std::size_t rows, std::size_t max_rows) {
  std::size_t shown = max_rows;
  std::string html = "<table><thead><tr>";
  for (const auto& [name, column] : table) {
    shown = std::min(shown, column.size());
    html += "<th>" + escaped(printable(name)) + "</th>";
  }
  html += "</tr></thead><tbody>";
  for (std::size_t row = 0; row < shown && !table.empty(); ++row) {
    html += "<tr>";
    for (const auto& [name, column] : table) {
      const Column cell = column.slice(row, 1).to_host();
      html += cell.is_null(0) ? "<td><i>null</i></td>"
                              : "<td>" + escaped(cell_text(cell, 0, widest_html_cell)) + "</td>";
    }
    html += "</tr>";
  }
  return html + "</tbody></table><small>" + row_count(rows, shown) + "</small>";
}

}  // namespace hopyard
