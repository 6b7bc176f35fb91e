#include "reader/layout.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/header.hpp"
#include "reader/numbers.hpp"
#include "reader/preamble.hpp"
#include "reader/separator.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

char find_separator(const Input& input, const Preamble& preamble, const Vocabulary& vocabulary) {
  const Lines lines(input.bytes);
  if (preamble.lines.empty()) return separator_of_table(lines, preamble.first_row, {}, input.options);
  const Line& above = preamble.lines.back();
  const Header header = as_header(above.number, above.text, vocabulary);
  const std::string_view first = trim(preamble.first_row.text);
  const bool is_one_column =
      header.names.size() == 1 && header.known == 1 && is_number(first) && !ends_with(first, ",");
  if (is_one_column && !input.options.separator) return '\t';  // Which no number holds.
  return separator_of_table(lines, preamble.first_row, above, input.options);
}

Widths widths_of(const Layout& layout) {
  const Cells first = split(layout.first_row.text, layout.separator);
  const std::size_t filled = filled_width(first);
  if (layout.separator != ' ' || filled < 3) return {filled, filled, first.size()};

  // The first row lacks a cell if the next two, the last row aside, have one more.
  bool lacks_cell = false;
  Lines rows = layout.rows;
  rows.next();
  for (int count = 0; count < 2; ++count) {
    const std::optional<Line> row = rows.next();
    if (!row || row->number == layout.last_row.number) break;
    lacks_cell = split(row->text, ' ').size() == filled + 1;
    if (!lacks_cell) break;
  }
  const std::size_t width = filled + (lacks_cell ? 1 : 0);
  return {width, width, width};
}

/// The first skipped line that might have been a damaged row, as none can be above a header of known names.
std::optional<Line> doubtful_title(const Preamble& preamble, const std::optional<Header>& header) {
  const auto title = std::find_if(preamble.lines.begin(), preamble.lines.end(), [&](const Line& line) {
    return !header || line.number > header->line ||
           (line.number < header->line && !header->is_mostly_known());
  });
  return title == preamble.lines.end() ? std::nullopt : std::optional(*title);
}

std::size_t first_empty_line(const Input& input, const Layout& layout) {
  const Outline& outline = layout.outline;
  const std::size_t rows_below = outline.rows - (outline.names.empty() ? 1 : 0);
  if (layout.last_row.number - outline.line == rows_below) return 0;
  for (Lines lines(input.bytes); const std::optional<Line> line = lines.next_line();) {
    if (line->number == layout.last_row.number) break;
    if (line->number > outline.line && line->comment.empty() && !Lines(line->text).next())
      return line->number;
  }
  return 0;
}

}  // namespace

Layout find_layout(const Input& input, const Vocabulary& vocabulary, Notes& notes) {
  const Preamble preamble = find_preamble(input, vocabulary);
  Layout layout;
  Outline& outline = layout.outline;
  outline.file = input.name;
  layout.separator = find_separator(input, preamble, vocabulary);
  layout.first_row = preamble.first_row;
  layout.rows = Lines(input.bytes).from(layout.first_row);
  for (Lines rows = layout.rows; const std::optional<Line> row = rows.next(); ++outline.rows)
    layout.last_row = *row;

  const Widths widths = widths_of(layout);
  const std::optional<Header> header =
      find_header(input, preamble, vocabulary, layout.separator, widths, notes);
  outline.line = header ? header->line : layout.first_row.number;
  outline.columns = header ? header->names.size() : widths.likeliest;
  check_shape(input, outline.rows, outline.columns);
  if (header) outline.names.assign(header->names.begin(), header->names.end());
  outline.empty_line = first_empty_line(input, layout);

  if (const std::optional<Line> title = doubtful_title(preamble, header)) {
    layout.has_title = true;
    notes.push_back(located(input.name, {title->number, 0},
                            "skipping " + quote(title->text) + " as a title; the rows start in line " +
                                std::to_string(layout.first_row.number)));
  }
  return layout;
}

std::optional<Place> label_of_totals(const Layout& layout) {
  const auto label_in = [&](const Line& row) -> std::optional<std::size_t> {
    const Cells cells = split(row.text, layout.separator);
    const auto label =
        std::find_if(cells.begin(), cells.end(), [](auto cell) { return labels_totals(content(cell)); });
    return label == cells.end() ? std::nullopt : std::optional<std::size_t>(label - cells.begin());
  };
  const std::optional<std::size_t> column = label_in(layout.last_row);
  if (!column) return std::nullopt;
  for (Lines rows = layout.rows; const std::optional<Line> row = rows.next();) {
    if (row->number != layout.last_row.number && label_in(*row)) return std::nullopt;
  }
  return Place{layout.last_row.number, *column + 1};
}

}  // namespace cli
