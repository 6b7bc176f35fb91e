#include "reader/cells.hpp"

#include <algorithm>
#include <string>

#include "reader/input.hpp"
#include "reader/numbers.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

constexpr std::string_view full_width_zero = "\xEF\xBC\x90";
constexpr std::string_view after_full_width_nine = "\xEF\xBC\x9A";

/// Removes and returns what comes before the first character outside quotes that `is_end`.
template <class Predicate>
std::string_view consume_until_unquoted(std::string_view& text, Predicate is_end) {
  bool quoted = false;
  return consume_while(text, [&](char c) {
    if (c == '"') quoted = !quoted;
    return quoted || !is_end(c);
  });
}

}  // namespace

std::size_t find_unquoted(std::string_view text, char wanted) {
  if (!contains(text, wanted)) return std::string_view::npos;
  const std::string_view before = consume_until_unquoted(text, [&](char c) { return c == wanted; });
  return text.empty() ? std::string_view::npos : before.size();
}

void split(std::string_view text, char separator, Cells& cells) {
  const auto is_separator = [&](char c) { return separator == ' ' ? is_blank(c) : c == separator; };
  cells.clear();
  while (cells.size() <= max_columns) {
    if (separator == ' ') text = trim(text);
    cells.push_back(trim(consume_until_unquoted(text, is_separator)));
    if (text.empty()) return;
    text.remove_prefix(1);
  }
}

Cells split(std::string_view text, char separator) {
  Cells cells;
  split(text, separator, cells);
  return cells;
}

std::string_view content(std::string_view cell) {
  if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') cell = cell.substr(1, cell.size() - 2);
  consume(cell, no_break_space);
  if (ends_with(cell, no_break_space)) cell.remove_suffix(no_break_space.size());
  return trim(cell);
}

std::size_t filled_width(const Cells& cells) {
  std::size_t width = cells.size();
  while (width > 0 && content(cells[width - 1]).empty()) --width;
  return width;
}

const char* advice_on_quotes(std::string_view text) {
  const bool is_open = std::count(text.begin(), text.end(), '"') % 2 == 1;
  return is_open ? "; a quote is left open, and a cell cannot go on in the next line" : "";
}

bool labels_totals(std::string_view text) {
  if (ends_with(text, ":")) text.remove_suffix(1);
  std::string word(text);
  std::transform(word.begin(), word.end(), word.begin(), to_lower);
  return is_one_of(word, {"total", "totals", "grand total", "sum", "average", "mean"});
}

bool is_spreadsheet_error(std::string_view text) {
  return text == "#N/A" || (text.size() > 3 && text.front() == '#' && contains("!?", text.back()));
}

bool means_no_value(std::string_view text) {
  return is_one_of(text, {"", "-", "--", "*", "?", "NA", "N/A", "n/a", "#N/A", "null", "NULL", "None"});
}

bool resembles_number(std::string_view text) {
  if (text.empty()) return false;
  if (means_no_value(text) || is_spreadsheet_error(text) || parse_number(text)) return true;
  if (text.find_first_not_of('*') == std::string_view::npos) return true;  // Too wide for a Fortran format.
  if (text >= full_width_zero && text < after_full_width_nine) return true;
  // A digit comes before any letter, except those that are mistaken for digits.
  const std::string_view start =
      consume_while(text, [](char c) { return !is_letter(c) || contains("OoIl", c); });
  return std::any_of(start.begin(), start.end(), is_digit);
}

}  // namespace cli
