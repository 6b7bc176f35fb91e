/// \file
/// A caller's file that is compiled with -ffast-math.
#include <gtest/gtest.h>
#include <tercet/tercet.hpp>

#include <cmath>

namespace {

namespace bvp = tercet::bvp;
using Exec = Kokkos::DefaultExecutionSpace;

/// It keeps a sum out of the kernels that are compiled into the library.
struct Same {
  KOKKOS_FUNCTION double operator()(double x) const { return x; }
};

struct Sine {
  KOKKOS_FUNCTION double operator()(double x) const { return -sin(x); }
};

struct InverseRoot {
  KOKKOS_FUNCTION double operator()(double x) const { return 0.75 / sqrt(x); }
};

struct Bratu {
  double factor;

  KOKKOS_FUNCTION bvp::Number operator()(double /*x*/, bvp::Number u, bvp::Number /*slope*/,
                                         bvp::Number curvature) const {
    return curvature + (factor * exp(u));
  }
};

TEST(FastMath, AFineGridKeepsItsDigits) {
  const bvp::Ends ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(std::sin(1))};
  const auto solution = bvp::solve(Exec(), bvp::Linear{1.0, 0.0, 0.0, Sine{}}, ends, 1 << 23);
  ASSERT_TRUE(solution);
  EXPECT_NEAR(solution.u.on_host()(0.5), std::sin(0.5), 1e-14);
}

TEST(FastMath, ASourceMayBeSingularAtAnEnd) {
  const bvp::Ends ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(1)};
  const auto solution = bvp::solve(Exec(), bvp::Linear{1.0, 0.0, 0.0, InverseRoot{}}, ends, 1 << 16);
  ASSERT_TRUE(solution);
  EXPECT_NEAR(solution.u.on_host()(0.25), 0.125, 1e-7);
}

TEST(FastMath, AProblemWithoutASolutionStillFails) {
  const bvp::Ends ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(0)};
  const auto solution = bvp::solve(Exec(), bvp::Nonlinear{Bratu{1}}, ends);
  ASSERT_TRUE(solution);
  EXPECT_NEAR(solution.u.on_host()(0.5), 0.1405392144004718, 1e-8);
  EXPECT_FALSE(bvp::solve(Exec(), bvp::Nonlinear{Bratu{4}}, ends));
}

TEST(FastMath, ACompensatedSumKeepsItsError) {
  constexpr int count = 1 << 20;
  const Kokkos::View<double*> terms("terms", count);
  Kokkos::deep_copy(terms, 1);
  Kokkos::deep_copy(Kokkos::subview(terms, 0), 0x1p60);
  Kokkos::deep_copy(Kokkos::subview(terms, count - 1), -0x1p60);
  const auto same = tercet::transformed(terms, Same{});
  EXPECT_EQ(tercet::reduce(Exec(), same, tercet::CompensatedSum<double>{}), count - 2);
}

}  // namespace
