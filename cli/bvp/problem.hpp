/// \file
/// What the options of `tercet bvp` mean.
#pragma once

#include <tercet/bvp/formulas.hpp>
#include <tercet/bvp/options.hpp>
#include <tercet/formula.hpp>

#include <optional>
#include <string>
#include <vector>

#include "bvp/command.hpp"
#include "bvp/interval.hpp"

namespace cli {

using tercet::Index;

struct Conditions {
  tercet::bvp::FormulaCondition left;
  tercet::bvp::FormulaCondition right;
};

struct BvpProblem {
  tercet::bvp::FormulaEquation equation;
  Interval interval;
  std::optional<Conditions> conditions;  ///< None if it is periodic.
  tercet::bvp::Options options;
  Index intervals = 0;       ///< Those of the given grid, or 0 for a mesh that adapts.
  std::vector<double> grid;  ///< Its nodes, unless they are evenly spaced.
  std::optional<tercet::Formula> exact;
  std::vector<double> at;
  std::string columns;  ///< Which columns of its files it takes, for the summary.

  [[nodiscard]] bool is_adaptive() const { return intervals == 0; }
  [[nodiscard]] bool has_linear_ends() const {
    return !conditions || (conditions->left.is_linear() && conditions->right.is_linear());
  }
  [[nodiscard]] bool is_linear() const { return equation.is_linear() && has_linear_ends(); }
};

/// Parses the formulas and reads the files. Throws BadInput.
BvpProblem problem_of(const BvpArguments& arguments, Notes& notes);

}  // namespace cli
