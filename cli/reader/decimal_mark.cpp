/// \file
/// Finds the decimal mark. "0,5" shows a comma and "1,234.5" a point, but "1,234" shows neither.
#include <array>

#include "phrases.hpp"
#include "reader/layout.hpp"
#include "reader/strings.hpp"

namespace cli {

char find_decimal_mark(const Input& input, const Layout& layout, const std::vector<Pick>& picks) {
  const bool has_commas = contains(layout.rows.rest, layout.separator == ',' ? '"' : ',');
  if (!has_commas && layout.separator != ';') return '.';
  // The first numbers in which a point [0] or a comma [1] must be decimal, and may or may not be.
  std::array<std::optional<std::pair<std::string, Place>>, 2> certain;
  auto open = certain;
  bool groups_thousands = false;
  std::vector<unsigned> forms(picks.size());  // Bit 0: a number has no point. Bit 1: one has, or is long.
  Record row;
  for (Lines lines = layout.rows; (has_commas || !certain[0]) && layout.next(lines, row);) {
    for (std::size_t k = 0; k < picks.size(); ++k) {
      const std::string_view text = row.cells[std::min(picks[k].column, row.cells.size() - 1)];
      const bool has_point = contains(text, '.');
      const bool has_comma = contains(text, ',');
      if (!text.empty()) forms[k] |= (has_point ? 0U : 1U) | (has_point || text.size() > 3 ? 2U : 0U);
      if ((!has_point && (!has_comma || certain[1])) || (!has_comma && certain[0])) continue;
      const bool takes_point = parse_number(text, '.').has_value();
      const bool takes_comma = parse_number(text, ',').has_value();
      if (takes_point ? text[0] == '(' : !takes_comma) continue;  // The comma of (1,2) is no mark.
      const bool is_open = takes_point && takes_comma;
      auto& example = (is_open ? open : certain)[(is_open ? has_point : takes_point) ? 0 : 1];
      if (!example) example = {std::string(text), {row.line, picks[k].column + 1}};
      groups_thousands = groups_thousands || (!is_open && has_point && has_comma);
      if (!certain[0] || !certain[1]) continue;
      const auto& [other, place] = *certain[takes_point ? 1 : 0];
      throw BadInput(input.name, example->second,
                     quote(text) + " has another decimal mark than " + quote(other) + " in line " +
                         std::to_string(place.line) + "; use the same throughout");
    }
  }
  // Spreadsheets write semicolons where a point may mark thousands: 1.200 below 900, or beside a year.
  const bool doubts_points = layout.separator == ';' && !certain[0] && !open[1] &&
                             (has_commas || std::find(forms.begin(), forms.end(), 3) != forms.end());
  const auto& doubtful = open[certain[1] || doubts_points ? 0 : 1];
  if (!doubtful || groups_thousands) return certain[1] ? ',' : '.';
  throw BadInput(
      input.name, doubtful->second,
      quote(doubtful->first) +
          " may have a decimal mark or a mark of thousands; give --decimal point or --decimal comma");
}

}  // namespace cli
