#include "reader/text_file.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/cells.hpp"
#include "reader/commas.hpp"
#include "reader/decimal_mark.hpp"
#include "reader/encoding.hpp"
#include "reader/layout.hpp"
#include "reader/numbers.hpp"
#include "reader/preamble.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

struct Cell {
  std::string_view text;
  Place place;
  bool is_spare = false;
  bool is_rounded = true;
};

class TextFile final : public TableFile {
 public:
  TextFile(Input input, const Vocabulary& vocabulary, Notes& notes)
      : input_(std::move(input)), refuses_totals_(vocabulary.refuses_totals) {
    decode(input_);
    if (!input_.options.separator) input_.options.separator = separator_shown_by_header(input_);
    layout_ = find_layout(input_, vocabulary, notes);
    check_commas(layout_, input_.options, notes);
  }

  [[nodiscard]] const Outline& outline() const override { return layout_.outline; }

  [[nodiscard]] Table read(const std::vector<Pick>& picks, Notes& notes) const override {
    const char decimal = find_decimal_mark(picks, notes);
    Table table{input_.options.precision, picks.size(), {}};
    table.values.reserve(outline().rows * picks.size());
    for_each_cell(picks, [&](const Cell& cell) { table.values.push_back(to_number(cell, decimal)); });
    check_totals(notes);
    note_hidden_row(picks, notes);
    if (outline().names.empty() && omits_spare_cells(picks)) {
      notes.push_back(
          located(input_.name, {layout_.first_row.number, 0},
                  "this row and the last are a cell short; taking it that they omit the unused ones"));
    }
    return table;
  }

  [[nodiscard]] bool holds_numbers(std::size_t column) const override {
    Cells cells;
    for (Lines rows = layout_.rows; const std::optional<Line> line = rows.next();) {
      split(line->text, layout_.separator, cells);
      if (column < cells.size() && is_number(content(cells[column]))) return true;
    }
    return false;
  }

  [[nodiscard]] BadInput fault_at(std::size_t row, std::size_t column,
                                  const std::string& message) const override {
    Lines rows = layout_.rows;
    for (std::size_t k = 0; k < row; ++k) rows.next();
    return {input_.name, {rows.next().value_or(Line()).number, column + 1}, message};
  }

 private:
  [[noreturn]] void fail(Place place, std::string message) const {
    const std::string_view first_row = layout_.first_row.text;
    const auto is_of_a_word = [](char c) { return is_letter(c) && !contains("eEdD", c); };
    if (place.line == outline().line && std::any_of(first_row.begin(), first_row.end(), is_of_a_word)) {
      message += "; if this line is a title, start it with #";
    }
    throw BadInput(input_.name, place, message);
  }

  void check_totals(Notes& notes) const {
    const std::optional<Place> label = label_of_totals(layout_);
    if (!label) return;
    const std::string doubt = "this row seems to hold totals; ";
    if (refuses_totals_) {
      throw BadInput(input_.name, *label, doubt + "start it with # or, if it is data, change its label");
    }
    notes.push_back(located(input_.name, *label, doubt + "reading it as data, unless you start it with #"));
  }

  /// A label such as #1 or #ff0000 in a first column that is not read makes its row a comment.
  void note_hidden_row(const std::vector<Pick>& picks, Notes& notes) const {
    const auto is_first = [](const Pick& pick) { return pick.column == 0; };
    if (picks.empty() || std::any_of(picks.begin(), picks.end(), is_first)) return;
    for (Lines lines(input_.bytes); const std::optional<Line> line = lines.next_line();) {
      if (!line->text.empty() || line->comment.empty() || is_blank(line->comment.front())) continue;
      const Cells cells = split(line->comment, layout_.separator);
      const auto has_number = [&](const Pick& pick) { return is_number(content(cells[pick.column])); };
      if (cells.size() != outline().columns || !std::all_of(picks.begin(), picks.end(), has_number)) continue;
      notes.push_back(located(input_.name, {line->number, 1},
                              "skipping this line as a comment; if it is a row, put its label in quotes"));
      return;
    }
  }

  /// What to add to a message about cells that tabs may have made by mistake.
  [[nodiscard]] std::string advice_on_tabs() const {
    return layout_.separator == '\t' ? "; if tabs only pad, give --separator space" : "";
  }

