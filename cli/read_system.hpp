/// \file
/// The two kinds of file that `tercet solve` reads.
#pragma once

#include "reader/input.hpp"
#include "table.hpp"

namespace cli {

struct System {
  Table diagonals;  ///< The columns lower, diag and upper.
  Table right_sides;
};

/// Reads a matrix and its right sides. Unless `periodic`, the corners may be missing and come back as 0.
/// Throws BadInput.
System read_system(Input input, bool periodic, Notes& notes);

/// Reads right sides alone. Throws BadInput.
Table read_right_sides(Input input, Notes& notes);

}  // namespace cli
