/// \file
/// Where in the intervals of a mesh the equation may have a narrow feature. Free of Kokkos.
///
/// A formula is bounded by interval arithmetic. A functor cannot be, so its cells shrink geometrically toward
/// the ends and zero.
#pragma once

#include <tercet/detail/bvp/adaptation/end_residuals.hpp>
#include <tercet/detail/formula/features.hpp>
#include <tercet/detail/quadrature/running_error.hpp>

#include <vector>

namespace tercet::detail::ode {

class CellFinder {
 public:
  CellFinder(Engine& engine, const Problem& problem, const Piecewise& u, const Tolerance& tolerance);

  /// Cells of interval `i`, in each of which a few samples show all that the equation does. There are no
  /// edges if the interval is such a cell. The doubt is a multiple of what is `allowed`.
  [[nodiscard]] formula::Cells cells_of(Index i, const Allowance& allowed) const;

 private:
  void grade_toward(Engine& engine, double point);

  const Problem& problem_;
  const Piecewise& u_;
  const Tolerance& tolerance_;
  std::vector<const Program*> rough_;  ///< The formulas that are not smooth for all arguments.
  std::vector<double> graded_;         ///< The edges for a functor, in order.
};

/// The value of `program` at point `k`, with a bound on its rounding error.
formula::Rounded rounded_at(const Program& program, const Points& points, Index k);

/// The same with a closer analysis, which takes longer.
quadrature::ComputedValue computed_at(const Program& program, const Points& points, Index k);

}  // namespace tercet::detail::ode
