/// \file
/// What the rounding errors within a formula do to its solution. Those of a functor are unknown. Free of
/// Kokkos.
#pragma once

#include <tercet/detail/ode/engine.hpp>

namespace tercet::detail::ode {

/// About how far they can move `u` where they swamp its own part in the formula, as in exp(u) - 1 for a tiny
/// u. The engine has just solved for `u`, with the factor `diffusion` on u''. Below `limit` it is a crude
/// bound.
double cancellation_error(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                          double limit);

/// Whether zero solves the problem at the nodes of `u`, which has `low_degree`, but for them.
bool is_zero_but_for_rounding(const Problem& problem, const Piecewise& u);

}  // namespace tercet::detail::ode
