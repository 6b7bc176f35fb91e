/// \file
/// Finds where the rows of a table begin.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "reader/input.hpp"
#include "reader/lines.hpp"
#include "reader/table_file.hpp"

namespace cli {

/// Comments and empty rows do not count.
constexpr std::size_t max_preamble_lines = 1000;

struct Preamble {
  std::vector<Line> lines;  ///< Titles, and perhaps a header.
  Line first_row;
};

/// A line that may be a damaged row counts as a row, so that it is refused and not skipped. Throws BadInput
/// if there is no row.
Preamble find_preamble(const Input& input, const Vocabulary& vocabulary);

/// The separator of a line above all numbers, if the next has as many cells with it, and numbers only with
/// it. That line then has another separator in a cell of text, as in `Oslo; north,1,2`.
std::optional<char> separator_shown_by_header(const Input& input);

}  // namespace cli
