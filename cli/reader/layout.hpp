/// \file
/// How a table is laid out in text: its separator, its header and which lines are its rows.
#pragma once

#include "reader/records.hpp"
#include "reader/table_file.hpp"

namespace cli {

/// It points into the text.
struct Layout {
  char separator = ' ';
  std::size_t columns = 0;
  bool has_labels = false;  ///< Whether its first column holds words, and no numbers or dates.
  std::string_view header;
  Lines rows;      ///< Before the first row.
  Lines last_row;  ///< Before the last.

  /// Reads the next row from `lines`, past comments and empty rows, and says whether there was one.
  bool next(Lines& lines, Record& row) const;
};

/// The layout of decoded text. Fills in `outline`. Throws BadInput.
Layout find_layout(const Input& input, const Expectations& expectations, Outline& outline, Notes& notes);

/// Throws BadInput if commas may be separators as well as parts of numbers, as in a file of lines like "1,5",
/// and neither an option, the header nor the columns that the command needs say which.
void check_commas(const Input& input, const Layout& layout, const Expectations& expectations, Notes& notes);

/// That of the numbers in `picks`. Throws BadInput if they disagree, or leave a value open.
char find_decimal_mark(const Input& input, const Layout& layout, const std::vector<Pick>& picks);

}  // namespace cli
