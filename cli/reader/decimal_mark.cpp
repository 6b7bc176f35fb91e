/// \file
/// Finds the decimal mark. "0,5" shows a comma and "1,234.5" a point, but "1,234" shows neither.
#include <array>

#include "phrases.hpp"
#include "reader/layout.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

struct Example {
  std::string text;
  Place place;
  explicit operator bool() const { return place.line > 0; }
};

/// The first numbers in which a point [0] or a comma [1] must be decimal, and may or may not be.
struct Evidence {
  std::array<Example, 2> certain;
  std::array<Example, 2> open;
  bool groups_thousands = false;

  void add(std::string_view text, Place place, const std::string& file) {
    const bool has_point = contains(text, '.');
    const bool has_comma = contains(text, ',');
    if ((!has_point && (!has_comma || certain[1])) || (!has_comma && certain[0])) return;
    const bool takes_point = parse_number(text, '.').has_value();
    const bool takes_comma = parse_number(text, ',').has_value();
    if (takes_point ? text[0] == '(' : !takes_comma) return;  // The comma of (1,2) is no mark.
    const bool is_open = takes_point && takes_comma;
    Example& example = is_open ? open.at(has_point ? 0 : 1) : certain.at(takes_point ? 0 : 1);
    if (!example) example = {std::string(text), place};
    groups_thousands = groups_thousands || (!is_open && has_point && has_comma);
    if (!certain[0] || !certain[1]) return;
    const Example& other = certain.at(takes_point ? 1 : 0);
    throw BadInput(file, place,
                   quote(text) + " has another decimal mark than " + quote(other.text) + " in line " +
                       std::to_string(other.place.line) + "; use the same throughout");
  }
};

}  // namespace

char find_decimal_mark(const Input& input, const Layout& layout, const std::vector<Pick>& picks) {
  const bool has_commas = contains(layout.rows.rest, layout.separator == ',' ? '"' : ',');
  if (!has_commas && layout.separator != ';') return '.';
  Evidence seen;
  std::vector<unsigned> forms(picks.size());  // Bit 0: a number has no point. Bit 1: one has, or is long.
  Record row;
  for (Lines lines = layout.rows; (has_commas || !seen.certain[0]) && layout.next(lines, row);) {
    for (std::size_t k = 0; k < picks.size(); ++k) {
      const std::string_view text = row.cells[std::min(picks[k].column, row.cells.size() - 1)];
      const unsigned plain = text.size() > 3 ? 3 : static_cast<unsigned>(!text.empty());
      forms[k] |= contains(text, '.') ? 2 : plain;
      seen.add(text, {row.line, picks[k].column + 1}, input.name);
    }
  }
  // Spreadsheets write semicolons where a point may mark thousands: 1.200 below 900, or beside a year.
  const bool doubts_points = layout.separator == ';' && !seen.certain[0] && !seen.open[1] &&
                             (has_commas || std::find(forms.begin(), forms.end(), 3) != forms.end());
  const Example& doubtful = seen.open.at(seen.certain[1] || doubts_points ? 0 : 1);
  if (!doubtful || seen.groups_thousands) return seen.certain[1] ? ',' : '.';
  throw BadInput(
      input.name, doubtful.place,
      quote(doubtful.text) +
          " may have a decimal mark or a mark of thousands; give --decimal point or --decimal comma");
}

}  // namespace cli
