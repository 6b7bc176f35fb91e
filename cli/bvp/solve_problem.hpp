#pragma once

#include <tercet/bvp/options.hpp>

#include <functional>

#include "bvp/problem.hpp"
#include "bvp/profile.hpp"
#include "outcome.hpp"

namespace cli {

struct Solved {
  Outcome outcome;
  tercet::bvp::Report report;
  const Profile* u = nullptr;  ///< With no nodes after a failure.
};

/// Starts Kokkos, solves, and returns `use(solved)` before it stops Kokkos, so that the solution need not be
/// copied. Throws BadInput for what the library refuses and, before it allocates, for a grid that will not
/// fit in memory.
bool solve_problem(const BvpProblem& problem, Space space, const std::function<bool(const Solved&)>& use);

}  // namespace cli
