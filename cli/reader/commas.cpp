/// \file
/// Tells commas that separate from those in numbers.
#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/layout.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// Nobody writes the two numbers of "1,05" or "1,000.5" so.
void refuse_leading_zero(const Input& input, const Record& row) {
  for (std::size_t k = 1; k < row.cells.size(); ++k) {
    if (row.cells[k].size() < 2 || row.cells[k][0] != '0' || !is_digit(row.cells[k][1])) continue;
    throw BadInput(input.name, {row.line, k + 1},
                   quote(row.text) + " seems to have a comma inside a number; for one column give " +
                       "--decimal comma, or else --separator comma");
  }
}

}  // namespace

void check_commas(const Input& input, const Layout& layout, const Expectations& expectations, Notes& notes) {
  const Record header = peek({layout.header}, ',');
  const std::vector<std::string_view>& names = header.cells;
  const bool are_known = std::all_of(names.begin(), names.end(), std::cref(expectations.knows));
  const bool is_settled =
      !names.empty() && (names.size() == 1 || contains(layout.header, '"') ||
                         !expectations.takes_one_column || (are_known && layout.separator == ','));
  const std::optional<char> decimal = input.options.decimal;
  if (input.options.separator || decimal == ',' || is_settled || !contains(layout.rows.rest, ',')) return;

  Record row;
  Record example;  // The first row with a comma, while every row may be a single number.
  bool are_single = true;
  for (Lines lines = layout.rows;
       (are_single || (layout.separator == ',' && names.empty())) && layout.next(lines, row);) {
    const std::string_view text = trim(row.data);
    are_single =
        are_single && is_number(text) && (!decimal || parse_number(text)) && !contains(",)", text.back());
    if (example.line == 0 && contains(text, ',')) example = row;
    if (layout.separator == ',') refuse_leading_zero(input, row);
  }
  if (!are_single || example.line == 0 || (layout.separator == ',' && !expectations.takes_one_column)) return;

  const std::string_view text = trim(example.data);
  const std::string as_one = parse_number(text, ',') ? "--decimal comma" : "--separator tab --decimal point";
  const std::string doubt = quote(text) + " may be one number or several; give " +
                            (contains(text, ' ') ? "--separator tab for one or --separator space"
                                                 : as_one + " for one or --separator comma") +
                            " for several";
  // "Force, N" is rather a name and its unit: a header would have that blank only if its rows did.
  const bool has_unit = names.size() == 2 && is_unit(names[1]) && !is_unit(names[0]) &&
                        (names[1].size() != 1 || contains("msgAKNVWJ%", names[1][0]));
  if (names.empty() || layout.separator != ',' || has_unit || layout.header.find(", ") < layout.header.size())
    throw BadInput(input.name, {example.line, 1}, doubt);
  notes.push_back(located(input.name, {example.line, 1}, "reading a column for each name, though " + doubt));
}

}  // namespace cli
