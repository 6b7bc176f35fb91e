#include "reader/layout.hpp"

#include <array>
#include <utility>

#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/preamble.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// Whether a record that starts with # or % is a comment, and no row with such a label or value.
bool is_comment(const Record& record, const Layout& layout) {
  if (!record.is_marked) return false;
  std::string_view label = record.cells[starts_with(record.text, "\t") && layout.separator == '\t' ? 1 : 0];
  if (is_spreadsheet_error(label)) return false;
  const std::size_t signs = consume_while(label, [](char c) { return c == '#' || c == '%'; }).size();
  if (record.width() > layout.columns || record.cells.size() < layout.columns || starts_with(label, "\""))
    return true;

  const std::vector<std::size_t>& expected = layout.number_columns;
  const auto has_number = [&](std::size_t k) {
    return k > 0 && k < layout.columns && is_number(record.cells[k]);
  };
  if (std::none_of(expected.begin(), expected.end(), has_number) || labels_totals(trim(label))) return true;
  if (layout.separator == ' ')
    return label.empty() || !std::all_of(expected.begin(), expected.end(), has_number);
  // Where the first cell should be a number, a sign before a number or a blank sets the row aside.
  return expected[0] == 0 && (label.empty() ? signs < 3 : is_blank(label[0]) || is_number(label));
}

/// Between blanks, the first row lacks a cell if the next two, the last row aside, have one more.
bool lacks_first_cell(const Layout& layout) {
  std::vector<std::size_t> widths;
  Record row;
  for (Lines lines = layout.rows; widths.size() < 4 && layout.next(lines, row);)
    widths.push_back(row.width());
  return layout.separator == ' ' && widths.size() > 2 && widths[0] > 2 && widths[1] == widths[0] + 1 &&
         (widths.size() == 3 || widths[2] == widths[1]);
}

/// Whether a title is rather a setting or a header that did not fit: it has the cells of a table, or names a
/// step.
bool may_be_setting(const Census& title, const Layout& layout) {
  if (title.separator == layout.separator && layout.separator != ' ')
    return !title.numbers.empty() || title.filled > layout.columns;
  const std::string text = lower_case(title.record.text);
  const std::array words{"step",  "interval", "increment", "spacing", "sampling",
                         " rate", "delta",    "dt",        "dx",      "hz"};
  return std::any_of(text.begin(), text.end(), is_digit) &&
         std::any_of(words.begin(), words.end(),
                     [&](const char* word) { return text.find(word) < text.size(); });
}

/// Only a header shows that numbers above it are no row, and only known names that text is none.
void skip_title(const Census& title, const std::optional<Census>& header, bool is_first,
                const Outline& outline, Notes& notes) {
  const Place place{title.record.line, 0};
  const bool is_above_header = header && place.line < header->record.line;
  const std::string text = quote(title.record.text);
  if (title.is_mostly_numbers() && !title.is_setting() && !is_above_header)
    throw BadInput(outline.file, place, text + " may be a row; if it is a title, start it with #");
  if (is_first && !(is_above_header && header->is_mostly_known()))
    notes.push_back(located(outline.file, place, "skipping " + text + " as a title"));
}

/// Counts the rows, and finds the first and the last.
void count_rows(Layout& layout, Outline& outline, bool counts_first_gap, Notes& notes) {
  std::size_t gap = 0;
  bool has_marked_row = false;
  Record row;
  for (Lines lines = layout.rows, before = lines; row.read(lines, layout.separator, false); before = lines) {
    if (row.is_empty() && gap == 0 && (outline.rows > 0 || counts_first_gap)) gap = row.line;
    if (row.is_empty() || is_comment(row, layout)) continue;
    if (row.is_unclosed) throw BadInput(outline.file, {row.line, 0}, "a quote is left open");
    if (row.is_marked && !std::exchange(has_marked_row, true))
      notes.push_back(located(outline.file, {row.line, 1}, "reading this line as a row, not as a comment"));
    if (outline.rows++ == 0) layout.rows = before;
    layout.last_row = before;
    outline.empty_line = gap;
  }
}

}  // namespace

bool Layout::next(Lines& lines, Record& row) const {
  while (row.read(lines, separator)) {
    if (!row.is_empty() && !is_comment(row, *this)) return true;
  }
  return false;
}

Layout find_layout(const Input& input, const Expectations& expectations, Outline& outline, Notes& notes) {
  Preamble preamble = find_preamble(input, expectations);
  std::vector<Census>& above = preamble.above;
  Layout layout;
  layout.separator = input.options.separator ? *input.options.separator : separator_of_table(preamble);
  layout.rows = preamble.first_row.start;
  Census first(layout.rows, layout.separator, expectations);
  if (lacks_first_cell(layout)) first.record.cells.emplace_back("0");

  const Lines below_text = above.empty() ? Lines{input.bytes} : above.back().end;
  const std::size_t lines_above = above.size();
  const std::optional<Census> header = take_header(input, above, first, expectations, notes);
  const bool has_header_line = above.size() < lines_above;

  if (header) outline.names = header->names;
  if (header) layout.header = header->record.text;
  outline.columns = layout.columns = header ? header->names.size() : first.record.width();
  for (const Census& title : above) {
    skip_title(title, header, &title == above.data(), outline, notes);
    if (may_be_setting(title, layout)) outline.settings_line = title.record.line;
  }

  // What looks like a comment just above the first row may be a row itself.
  layout.number_columns = preamble.number_columns;
  if (has_header_line || !first.starts_like_number) layout.rows = below_text;
  count_rows(layout, outline, has_header_line && header && header->known > 0 && outline.columns == 1, notes);
  outline.line = header ? header->record.line : layout.rows.passed + 1;
  check_shape(input, outline.rows, outline.columns);
  return layout;
}

}  // namespace cli
