// Equations with functors, and what a solve does on its execution space.
#include <tercet/hybrid.hpp>
#include <tercet/reduce.hpp>

#include <cmath>
#include <cstdint>
#include <string>

#include "bvp/typed.hpp"

namespace bvp_test {
namespace {

struct Exponential {
  double factor;
  KOKKOS_FUNCTION double operator()(double x) const { return factor * std::exp(x); }
};

/// Reads memory that only the execution space may be able to.
struct Layers {
  Kokkos::View<double*> conductivities;
  KOKKOS_FUNCTION double operator()(double x) const { return conductivities(x < 1.0 / 3 ? 0 : 1); }
};

struct Quadratic {
  KOKKOS_FUNCTION Number operator()(double /*x*/, Number u, Number /*slope*/, Number curvature) const {
    return curvature - (6 * u * u);
  }
};

struct Conduction {
  KOKKOS_FUNCTION Number operator()(double /*x*/, Number u, Number slope) const { return exp(u) * slope; }
};

struct Divergence {
  KOKKOS_FUNCTION Number operator()(double /*x*/, Number /*u*/, Number /*slope*/, Number divergence) const {
    return divergence;
  }
};

template <class Equation, class Ends>
void expect_solution(const Equation& equation, const Ends& ends, const char* exact, bvp::Method on_grid) {
  const Typed problem{"", ends.a, ends.b, "", "", exact};
  EXPECT_LE(problem.error_of(on_host(bvp::solve(Exec(), equation, ends))), 1e-10) << exact;
  bvp::Options options;
  options.order = 4;
  const Solution solution = on_host(bvp::solve(Exec(), equation, ends, 3001, options));
  EXPECT_LE(problem.error_of(solution), 1e-12) << exact;
  EXPECT_EQ(solution.method, on_grid) << exact;
}

TEST(BvpFunctors, Linear) {
  const bvp::Ends ends{0, 1, bvp::neumann(1), bvp::Robin{2, 1, 3 * std::exp(1)}};
  expect_solution(bvp::Linear{-1, 3, 2.0, Exponential{4}}, ends, "exp(x)", bvp::Method::toeplitz);
  expect_solution(bvp::Linear{Exponential{1}, Exponential{1}, Exponential{-2}, 0},
                  bvp::Ends{0, 1, bvp::neumann(1), bvp::dirichlet(std::exp(1))}, "exp(x)",
                  bvp::Method::tridiagonal);
  expect_solution(bvp::Linear{1, 0, -2, 6}, bvp::Periodic{0, 1}, "-3", bvp::Method::toeplitz);
}

TEST(BvpFunctors, Conservative) {
  expect_solution(bvp::Conservative{Layers{view_of({1, 4})}, 0, 0},
                  bvp::Ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(0.5)}, "x < 1/3 ? x : 1/3 + (x - 1/3)/4",
                  bvp::Method::tridiagonal);
  expect_solution(bvp::Conservative{2, 5, Exponential{3}},
                  bvp::Ends{0, 1, bvp::dirichlet(1), bvp::neumann(std::exp(1))}, "exp(x)",
                  bvp::Method::toeplitz);
}

TEST(BvpFunctors, Nonlinear) {
  const auto cubed = [](const Number& u, const Number& /*slope*/) { return (u * u * u) - (1.0 / 64); };
  expect_solution(bvp::Nonlinear{Quadratic{}}, bvp::Ends{0, 1, bvp::dirichlet(1), cubed}, "1/(1 + x)^2",
                  bvp::Method::tridiagonal);
  expect_solution(bvp::Nonlinear{Divergence{}, Conduction{}},
                  bvp::Ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(std::log(2))}, "log(1 + x)",
                  bvp::Method::tridiagonal);
}

TEST(BvpFunctors, AFormulaKernelServesAsOne) {
  const bvp::Ends ends{0, 1, bvp::dirichlet(1), bvp::dirichlet(std::exp(1))};
  expect_solution(bvp::Linear{1, 0, 1, tercet::Formula("2*exp(x)", {"x"}).kernel()}, ends, "exp(x)",
                  bvp::Method::toeplitz);
}

struct Miss {
  bvp::Curve<Exec::memory_space> u;
  KOKKOS_FUNCTION double operator()(Index i) const {
    const double x = static_cast<double>(i) / 999;
    return std::fabs(u(x) - std::exp(x)) + std::fabs(u.derivative(x) - std::exp(x));
  }
};

const bvp::Linear growth{-1, 3, 2.0, Exponential{4}};
const bvp::Ends growth_ends{0, 1, bvp::Robin{1, 0, 1}, bvp::Robin{1, 0, 2.718281828459045}};

TEST(BvpFunctors, ACurveWorksInKernels) {
  const auto solution = bvp::solve(Exec(), growth, growth_ends);
  EXPECT_LE(tercet::reduce(Exec(), tercet::generated(1000, Miss{solution.u}), tercet::Max<double>{}), 1e-12);
  EXPECT_EQ(static_cast<Index>(solution.u.values().size()), solution.nodes);
}

TEST(BvpFunctors, EverySpace) {
  const Kokkos::DefaultHostExecutionSpace host;
  const Typed problem{"", 0, 1, "", "", "exp(x)"};
  EXPECT_LE(problem.error_of(bvp::solve(host, growth, growth_ends)), 1e-14);
  EXPECT_LE(problem.error_of(bvp::solve(tercet::Hybrid(host, Exec()), growth, growth_ends)), 1e-14);
#ifdef KOKKOS_ENABLE_SERIAL
  // One thread gives the same bits as many.
  const bvp::FormulaEquation equation("u'' = u^2");
  const Solution one = bvp::solve(Kokkos::Serial(), equation, growth_ends, 50'000);
  const Solution many = bvp::solve(host, equation, growth_ends, 50'000);
  EXPECT_EQ(problems::error_of(one.u, one.u, many.u, 0), 0);
#endif
}

TEST(BvpFunctors, AGridMayBeStrided) {
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> table("table", 11, 2);
  for (int i = 0; i <= 10; ++i) table(i, 1) = i * i / 100.0;
  const Solution solution =
      on_host(bvp::solve(Exec(), growth, growth_ends, Kokkos::subview(table, Kokkos::ALL, 1)));
  ASSERT_EQ(solution.nodes, 11);
  EXPECT_EQ(solution.u.node(3), 0.09);
}

std::uint64_t allocated = 0;

void note_allocation(Kokkos::Profiling::SpaceHandle /*space*/, const char* label, const void* /*address*/,
                     std::uint64_t bytes) {
  EXPECT_TRUE(bytes < 65536 || std::string(label).rfind("tercet::", 0) == 0) << label;
  allocated += bytes;
}

TEST(BvpFunctors, MemoryIsAsAnnounced) {
  constexpr Index n = 1 << 21;
  const auto words_of = [&](const auto& equation) {
    const double announced = bvp::bytes_needed(Exec(), equation, growth_ends, n);
    allocated = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(note_allocation);
    EXPECT_TRUE(bvp::solve(Exec(), equation, growth_ends, n));
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    // Workspace that does not grow with the grid is left out.
    EXPECT_LE(static_cast<double>(allocated), announced + (tercet::detail::is_host<Exec> ? 2e6 : 3e8));
    return static_cast<double>(allocated) / sizeof(double) / n;
  };
  // Neither a matrix nor a right side is stored beside the solution.
  EXPECT_LT(words_of(growth), 1.25);
  EXPECT_GT(words_of(bvp::Linear{Exponential{1}, Exponential{1}, Exponential{-2}, 0}), 20);
}

}  // namespace
}  // namespace bvp_test
