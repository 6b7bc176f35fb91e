#include "reader/commas.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/numbers.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// The first row with a comma, if every row may be a single number.
std::optional<Line> comma_in_single_numbers(Lines rows, std::optional<char> decimal) {
  std::optional<Line> example;
  while (const std::optional<Line> row = rows.next()) {
    const std::string_view text = trim(row->text);
    if (!is_number(text, decimal) || text.back() == ',') return std::nullopt;
    if (!example && contains(text, ',')) example = row;
  }
  return example;
}

bool all_rows_have_width(Lines rows, char separator, std::size_t width) {
  while (const std::optional<Line> row = rows.next()) {
    if (filled_width(split(row->text, separator)) != width) return false;
  }
  return true;
}

/// "1,5" may be one number or two, but nobody writes the two numbers of "1,05" or "1,000.5" so.
void refuse_leading_zeros(const Layout& layout, const std::string& fix) {
  Cells cells;
  for (Lines rows = layout.rows; const std::optional<Line> row = rows.next();) {
    split(row->text, ',', cells);
    for (std::size_t k = 1; k < cells.size(); ++k) {
      if (cells[k].size() < 2 || cells[k][0] != '0' || !is_digit(cells[k][1])) continue;
      throw BadInput(layout.outline.file, {row->number, k + 1},
                     quote(row->text) + " seems to have a comma inside a number; " + fix);
    }
  }
}

/// How to ask for each reading of `text`, which may be a single number.
std::string fix_for(std::string_view text, char separator) {
  const std::string as_one =
      is_number(trim(text), ',') ? "--decimal comma" : "--separator tab --decimal point";
  if (separator == ' ' && contains(trim(text), ' '))
    return "give --separator tab for one or --separator space for several";
  return "give " + as_one + " for one or --separator comma for several";
}

}  // namespace

void check_commas(const Layout& layout, const ReadOptions& options, Notes& notes) {
  const Outline& outline = layout.outline;
  if (options.separator || options.decimal == ',' || !outline.names.empty()) return;

  const std::optional<Line> example = comma_in_single_numbers(layout.rows, options.decimal);
  if (!example) {
    if (layout.separator == ',') {
      refuse_leading_zeros(layout, "use another separator or, if it is right, give --separator comma");
    }
    return;
  }

  const std::string fix = fix_for(example->text, layout.separator);
  const Place place{example->number, 1};
  const std::string doubt = quote(example->text) + " may be one number or several; " + fix;
  const bool is_plain_csv =
      layout.separator == ',' && !layout.has_title && all_rows_have_width(layout.rows, ',', outline.columns);
  if (!is_plain_csv) throw BadInput(outline.file, place, doubt);
  refuse_leading_zeros(layout, fix);
  notes.push_back(
      located(outline.file, place, "reading commas as separators, not as parts of numbers, but " + doubt));
}

}  // namespace cli
