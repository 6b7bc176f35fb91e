#include "reader/records.hpp"

#include <csv.h>

#include <new>

#include "reader/cells.hpp"
#include "reader/input.hpp"
#include "reader/numbers.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

constexpr std::size_t none = std::string_view::npos;

/// A # after a blank starts a comment, unless it is in quotes, in a label such as "Run #1," or in #N/A.
std::string_view without_comment(std::string_view line, char separator) {
  const std::size_t at = contains(line, '#') ? line.find('#', line.find_first_not_of(" \t#")) : none;
  if (at == none || !is_blank(line[at - 1])) return line;
  const std::string_view before = line.substr(0, at);
  const std::string_view word = line.substr(at, line.find_first_of(" \t,;", at) - at);
  const bool is_in_label = separator != ' ' && line.find(separator, at) != none && !is_blank(line[at + 1]);
  const bool is_quoted = std::count(before.begin(), before.end(), '"') % 2 == 1;
  return is_quoted || is_in_label || is_spreadsheet_error(word) ? line : trim_end(before);
}

/// Mends complex numbers such as "(1.0, 2.0)", which a comma or blanks cut into as many as five cells.
void join_pairs(std::vector<std::string_view>& cells) {
  std::size_t kept = 0;
  for (std::size_t k = 0; k < cells.size(); ++k) {
    std::string_view cell = cells[k];
    const std::size_t end = starts_with(cell, "(") ? std::min(k + 5, cells.size()) : k;
    for (std::size_t last = k + 1; last < end && !ends_with(cells[last - 1], ")"); ++last) {
      const std::string_view pair(&cell.front(), cells[last].end() - cell.begin());
      if (!ends_with(pair, ")") || !is_number(pair)) continue;
      cell = pair;
      k = last;
    }
    cells[kept++] = cell;
  }
  cells.resize(kept);
}

}  // namespace

/// libcsv's parser, and the cells that it has found, each with a separator after it.
struct Record::Unquoter {
  csv_parser state{};
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner{&state, csv_free};
  std::string bytes;
  std::vector<std::size_t> sizes;
  bool has_ended = false;
  bool keeps_cells = true;

  /// Says whether the record goes on after `part`.
  bool feed(std::string_view part) {
    const auto add_cell = [](void* cell, std::size_t size, void* unquoter) {
      Unquoter& self = *static_cast<Unquoter*>(unquoter);
      if (cell == nullptr && self.state.delim_char == ' ') return;
      self.bytes.append(static_cast<const char*>(cell), size) += static_cast<char>(self.state.delim_char);
      self.sizes.push_back(size);
    };
    const auto end = [](int /*line_end*/, void* self) { static_cast<Unquoter*>(self)->has_ended = true; };
    csv_parse(&state, part.data(), part.size(), keeps_cells ? +add_cell : nullptr, end, this);
    if (csv_error(&state) == CSV_ENOMEM) throw std::bad_alloc();
    return !has_ended && csv_error(&state) == CSV_SUCCESS;
  }
};

void Record::unquote(std::string_view first, Lines& lines, char separator, bool needs_cells) {
  if (!unquoter_ || !unquoter_->has_ended) {
    unquoter_ = std::make_shared<Unquoter>();
    csv_init(&unquoter_->state, 0);
  }
  Unquoter& parser = *unquoter_;
  parser.bytes.clear();
  parser.sizes.clear();
  parser.has_ended = false;
  parser.keeps_cells = needs_cells;
  csv_set_delim(&parser.state, separator);
  csv_set_opts(&parser.state, CSV_EMPTY_IS_NULL);
  std::string spaced(separator == ' ' ? first : "");
  std::replace(spaced.begin(), spaced.end(), '\t', ' ');
  bool is_open = parser.feed(separator == ' ' ? spaced : first) && parser.feed("\n") && !is_marked;

  // Beyond the first line the parser is strict, so that a stray quote cannot swallow the rows below.
  csv_set_opts(&parser.state, CSV_EMPTY_IS_NULL | CSV_STRICT);
  Lines below = lines;
  while (is_open && !below.rest.empty()) is_open = parser.feed(below.next()) && parser.feed("\n");
  is_unclosed = !parser.has_ended;
  if (is_unclosed) return;
  lines = below;
  for (std::size_t k = 0, start = 0; k < parser.sizes.size(); start += parser.sizes[k++] + 1)
    cells.push_back(without_padding({&parser.bytes[start], parser.sizes[k]}));
}

bool Record::read(Lines& lines, char separator, bool needs_cells) {
  if (lines.rest.empty()) return false;
  text = lines.next();
  line = lines.passed;
  is_marked = starts_with(text, "%") || starts_with(trim(text), "#");
  is_unclosed = false;
  cells.clear();
  needs_cells = needs_cells || is_marked;
  if (!needs_cells && !contains(text, '"')) return true;

  const std::string_view data = without_comment(text, separator);
  if (contains(data, '"')) unquote(data, lines, separator, needs_cells);
  if (!needs_cells) return true;
  const bool has_tabs = separator == ' ' && contains(data, '\t');
  std::string_view rest = data;
  for (bool has_more = cells.empty(); has_more && cells.size() <= max_columns;) {
    if (separator == ' ') rest = trim(rest);
    const std::size_t end = has_tabs ? rest.find_first_of(" \t") : rest.find(separator);
    cells.push_back(without_padding(trim(rest.substr(0, end))));
    has_more = end != none;
    rest.remove_prefix(end + 1);
  }
  if (contains(data, '(')) join_pairs(cells);
  return true;
}

std::size_t Record::width() const {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

bool Record::is_empty() const {
  return std::all_of(text.begin(), text.end(),
                     [](char c) { return c < '0' ? contains(" \t,\"", c) : c == ';'; }) &&
         !is_unclosed && trim(text) != "\"\"";
}

Record peek(Lines lines, char separator) {
  Record record;
  record.read(lines, separator);
  return record;
}

}  // namespace cli
