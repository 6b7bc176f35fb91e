#pragma once

#include <tercet/formula.hpp>
#include <tercet/integral.hpp>

#include <variant>

#include "outcome.hpp"
#include "table.hpp"

namespace cli {

using Quadrature = std::variant<tercet::Adaptive, tercet::Rule>;

struct Limits {
  double a;
  double b;
};

struct IntegralReport {
  Outcome outcome;
  double value = 0;           ///< After a failure, the best that was found, or NaN.
  double error_estimate = 0;  ///< NaN if there is none.
  tercet::Index evaluations = 0;
  double location = 0;  ///< Of a failure, or NaN.
};

/// `formula` has one variable. Starts and stops Kokkos.
IntegralReport integrate_formula(const tercet::Formula& formula, Limits limits, const Quadrature& quadrature,
                                 Space space, Precision precision);

}  // namespace cli
