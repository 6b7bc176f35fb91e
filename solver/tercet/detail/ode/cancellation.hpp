#pragma once

#include <tercet/detail/ode/engine.hpp>

namespace tercet::detail::ode {

/// About how far the rounding errors within a formula, such as exp(u) - 1 for a tiny u, can move `u`, which
/// the engine has just solved for with the factor `diffusion` on u''. Below `limit` it is a crude bound, and
/// for a functor 0. Free of Kokkos.
double cancellation_error(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                          double limit);

}  // namespace tercet::detail::ode
