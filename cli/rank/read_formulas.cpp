#include "rank/read_formulas.hpp"

#include <string_view>

#include "bad_input.hpp"
#include "reader/records.hpp"
#include "reader/strings.hpp"

namespace cli {

std::vector<FormulaText> read_formulas(Input& input) {
  decode(input);
  std::vector<FormulaText> formulas;
  for (Lines lines{input.bytes}; !lines.rest.empty();) {
    const std::string_view line = lines.next();
    std::string_view text = trim(line.substr(0, line.find('#')));
    if (starts_with(line, "%") || text.find_first_not_of(" \t,;\"") == std::string_view::npos) continue;
    // A spreadsheet puts quotes round a formula that holds a comma. No formula holds a quote.
    if (text.front() == '"' && text.back() == '"') text = text.substr(1, text.size() - 2);
    formulas.push_back({input.name, lines.passed, line, without_padding(text)});
  }
  if (formulas.empty()) throw BadInput(input.name + " holds no formulas");
  return formulas;
}

}  // namespace cli
