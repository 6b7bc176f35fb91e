/// \file
/// How wrong a solution is, and which intervals are to blame. Free of Kokkos.
#pragma once

#include <tercet/detail/ode/engine.hpp>

#include <cfloat>
#include <vector>

namespace tercet::detail::ode {

/// What rounding its values can do to the derivative of a polynomial on [0, 1].
inline double noise_of(double size) { return 512 * DBL_EPSILON * (1 + size); }

struct Errors {
  double of_u = 0;      ///< The largest |correction| / (1 + |u|).
  double of_slope = 0;  ///< The same for u', as a multiple of what is allowed.
  double steepest = 0;  ///< The largest |u'|.
  /// What each interval adds by itself, as a multiple of what is allowed. It is 0 if splitting cannot help.
  std::vector<double> local;
};

/// From a solution of `high_degree`, before and after its correction.
Errors compare(const Problem& problem, const Piecewise& before, const Piecewise& after, double tolerance,
               bool floats);

}  // namespace tercet::detail::ode
