/// \file
/// A formula and its derivatives at many points on a CPU. Free of Kokkos.
#pragma once

#include <tercet/detail/ode/problem.hpp>
#include <tercet/detail/ode/tables.hpp>

namespace tercet::detail::ode {

/// On the calling thread. The results are those of `Dual`, but for the last bits of a function.
void evaluate_in_blocks(const Program& program, const Points& points);

}  // namespace tercet::detail::ode
