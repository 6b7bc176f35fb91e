/// \file
/// The checks on a solution whose correction is small. They find what both degrees missed alike. Free of
/// Kokkos.
#pragma once

#include <tercet/detail/ode/engine.hpp>

#include <optional>
#include <vector>

namespace tercet::detail::ode {

/// Evaluates the equation, with `diffusion` as its factor on u'', at `count` even points, which finds what
/// has slipped between the nodes, and raises the `local` errors to what that shows. Returns a point at which
/// it is not finite, if there is one.
std::optional<double> audit(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                            double diffusion, Index count, std::vector<double>& local);

/// Raises them where the lifts are large, and returns the most that it found. A jump near the middle of an
/// interval is exactly there for both degrees, and on a short one the values of u have too few digits to show
/// it.
double audit_lifts(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                   std::vector<double>& local);

}  // namespace tercet::detail::ode
