/// \file
/// What a solve says to its user. Free of Kokkos.
#pragma once

#include <tercet/bvp/options.hpp>
#include <tercet/detail/ode/search.hpp>

#include <string>

namespace tercet::detail::ode {

std::string text_of(double value, int digits = 6);

/// The outcome of a search. Its counts of nodes and of Newton's steps are left to the caller.
tercet::bvp::Report report_of(const Finding& finding, const tercet::bvp::Options& options);

/// Makes `report` that of a grid on which Newton's method ended with `cause`.
void report_grid_failure(Cause cause, tercet::bvp::Report& report);

/// What is to be said of a solution on a grid with this estimate of its error, if anything.
std::string warning_on_grid(double error);

}  // namespace tercet::detail::ode
