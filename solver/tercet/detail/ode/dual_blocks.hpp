/// \file
/// A formula and its derivatives at many points on a CPU. Free of Kokkos.
#pragma once

#include <tercet/detail/ode/problem.hpp>
#include <tercet/detail/ode/tables.hpp>

namespace tercet::detail::ode {

inline constexpr int dual_block = 128;

/// Sets the results of the `dual_block` points from `first` on, or as many as there are. They are those of
/// `Dual`, but for the last bits of a function.
void evaluate_block(const Program& program, const Points& points, Index first);

}  // namespace tercet::detail::ode
