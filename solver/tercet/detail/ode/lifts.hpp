/// \file
/// The check of a solution by its lifts. Free of Kokkos.
///
/// They measure how rough the equation is in an interval, and unlike the values of u they keep their digits
/// on a short one. The correction can miss that altogether: a jump near the middle of an interval is exactly
/// there for both degrees.
#pragma once

#include <tercet/detail/ode/engine.hpp>

#include <vector>

namespace tercet::detail::ode {

/// Errors of u, relative to 1 + |u|.
struct Roughness {
  double curable = 0;  ///< The worst from an interval that can be split.
  double lasting = 0;  ///< The worst from one that cannot, which holds a singular point.
};

/// Raises the `local` errors of those that can be split.
Roughness check_lifts(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                      std::vector<double>& local);

}  // namespace tercet::detail::ode
