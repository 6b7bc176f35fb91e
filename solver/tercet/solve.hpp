#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/plan.hpp>
#include <tercet/status.hpp>

namespace tercet {

/// Writes to `x` the solution for the right side `b`, and waits. `matrix` is a `Toeplitz` or a `Recurrence`.
/// This makes a `Plan` and uses it once; keep a plan to solve with one matrix again.
///
/// A matrix that cannot be solved leaves `x` untouched; a solution that is not finite leaves it all NaN.
/// Throws std::invalid_argument if the lengths differ, or if `b` and `x` partly overlap.
template <class Exec, class Matrix, class Right, class Solution>
Status solve(const Exec& exec, const Matrix& matrix, const Right& b, const Solution& x) {
  detail::expect_input<Exec, Right>();
  detail::expect_output<Exec, Solution>();
  detail::require_same_length("tercet::solve", "b", detail::length(b), "x", detail::length(x));
  detail::require_same_or_disjoint("tercet::solve", detail::footprint(b), detail::footprint(x));
  Plan plan(exec, matrix, x);
  plan.solve(b, x);
  return plan.status();
}

/// Overwrites the right side `x` with the solution, and waits.
template <class Exec, class Matrix, class View>
Status solve(const Exec& exec, const Matrix& matrix, const View& x) {
  return tercet::solve(exec, matrix, x, x);
}

}  // namespace tercet
