// Solving on a given grid.
#include <cmath>
#include <string>
#include <vector>

#include "bvp/typed.hpp"

namespace bvp_test {
namespace {

std::vector<Typed> smooth_problems() {
  return {{"-u'' + 3*u' + 2*u = 4*exp(x)", 0, 1, "u = 1", "u = e", "exp(x)"},
          {"u'' + u' + 5*u = cos(x) + 4*sin(x)", 0, 1, "u' = 1", "u' + 2*u = cos(1) + 2*sin(1)", "sin(x)"},
          {"u'' + u' - u = cos(x) - 2*sin(x)", 0, 2 * pi, "", "", "sin(x)"},
          {"(2 + cos(x))*u'' - u = -(3 + cos(x))*sin(x)", 0, 2 * pi, "", "", "sin(x)"},
          {"u'' = exp(x)", 0, 1, "u' = 1", "u' = e", "exp(x) - e + 1"},
          {"(1 + x)*u'' + x*u' = (1 + 2*x)*exp(x)", 0, 1, "u' - 2*u = -1", "u' = e", "exp(x)"},
          {"-(exp(x)*u')' = -2*exp(2*x)", 0, 1, "u' = 1", "u = e", "exp(x)"},
          {"(exp(u)*u')' = 2", 0, 1, "u = 0", "u' + u = 1 + log(2)", "log(1 + x^2)"},
          {"u'' = u*u' - sin(x)*(1 + cos(x))", 0, 1, "u'^3 = 1 + u", "u = sin(1)", "sin(x)"},
          {"u''^3 + u'' = exp(3*x) + u", 0, 1, "u = 1", "u = e", "exp(x)"},
          {"u'' + 2*u'/x = (6 + 4*x^2)*u", 0, 1, "u' = 0", "u = e", "exp(x^2)"},
          {"((x < 0.3 ? 1 : 10)*u')' = exp(x)", 0, 1, "u = 1", "u' = e/10",
           "x < 0.3 ? exp(x) : 0.9*exp(0.3) + exp(x)/10"}};
}

bvp::Options raw() {
  bvp::Options options;
  options.raw = true;
  return options;
}

/// `solve(n)` has n intervals.
template <class Solve>
void expect_order(const Typed& problem, int order, const Solve& solve) {
  const int n = order == 2 ? 200 : 60;
  const Solution coarse = solve(n);
  const Solution fine = solve(4 * n);
  ASSERT_TRUE(coarse && fine) << problem.equation << ": " << coarse.message << fine.message;
  EXPECT_EQ(fine.order, order);
  const double error = problem.error_of(fine);
  EXPECT_NEAR(std::log2(problem.error_of(coarse) / error) / 2, order, 0.25) << problem.equation;
  EXPECT_NEAR(fine.error_estimate / error, 1, 0.5) << problem.equation;
}

TEST(BvpGrid, OrdersOnUniformGrids) {
  for (const Typed& problem : smooth_problems()) {
    for (const int order : {2, 4})
      expect_order(problem, order, [&](int n) { return problem.solve_on(n, order); });
  }
}

TEST(BvpGrid, OrdersOnUnevenGrids) {
  for (const Typed& problem : smooth_problems()) {
    for (const int order : {2, 4})
      expect_order(problem, order,
                   [&](int n) { return problem.solve_on(uneven_nodes(problem.a, problem.b, n), order); });
  }
}

TEST(BvpGrid, TheDerivativeHasTheSameOrder) {
  for (const int order : {2, 4}) {
    for (const Typed& problem : {smooth_problems().at(1), smooth_problems().at(5)}) {
      const double ratio = problem.slope_error_of(problem.solve_on(20, order)) /
                           problem.slope_error_of(problem.solve_on(80, order));
      EXPECT_GT(std::log2(ratio) / 2, order - 0.2) << problem.equation;
    }
  }
}

TEST(BvpGrid, SecondOrderIsThePapersScheme) {
  // -u'' = 1 + x² with u'(0) = 0, as two running sums.
  constexpr int n = 300;
  const Solution solution = Typed{"-u'' = 1 + x^2", 0, 1, "u' = 0", "u = 0"}.solve_on(n);
  std::vector<double> sums(n + 1, 0.5 / n / n);
  for (int i = 1; i < n; ++i) sums[i] = sums[i - 1] + ((1 + (1.0 * i * i / n / n)) / n / n);
  double u = 0;
  for (int i = n - 1; i >= 0; --i) EXPECT_NEAR(solution.u.value(i), u += sums[i], 1e-14);
}

TEST(BvpGrid, TheToeplitzPathGivesWhatTheGeneralOneDoes) {
  const std::vector<std::vector<std::string>> ends{{"u = 1", "u = 2"}, {"u' = 1", "u' + 2*u = 3"}, {"", ""}};
  for (const std::string terms :
       {"-u'' + 3*u' + 2*u", "u'' + 30*u", "u'' - 250*u' - u", "1e-6*u'' - u", "(2*u' + u)' - u"}) {
    for (const auto& end : ends) {
      // Around the lengths at which tiles begin, are whole, and fill the lanes of a CPU.
      for (const Index n : {1, 2, 3, 127, 128, 129, 256, 287, 1000}) {
        for (const int order : {2, 4}) {
          const Solution fast = Typed{terms + " = cos(5*x)", 0, 1, end[0], end[1]}.solve_on(n, order, raw());
          const Solution general =
              Typed{terms + " + 0*x*u = cos(5*x)", 0, 1, end[0], end[1]}.solve_on(n, order, raw());
          SCOPED_TRACE(terms + ", " + end[0] + ", " + std::to_string(n) + ", order " + std::to_string(order));
          ASSERT_TRUE(fast && general) << fast.message << general.message;
          ASSERT_EQ(fast.method, bvp::Method::toeplitz);
          ASSERT_EQ(general.method, bvp::Method::tridiagonal);
          ASSERT_LE(problems::error_of(fast.u, fast.u, general.u, 0), 1e-10);
        }
      }
    }
  }
}

TEST(BvpGrid, FineGridsLoseNoDigits) {
  for (const char* terms : {"-u'' + 3*u' + 2*u = 4*exp(x)", "u'' + 3*u' + 20*u = 24*exp(x)",
                            "u'' + x*u' + 20*u = (21 + x)*exp(x)", "u'' = u^2 + exp(x) - exp(2*x)"}) {
    const Typed problem{terms, 0, 1, "u' = 1", "u = e", "exp(x)"};
    EXPECT_LE(problem.error_of(problem.solve_on(200'003, 4)), 1e-13) << terms;
  }
}

TEST(BvpGrid, TheLastNodeIsExactlyTheEnd) {
  for (const Index n : {3, 7, 49, 1001}) {
    const Solution solution = Typed{"u'' = 1", 0.1, 0.7, "u = 0", "u = 1"}.solve_on(n);
    ASSERT_EQ(solution.u.size(), n + 1);
    EXPECT_EQ(solution.u.node(0), 0.1);
    EXPECT_EQ(solution.u.node(n), 0.7);
    EXPECT_EQ(solution.u(0.7), 1);
  }
}

TEST(BvpGrid, ABreakBecomesANode) {
  const Typed step{"-u'' = x < 0.3", 0, 1, "u' = 0", "u = 0", "x < 0.3 ? 0.255 - x^2/2 : 0.3*(1 - x)"};
  bvp::Options options;
  options.breaks = {2, 0.3, 0, 0.3};
  for (const Index n : {10, 16}) {
    const Solution solution = step.solve_on(n, 2, options);
    EXPECT_EQ(solution.nodes, n == 10 ? 11 : 18);
    EXPECT_LE(step.error_of(solution), 1e-14);
  }
  const Solution without = step.solve_on(16);
  EXPECT_GT(step.error_of(without), 1e-3);
  EXPECT_NEAR(without.error_estimate / step.error_of(without), 1, 0.1);
}

TEST(BvpGrid, TheGuessPicksTheBranch) {
  const Solution solution =
      Typed{"u'' + exp(u) = 0", 0, 1, "u = 0", "u = 0"}.solve_on(200, 4, with_guess("4*sin(pi*x)"));
  EXPECT_NEAR(solution.u(0.5), 4.09146724618926, 1e-8);
}

TEST(BvpGrid, AGridWithNoRightDigitFailsUnlessItIsWantedRaw) {
  for (const char* right : {"u = 0.01", "u = 1e-20", "u = 1e20"}) {
    const Typed waves{"u'' + 1e4*u = 0", 0, 1, "u = 0", right};
    EXPECT_TRUE(fails(waves.solve_on(50), Cause::node_limit, "too coarse")) << right;
    EXPECT_TRUE(waves.solve_on(5000)) << right;
    const Solution solution = waves.solve_on(50, 2, raw());
    EXPECT_TRUE(solution);
    EXPECT_GT(solution.error_estimate, 0.1);
    EXPECT_NE(solution.message.find("too coarse"), std::string::npos);
  }
  const Typed unresolved{"u'' = -1e12*u", 0, 1, "u = 0", "u = 1"};
  EXPECT_TRUE(fails(unresolved.solve_on(1000), Cause::node_limit, "unknown"));
  const Solution unknown = unresolved.solve_on(1000, 2, raw());
  EXPECT_TRUE(unknown);
  EXPECT_TRUE(std::isnan(unknown.error_estimate));
  EXPECT_NE(unknown.message.find("unknown"), std::string::npos);
}

TEST(BvpGrid, AnUnboundedSolutionIsNoSuccess) {
  for (const char* equation : {"u'' = 1/(x - 0.3)^2", "u'' = 1/(x - 0.3)", "u'' = 1/x^2"})
    EXPECT_FALSE(Typed({equation, 0, 1, "u = 0", "u = 0"}).solve_on(1001)) << equation;
}

TEST(BvpGrid, ASchemeThatFailsSaysSo) {
  EXPECT_TRUE(fails(Typed{"u'' + 8*u = 1", 0, 1, "u = 0", "u = 0"}.solve_on(2), Cause::singular, "grid"));
  EXPECT_TRUE(
      fails(Typed{"u'' = -3.4*exp(u)", 0, 1, "u = 0", "u = 0"}.solve_on(2), Cause::not_converged, "grid"));
}

TEST(LargeBvp, ConstantCoefficientsAreRightToThirteenDigits) {
  const Typed problem{
      "-u'' + 3*u' + 2*u = (pi^2 + 2)*sin(pi*x) + 3*pi*cos(pi*x)", 0, 1, "u = 0", "u = 0", "sin(pi*x)"};
  const Solution solution = problem.solve_on(Index{1} << 26);
  ASSERT_EQ(solution.method, bvp::Method::toeplitz);
  double most = 0;
  for (Index i = 0; i < solution.nodes; i += 7)
    most = std::max(most, std::abs(solution.u.value(i) - std::sin(pi * solution.u.node(i))));
  EXPECT_LE(most, 1e-14);
  EXPECT_LE(solution.error_estimate, 1e-13);
}

}  // namespace
}  // namespace bvp_test
