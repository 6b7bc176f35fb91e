/// \file
/// The interval of a boundary-value problem, and what holds at its ends. Free of Kokkos.
#pragma once

#include <tercet/bvp/number.hpp>

namespace tercet::bvp {

/// The condition  of_u u + of_slope u' = value.
struct Robin {
  double of_u = 1;
  double of_slope = 0;
  double value = 0;

  TERCET_FUNCTION Number operator()(const Number& u, const Number& slope) const {
    return (of_u * u) + (of_slope * slope) - value;
  }
};

/// u = value.
TERCET_FUNCTION Robin dirichlet(double value) { return {1, 0, value}; }

/// u' = slope. The derivative is by x at both ends.
TERCET_FUNCTION Robin neumann(double slope) { return {0, 1, slope}; }

/// The interval [a, b], with a condition at each end: a `Robin`, a `FormulaCondition`, or any functor
/// `g(Number u, Number slope)` that is to be zero. `solve` calls it on the host.
template <class Left, class Right>
struct Ends {
  double a;
  double b;
  Left left;
  Right right;
};

template <class Left, class Right>
Ends(double, double, Left, Right) -> Ends<Left, Right>;

/// The interval [a, b], at whose ends u is the same, and so is u' or else the flux.
struct Periodic {
  double a;
  double b;
};

}  // namespace tercet::bvp
