#include "reader/lines.hpp"

#include "reader/cells.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// A comment starts at a '%' that begins the line, or at a '#' that begins it or follows a blank.
std::size_t find_comment(std::string_view line) {
  if (starts_with(line, "%")) return 0;
  const std::size_t start = find_unquoted(line, '#');
  if (start == none || (start > 0 && !is_blank(line[start - 1]))) return none;
  return is_spreadsheet_error(line.substr(start, line.find_first_of(" \t,;", start) - start)) ? none : start;
}

bool is_empty_row(std::string_view text) {
  // A lone pair of quotes is how a missing value is written in a table of one column.
  if (trim(text) == "\"\"") return false;
  while (consume(text, "\"\"") || consume(text, ",") || consume(text, ";") || consume(text, " ") ||
         consume(text, "\t")) {
  }
  return text.empty();
}

}  // namespace

std::optional<Line> Lines::next_line() {
  if (rest_.empty()) return std::nullopt;
  const std::string_view text = consume_while(rest_, [](char c) { return c != '\n' && c != '\r'; });
  consume(rest_, "\r");
  consume(rest_, "\n");
  ++passed_;

  const std::size_t comment = find_comment(text);
  if (comment == none) return Line{passed_, text, {}};
  return Line{passed_, trim_end(text.substr(0, comment)), text.substr(comment + 1)};
}

std::optional<Line> Lines::next() {
  std::optional<Line> line = next_line();
  while (line && is_empty_row(line->text)) line = next_line();
  return line;
}

Lines Lines::from(const Line& line) const {
  const char* const start = line.text.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  Lines lines({start, static_cast<std::size_t>(rest_.data() + rest_.size() - start)});
  lines.passed_ = line.number - 1;
  return lines;
}

std::size_t line_at_end(std::string_view text) {
  std::size_t count = 0;
  for (Lines lines(text); lines.next_line();) ++count;
  const bool starts_another = text.empty() || ends_with(text, "\n") || ends_with(text, "\r");
  return count + (starts_another ? 1 : 0);
}

}  // namespace cli