  /// Blanks cannot mark an empty cell. If the first and the last row both lack just their spare cells, those
  /// are what is missing. If only one does, it may as well have lost another.
  [[nodiscard]] bool omits_spare_cells(const std::vector<Pick>& picks) const {
    const auto lacks_spare_cells = [&](const Line& line, std::size_t row) {
      const auto spare = static_cast<std::size_t>(std::count_if(
          picks.begin(), picks.end(), [&](const Pick& pick) { return pick.is_spare(row, outline().rows); }));
      const bool marks_empty_cells = starts_with(line.text, "\t") || ends_with(line.text, "\t");
      return spare == 1 && !marks_empty_cells && split(line.text, ' ').size() + 1 == outline().columns;
    };
    return layout_.separator == ' ' && lacks_spare_cells(layout_.first_row, 0) &&
           lacks_spare_cells(layout_.last_row, outline().rows - 1);
  }

  void check_width(const Line& line, const Cells& cells, bool has_spare_cell) const {
    const std::size_t columns = outline().columns;
    if (cells.size() >= columns && filled_width(cells) <= columns) return;
    const std::size_t width = cells.size() < columns ? cells.size() : filled_width(cells);
    std::string message =
        "the number of columns is " + std::to_string(width) + " here but " + std::to_string(columns) +
        (line.number > layout_.first_row.number ? " in the rows above" : " in the rows below");
    if (has_spare_cell && width + 1 == columns) message += "; if the unused cell is missing, write 0 in it";
    if (width > columns) message += advice_on_tabs();
    message += advice_on_quotes(line.text);
    fail({line.number, std::min(width, columns) + 1}, message);
  }

  template <class Visitor>
  void for_each_cell(const std::vector<Pick>& picks, Visitor visit) const {
    const bool restore_spare_cells = omits_spare_cells(picks);
    Cells cells;
    std::size_t row = 0;
    for (Lines rows = layout_.rows; const std::optional<Line> line = rows.next(); ++row) {
      const auto is_spare = [&](const Pick& pick) { return pick.is_spare(row, outline().rows); };
      const auto spare = std::find_if(picks.begin(), picks.end(), is_spare);
      split(line->text, layout_.separator, cells);
      if (restore_spare_cells && spare != picks.end()) {
        cells.emplace(cells.begin() + static_cast<std::ptrdiff_t>(spare->column));
      }
      check_width(*line, cells, spare != picks.end());
      for (const Pick& pick : picks) {
        visit(Cell{
            content(cells[pick.column]), {line->number, pick.column + 1}, is_spare(pick), pick.is_rounded});
      }
    }
  }

  [[nodiscard]] char find_decimal_mark(const std::vector<Pick>& picks, Notes& notes) const {
    if (input_.options.decimal) return *input_.options.decimal;
    // Spreadsheets write semicolons in countries where a point may mark thousands.
    const bool doubt_points = layout_.separator == ';';
    const bool cells_may_hold_commas = contains(layout_.rows.rest(), layout_.separator == ',' ? '"' : ',');
    if (!doubt_points && !cells_may_hold_commas) return '.';

    DecimalMarkFinder finder;
    for_each_cell(picks, [&](const Cell& cell) { finder.see(cell.text, cell.place); });
    return finder.decide(input_.name, doubt_points, notes);
  }

  [[nodiscard]] double to_number(const Cell& cell, char decimal) const {
    const std::optional<double> number = parse_written_number(cell.text, decimal);
    if (!number) {
      if (cell.is_spare && means_no_value(cell.text)) return 0;
      if (cell.text.empty()) fail(cell.place, "expected a number but found an empty cell" + advice_on_tabs());
      std::string expected = "a number";
      if (is_number(cell.text))
        expected += decimal == '.' ? " with a decimal point" : " with a decimal comma";
      fail(cell.place, "expected " + expected + " but found " + quote(cell.text));
    }
    const std::optional<double> value = finite_in(input_.options.precision, *number);
    if (!value && !cell.is_spare) fail(cell.place, not_finite(cell.text, input_.options.precision));
    return cell.is_rounded ? value.value_or(0) : *number;
  }

  Input input_;
  bool refuses_totals_;
  Layout layout_;
};

}  // namespace

std::unique_ptr<TableFile> open_text(Input input, const Vocabulary& vocabulary, Notes& notes) {
  return std::make_unique<TextFile>(std::move(input), vocabulary, notes);
}

}  // namespace cli
