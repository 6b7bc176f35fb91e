/// \file
/// What the rounding errors within a formula do to its solution. Those of a functor are unknown. Free of
/// Kokkos.
#pragma once

#include <tercet/detail/bvp/discretisation/tolerance.hpp>
#include <tercet/detail/bvp/newton/engine.hpp>

namespace tercet::detail::ode {

/// About how far they can move `u` where they swamp its own part in the formula, as in exp(u) - 1 for a tiny
/// u. The engine has just solved for `u`, with the factor `diffusion` on u''. Below `limit` it is a crude
/// bound.
double cancellation_error(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                          double limit);

/// The same as a share of the largest |u|, where a source or a coefficient cancels, as 1 - tanh(x) does for a
/// large x. That is known only once the mesh shows every feature.
double share_lost_in_terms(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                           double limit);

/// As `Engine::sensitivity`, with a bound on them in place of a source that might hide in the equation. That
/// is far less where little holds the level of u, as between insulators. The engine has just solved for `u`,
/// which has `high_degree`. It is infinite where there is no such bound.
double sensitivity_of_formulas(Engine& engine, const Problem& problem, const Piecewise& u,
                               const Tolerance& tolerance, double diffusion);

/// Whether zero solves the problem at the nodes of `u`, which has `low_degree`, but for them.
bool is_zero_but_for_rounding(const Problem& problem, const Piecewise& u);

}  // namespace tercet::detail::ode
