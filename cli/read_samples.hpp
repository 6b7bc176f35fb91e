/// \file
/// The file that `tercet integrate` reads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reader/input.hpp"
#include "table.hpp"

namespace cli {

/// What the options say of the columns.
struct SampleColumns {
  bool has_x = true;             ///< False if an option gives the grid.
  std::optional<std::string> x;  ///< A name or a number from 1, as are those of `y`.
  std::vector<std::string> y;
};

struct Samples {
  Table x;  ///< One column that strictly rises or strictly falls, or none. In float it may be shifted.
  Table y;
  std::vector<std::string> labels;  ///< What messages call the columns of `y`.
  std::string x_label;
};

/// Reads two rows or more. Notes the columns that it leaves out. Throws BadInput.
Samples read_samples(Input input, const SampleColumns& chosen, Notes& notes);

}  // namespace cli
