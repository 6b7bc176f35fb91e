/// \file
/// How a table is laid out in text: its separator, its header and its size.
#pragma once

#include <optional>

#include "bad_input.hpp"
#include "reader/input.hpp"
#include "reader/lines.hpp"
#include "reader/table_file.hpp"

namespace cli {

struct Layout {
  Outline outline;
  char separator = ' ';
  bool has_title = false;  ///< Whether a line was skipped that might have been a header.
  Lines rows;              ///< Before the first row.
  Line first_row;
  Line last_row;
};

/// The layout of decoded text, which it points into. Throws BadInput.
Layout find_layout(const Input& input, const Vocabulary& vocabulary, Notes& notes);

/// The label, if the last row, and no other, is labelled as one of totals.
std::optional<Place> label_of_totals(const Layout& layout);

}  // namespace cli
