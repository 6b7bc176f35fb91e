/// \file
/// How wrong a solution is, and which intervals are to blame. Free of Kokkos.
#pragma once

#include <tercet/detail/ode/engine.hpp>

#include <optional>
#include <vector>

namespace tercet::detail::ode {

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

/// Evaluates the equation at `count` even points, which finds what has slipped between the nodes, and raises
/// `local` to what that shows. Returns a point at which it is not finite, if there is one.
std::optional<double> audit(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                            Index count, std::vector<double>& local);

}  // namespace tercet::detail::ode
