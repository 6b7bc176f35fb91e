#include "reader/preamble.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/numbers.hpp"
#include "reader/separator.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// What the cells of a line hold.
struct Census {
  std::size_t width = 0;
  std::size_t filled = 0;
  std::size_t numbers = 0;
  std::vector<std::size_t> like_numbers;  ///< Their columns.
  bool starts_like_number = false;
};

Census census_of(const Line& line, const ReadOptions& options, const Vocabulary& vocabulary) {
  const Cells cells = split(line.text, separator_of_line(line.text, options));
  Census census;
  census.width = filled_width(cells);
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string_view text = content(cells[column]);
    if (text.empty()) continue;
    if (++census.filled == 1) census.starts_like_number = resembles_number(text);
    if (is_number(text)) ++census.numbers;
    if (resembles_number(text)) census.like_numbers.push_back(column);
  }
  // Beside a known name, "O2" is another name and no mistyped number.
  const auto is_known = [&](std::string_view cell) { return vocabulary.knows(content(cell)); };
  if (census.numbers == 0 && std::any_of(cells.begin(), cells.end(), is_known)) {
    census.like_numbers.clear();
    census.starts_like_number = false;
  }
  return census;
}

/// The lines up to the first that is mostly numbers or, failing that, up to the last with anything like one.
std::vector<Line> lines_down_to_a_row(const Input& input, const Vocabulary& vocabulary) {
  std::vector<Line> seen;
  std::size_t up_to_last_number = 0;
  for (Lines lines(input.bytes); const std::optional<Line> line = lines.next();) {
    if (contains(line->text, '\0')) {
      throw BadInput(
          input.name, {line->number, 0},
          "this is neither .npy nor text, or is UTF-16 with no byte order mark; save it as CSV in UTF-8");
    }
    seen.push_back(*line);
    const Census census = census_of(*line, input.options, vocabulary);
    if (2 * census.numbers > census.filled) return seen;
    if (!census.like_numbers.empty()) up_to_last_number = seen.size();
    if (seen.size() > max_preamble_lines) break;
  }
  if (seen.empty()) throw BadInput(input.name + " holds no numbers");
  if (up_to_last_number == 0) {
    throw BadInput(input.name, {seen.back().number, 1},
                   "found no numbers in " + count_of(seen.size(), "line") + " of text, up to this one");
  }
  seen.resize(up_to_last_number);
  return seen;
}

}  // namespace

Preamble find_preamble(const Input& input, const Vocabulary& vocabulary) {
  Preamble preamble{lines_down_to_a_row(input, vocabulary), {}};
  const Census row = census_of(preamble.lines.back(), input.options, vocabulary);
  const auto may_be_row = [&](const Line& line) {
    const Census census = census_of(line, input.options, vocabulary);
    if (census.like_numbers.empty()) return census.filled == 0 && row.width == 1;  // "", a missing value.
    // Rows differ in width if their last column is of remarks, but have their numbers in the same places.
    return census.starts_like_number || census.width == row.width || row.width == 1 ||
           census.like_numbers == row.like_numbers;
  };
  const auto last_text = std::find_if_not(preamble.lines.rbegin() + 1, preamble.lines.rend(), may_be_row);
  preamble.first_row = *last_text.base();
  preamble.lines.erase(last_text.base(), preamble.lines.end());
  return preamble;
}

std::optional<char> separator_shown_by_header(const Input& input) {
  Lines lines(input.bytes);
  std::optional<Line> above = lines.next();
  for (std::size_t count = 0; above && count < max_preamble_lines; ++count) {
    const std::optional<Line> row = lines.next();
    if (!row || census_of(*above, {}, {}).numbers > 0) break;
    ReadOptions options;
    const char separator = options.separator.emplace(separator_of_line(above->text, {}));
    const bool fits =
        separator != ' ' && split(row->text, separator).size() == split(above->text, separator).size();
    if (fits && census_of(*row, options, {}).numbers > 0 && census_of(*row, {}, {}).numbers == 0)
      return separator;
    above = row;
  }
  return std::nullopt;
}

}  // namespace cli
