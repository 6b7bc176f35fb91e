#include "reader/preamble.hpp"

#include <algorithm>
#include <optional>
#include <string>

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
  std::size_t like_numbers = 0;
  bool starts_like_number = false;
};

Census census_of(const Line& line, const ReadOptions& options) {
  const Cells cells = split(line.text, separator_of_line(line.text, options));
  Census census;
  census.width = filled_width(cells);
  for (const std::string_view cell : cells) {
    const std::string_view text = content(cell);
    if (text.empty()) continue;
    if (++census.filled == 1) census.starts_like_number = resembles_number(text);
    if (is_number(text)) ++census.numbers;
    if (resembles_number(text)) ++census.like_numbers;
  }
  return census;
}

/// The lines up to the first that is mostly numbers or, failing that, up to the last with anything like one.
std::vector<Line> lines_down_to_a_row(const Input& input) {
  std::vector<Line> seen;
  std::size_t up_to_last_number = 0;
  for (Lines lines(input.bytes); const std::optional<Line> line = lines.next();) {
    if (contains(line->text, '\0')) {
      throw BadInput(
          input.name, {line->number, 0},
          "this is neither .npy nor text, or is UTF-16 with no byte order mark; save it as CSV in UTF-8");
    }
    seen.push_back(*line);
    const Census census = census_of(*line, input.options);
    if (2 * census.numbers > census.filled) return seen;
    if (census.like_numbers > 0) up_to_last_number = seen.size();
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

Preamble find_preamble(const Input& input) {
  Preamble preamble{lines_down_to_a_row(input), {}};
  const std::size_t width = census_of(preamble.lines.back(), input.options).width;
  const auto may_be_row = [&](const Line& line) {
    const Census census = census_of(line, input.options);
    return census.starts_like_number || (census.like_numbers > 0 && (census.width == width || width == 1));
  };
  const auto last_text = std::find_if_not(preamble.lines.rbegin() + 1, preamble.lines.rend(), may_be_row);
  preamble.first_row = *last_text.base();
  preamble.lines.erase(last_text.base(), preamble.lines.end());
  return preamble;
}

}  // namespace cli
