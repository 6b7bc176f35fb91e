/// \file
/// The data that `tercet rank` reads.
#pragma once

#include <string>
#include <vector>

#include "formula_text.hpp"
#include "reader/input.hpp"
#include "table.hpp"

namespace cli {

struct Cases {
  std::vector<tercet::Formula> formulas;  ///< Their variables are the columns of `inputs`.
  Table inputs;
  Table targets;        ///< One column.
  std::string columns;  ///< Which of the file's they are, for the summary.
};

/// Reads the column `target`, a name or a number from 1, and those that `formulas` name, and compiles these.
/// The other columns may hold anything. Throws BadInput, also for a formula that names the target.
Cases read_cases(Input input, const std::string& target, const std::vector<FormulaText>& formulas,
                 Notes& notes);

}  // namespace cli
