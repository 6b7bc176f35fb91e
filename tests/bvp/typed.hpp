/// \file
/// Problems as text, solved on the default execution space.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <string>
#include <vector>

#include "bvp/problems.hpp"

namespace bvp_test {

namespace bvp = tercet::bvp;
using bvp::Number;
using tercet::Cause;
using tercet::Index;
using Exec = Kokkos::DefaultExecutionSpace;
using Solution = bvp::Solution<Kokkos::HostSpace>;

constexpr double pi = 3.141592653589793;

template <class Memory>
Solution on_host(const bvp::Solution<Memory>& solution) {
  return {static_cast<const bvp::Report&>(solution), solution.u.on_host()};
}

/// With no conditions it is periodic.
struct Typed {
  std::string equation;
  double a;
  double b;
  std::string left;
  std::string right;
  std::string exact = "nan";

  [[nodiscard]] Solution solve(const bvp::Options& options = {}, const bvp::Tables& tables = {}) const;
  [[nodiscard]] Solution solve_on(Index intervals, int order = 2, bvp::Options options = {}) const;
  [[nodiscard]] Solution solve_on(const std::vector<double>& nodes, int order = 2) const;

  /// Of u and of u', at and between the nodes, in the measure of the tolerance. NaN if it was not solved.
  [[nodiscard]] double error_of(const Solution& solution) const;
  [[nodiscard]] double slope_error_of(const Solution& solution) const;
};

/// As options of `tercet bvp`.
std::ostream& operator<<(std::ostream& out, const Typed& problem);

/// The largest |u| at the nodes.
double largest_of(const Solution& solution);

/// Whether `problem` is solved to `tolerance`, with an estimate that is within it and not far below the
/// error.
testing::AssertionResult is_solved(const Typed& problem, double tolerance = 1e-8);

testing::AssertionResult fails(const Solution& solution, Cause cause, const std::string& advice);

bvp::Options with_guess(const std::string& formula);

Kokkos::View<double*> view_of(const std::vector<double>& values);

/// Nodes from a to b whose spacing varies smoothly and also from one to the next.
std::vector<double> uneven_nodes(double a, double b, int intervals);

}  // namespace bvp_test
