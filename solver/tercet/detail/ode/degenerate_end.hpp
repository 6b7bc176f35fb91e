/// \file
/// Whether the equation leaves room for a condition on u' at an end. For the host and for a thread of a sweep
/// alike, and free of Kokkos.
///
/// Where the factor on u'' vanishes, the equation itself fixes the limit of u'. A scheme meets any other
/// value by a layer that is as thin as its first interval, and so hardly shows in u.
#pragma once

#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/tolerance.hpp>

#include <cfloat>
#include <cmath>

namespace tercet::detail::ode {

/// Gives `end` the u' that a condition asks for, given the `condition` there. False if it says nothing of u'.
TERCET_FUNCTION bool meet_condition(const Number& condition, Jet& end) {
  if (condition.derivatives[by_slope] == 0) return false;
  end.slope -= condition.value / condition.derivatives[by_slope];
  return true;
}

/// Whether u' would have to change as much in each decade of the distance from `end`, however near.
///
/// `at` has u and u' at the end, as the condition has them, and a moderate u''. `Functions` has `has_flux()`,
/// and gives a `Number` for `flux(x, jet)` and `residual(x, jet)`.
template <class Functions>
TERCET_FUNCTION bool contradicts_slope(const Functions& functions, double end, double other_end,
                                       const Jet& at, const Tolerance& tolerance) {
  const double length = std::fabs(other_end - end);
  double distance = greater(1e-30 * length, 1e6 * DBL_EPSILON * std::fabs(end));
  if (distance > 1e-4 * length) return false;
  const double allowed_slope = tolerance.of_slope(std::fabs(at.slope));
  Array<double, 2> last{INFINITY, INFINITY};
  for (int decade = 0; decade < 3; ++decade, distance *= 10) {
    const double step = (end + std::copysign(distance, other_end - end)) - end;
    Jet inside{at.value + (1.5 * step * at.slope), at.slope, at.curvature};
    double conductivity = 1;
    if (functions.has_flux()) {
      inside.curvature = 0;
      for (int k = 1; k <= 2; ++k) {
        const Number flux = functions.flux(end + (k * step), {at.value + (k * step * at.slope), at.slope});
        inside.curvature += ((2 * k) - 3) * flux.value / step;
        conductivity = flux.derivatives[by_slope];
      }
    }
    const Number residual = functions.residual(end + (1.5 * step), inside);
    const auto& by = residual.derivatives;
    // The change in units of the tolerance, if u'' alone were to make it, and if all terms shared in it.
    const double diffusion = std::fabs(by[by_curvature] * conductivity / step) * allowed_slope;
    const double others = (std::fabs(by[by_slope]) * allowed_slope) +
                          (std::fabs(by[by_u]) * tolerance.of_u(std::fabs(at.value)));
    const Array<double, 2> changes{std::fabs(residual.value) / diffusion,
                                   std::fabs(residual.value) / (diffusion + others)};
    for (int k = 0; k < 2; ++k) {
      if (!(1 < changes[k] && changes[k] < INFINITY && changes[k] < 1.05 * last[k])) return false;
      last[k] = changes[k];
    }
  }
  return true;
}

}  // namespace tercet::detail::ode
