/// \file
/// Files of samples along x, for `tercet integrate` and `tercet bvp`.
#pragma once

#include <string>
#include <vector>

#include "reader/input.hpp"
#include "sample_columns.hpp"
#include "table.hpp"

namespace cli {

struct Samples {
  Table x;  ///< One column that strictly rises or strictly falls, or none. In float it may be shifted.
  Table y;
  std::vector<std::string> labels;  ///< What messages call the columns of `y`.
  std::string x_label;
};

/// Reads two rows or more. Notes the columns that it leaves out. Throws BadInput.
Samples read_samples(Input input, const SampleColumns& chosen, Notes& notes);

/// The same for the one function `name`: the column of that name, or else the only one besides x. An x may
/// come twice in a row.
Samples read_function(Input input, const std::string& name, Notes& notes);

/// x alone: the column of that name, or else the only one. It strictly rises or strictly falls.
Samples read_positions(Input input, Notes& notes);

}  // namespace cli
