#include "reader/separator.hpp"

#include <algorithm>
#include <cstddef>

#include "reader/cells.hpp"
#include "reader/numbers.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

bool has_unquoted(std::string_view text, char c) { return find_unquoted(text, c) != std::string_view::npos; }

/// Whether `cell` is in truth several numbers with spaces between them.
bool holds_several_numbers(std::string_view cell) {
  if (!has_unquoted(cell, ' ')) return false;
  const Cells parts = split(cell, ' ');
  return std::all_of(parts.begin(), parts.end(),
                     [](auto part) { return parse_number(content(part)).has_value(); });
}

/// In "1,5 2,5" they do not: that would leave the cell "5 2".
bool commas_separate(std::string_view text, const ReadOptions& options) {
  if (!has_unquoted(text, ',') || (options.decimal == ',' && is_number(trim(text), ','))) return false;
  const Cells cells = split(text, ',');
  return std::none_of(cells.begin(), cells.end(),
                      [](auto cell) { return has_unquoted(cell, '\t') || holds_several_numbers(cell); });
}

/// Whether each tab ends a cell, as a spreadsheet writes them, or tabs are blanks that indent and pad.
bool tabs_separate(Lines rows, std::size_t width) {
  bool is_grid = width > 1;
  bool has_full_row = false;
  bool has_comma = false;
  bool spaces_separate = false;
  bool spaces_may_separate = false;  // As in "1 234", which is one number to those who write decimal commas.
  Cells cells;
  while (const std::optional<Line> row = rows.next()) {
    if (trim(row->text).find("\t\t") != std::string_view::npos) return true;
    split(row->text, '\t', cells);
    is_grid = is_grid && cells.size() == width;
    has_comma = has_comma || contains(row->text, ',');
    for (const std::string_view cell : cells) {
      if (holds_several_numbers(cell)) (is_number(cell) ? spaces_may_separate : spaces_separate) = true;
    }
    cells.resize(filled_width(cells));
    has_full_row = has_full_row || std::find(cells.begin(), cells.end(), "") == cells.end();
  }
  return is_grid && has_full_row && !spaces_separate && (has_comma || !spaces_may_separate);
}

}  // namespace

char separator_of_line(std::string_view text, const ReadOptions& options) {
  if (options.separator) return *options.separator;
  if (has_unquoted(text, ';')) return ';';
  if (commas_separate(text, options)) return ',';
  return has_unquoted(trim(text), '\t') ? '\t' : ' ';
}

char separator_of_table(const Lines& lines, const Line& first_row, const std::optional<Line>& above,
                        const ReadOptions& options) {
  const char separator = separator_of_line(first_row.text, options);
  if (options.separator || !is_blank(separator)) return separator;

  const Lines rows = lines.from(first_row);
  if (!contains(rows.rest(), '\t')) return ' ';
  const std::size_t width = split(first_row.text, '\t').size();
  const bool matches_header = above && width > 1 && filled_width(split(above->text, '\t')) == width;
  return matches_header || tabs_separate(rows, width) ? '\t' : ' ';
}

}  // namespace cli
