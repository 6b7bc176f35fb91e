/// \file
/// From a tree to postfix code.
#pragma once

#include <tercet/detail/formula/program.hpp>
#include <tercet/expression.hpp>

#include <map>
#include <string>
#include <vector>

namespace tercet::detail::formula {

struct Program {
  std::vector<Instruction> instructions;
  std::vector<double> constants;
};

/// A tree has the most leaves when all its other nodes are conditionals.
inline constexpr int most_constants = ((2 * Expression::max_size) + 1) / 3;

/// Folds what depends on no variable, and nothing else: x*0 and x + 0 are not 0 and x in IEEE arithmetic.
/// Throws `FormulaError` at a name that is neither a variable, a parameter, pi nor e.
Program compile(const Nodes& nodes, const std::vector<std::string>& variables,
                const std::map<std::string, double>& parameters);

}  // namespace tercet::detail::formula
