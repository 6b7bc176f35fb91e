#include "reader/layout.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/numbers.hpp"
#include "reader/preamble.hpp"
#include "reader/separator.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

/// A line read as the names of columns.
struct Header {
  std::size_t line = 0;
  Cells names;
  std::size_t known = 0;  ///< How many of them the command expects.

  [[nodiscard]] bool is_mostly_known() const { return 2 * known > names.size(); }
};

/// The numbers of columns that the first rows allow. Their last cells may be empty or, between blanks,
/// missing.
struct Widths {
  std::size_t least = 0;
  std::size_t likeliest = 0;
  std::size_t most = 0;

  [[nodiscard]] bool allow(const Header& header) const {
    return header.names.size() >= least && header.names.size() <= most;
  }
};

Widths widths_of(const Layout& layout) {
  const Cells first = split(layout.first_row.text, layout.separator);
  const std::size_t filled = filled_width(first);
  if (layout.separator != ' ' || filled < 3) return {filled, filled, first.size()};

  // The first row lacks a cell if the next two, the last row aside, have one more.
  bool lacks_cell = false;
  Lines rows = layout.rows;
  rows.next();
  for (int count = 0; count < 2; ++count) {
    const std::optional<Line> row = rows.next();
    if (!row || row->number == layout.last_row.number) break;
    lacks_cell = split(row->text, ' ').size() == filled + 1;
    if (!lacks_cell) break;
  }
  const std::size_t width = filled + (lacks_cell ? 1 : 0);
  return {width, width, width};
}

class LayoutFinder {
 public:
  LayoutFinder(const Input& input, const Vocabulary& vocabulary)
      : input_(input), vocabulary_(vocabulary), preamble_(find_preamble(input)) {}

  Layout find(Notes& notes) const {
    Layout layout = find_rows();
    const Widths widths = widths_of(layout);
    const std::optional<Header> header = find_header(layout.separator, widths);
    Outline& outline = layout.outline;
    outline.line = header ? header->line : layout.first_row.number;
    outline.columns = header ? header->names.size() : widths.likeliest;
    check_shape(input_, outline.rows, outline.columns);
    if (header) outline.names.assign(header->names.begin(), header->names.end());

    // What stands above a header of known names cannot be a damaged row, so it needs no note.
    const std::size_t sure_titles_end = header && header->is_mostly_known() ? header->line : 0;
    for (const Line& line : preamble_.lines) {
      if (line.number == outline.line || line.number < sure_titles_end) continue;
      layout.has_title = true;
      notes.push_back(located(input_.name, {line.number, 0},
                              "skipping " + quote(line.text) + " as a title; the rows start in line " +
                                  std::to_string(layout.first_row.number)));
      break;
    }
    return layout;
  }

 private:
  [[nodiscard]] Layout find_rows() const {
    Layout layout;
    layout.outline.file = input_.name;
    layout.first_row = preamble_.first_row;
    layout.rows = Lines(input_.bytes).from(layout.first_row);
    for (Lines rows = layout.rows; const std::optional<Line> row = rows.next(); ++layout.outline.rows) {
      layout.last_row = *row;
    }
    layout.separator = find_separator(layout.rows);
    return layout;
  }

  [[nodiscard]] char find_separator(const Lines& rows) const {
    if (preamble_.lines.empty()) return separator_of_table(rows, preamble_.first_row, {}, input_.options);
    const Line& above = preamble_.lines.back();
    const Header header = as_header(above.number, above.text);
    const bool is_one_column =
        header.names.size() == 1 && header.known == 1 && is_number(trim(preamble_.first_row.text));
    if (is_one_column && !input_.options.separator) return '\t';  // Which no number holds.
    return separator_of_table(rows, preamble_.first_row, above, input_.options);
  }

  [[nodiscard]] Header as_header(std::size_t line, std::string_view text,
                                 std::optional<char> separator = std::nullopt) const {
    Header header{line, split(text, separator ? *separator : separator_of_line(text, {})), 0};
    header.names.resize(filled_width(header.names));
    std::transform(header.names.begin(), header.names.end(), header.names.begin(), content);
    header.known =
        static_cast<std::size_t>(std::count_if(header.names.begin(), header.names.end(), vocabulary_.knows));
    return header;
  }

  [[nodiscard]] std::optional<Header> find_header(char separator, const Widths& widths) const {
    std::optional<Header> header = header_above_rows(separator, widths);
    if (header && header->is_mostly_known()) return header;
    refuse_known_names_in_titles(widths, header.has_value());
    if (header || !vocabulary_.in_comments) return header;
    return find_header_in_comments(widths);
  }

  /// The line above the rows, if it has a name for each column. Known names may have another separator.
  [[nodiscard]] std::optional<Header> header_above_rows(char separator, const Widths& widths) const {
    if (preamble_.lines.empty()) return std::nullopt;
    const Line& line = preamble_.lines.back();
    if (Header header = as_header(line.number, line.text, separator); widths.allow(header)) return header;
    Header header = as_header(line.number, line.text);
    if (header.is_mostly_known() && widths.allow(header)) return header;
    return std::nullopt;
  }

  /// Names that the command knows are not skipped as a title, for the order of the columns would go with
  /// them.
  void refuse_known_names_in_titles(const Widths& widths, bool has_header) const {
    const std::vector<Line>& lines = preamble_.lines;
    for (std::size_t k = 0; k < lines.size(); ++k) {
      const Header header = as_header(lines[k].number, lines[k].text);
      if (!header.is_mostly_known()) continue;
      if (!widths.allow(header) && !has_header) refuse_width(header, widths);
      if (widths.allow(header) && k + 1 < lines.size()) {
        throw BadInput(input_.name, {lines[k + 1].number, 1},
                       "expected numbers below the header but found " + quote(lines[k + 1].text));
      }
    }
  }

  /// The last comment above the rows that names their columns, as in "# columns: x y z".
  [[nodiscard]] std::optional<Header> find_header_in_comments(const Widths& widths) const {
    std::optional<Header> fitting;
    std::optional<Header> misfit;
    for (Lines lines(input_.bytes); const std::optional<Line> line = lines.next_line();) {
      if (line->number == preamble_.first_row.number) break;
      const std::size_t after_label = line->comment.find(':') + 1;  // 0 if there is no label.
      const Header header = as_header(line->number, trim(line->comment.substr(after_label)));
      if (header.is_mostly_known() && widths.allow(header)) fitting = header;
      if (header.known >= 3 && header.known + 1 >= header.names.size()) misfit = header;
    }
    if (misfit && !fitting) refuse_width(*misfit, widths);
    return fitting;
  }

  [[noreturn]] void refuse_width(const Header& header, const Widths& widths) const {
    throw BadInput(input_.name, {header.line, std::min(header.names.size(), widths.likeliest) + 1},
                   "the header has " + count_of(header.names.size(), "name") + " but line " +
                       std::to_string(preamble_.first_row.number) + " has " +
                       count_of(widths.likeliest, "column") +
                       "; give each column one name and each row every cell");
  }

  const Input& input_;
  Vocabulary vocabulary_;
  Preamble preamble_;
};

}  // namespace

Layout find_layout(const Input& input, const Vocabulary& vocabulary, Notes& notes) {
  return LayoutFinder(input, vocabulary).find(notes);
}

}  // namespace cli
