// Problems that must not pass as solved, and arguments that are refused.
#include <cmath>
#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include "bvp/typed.hpp"

namespace bvp_test {
namespace {

/// To a tolerance and on grids.
void expect_failure(const Typed& problem, Cause cause, const std::string& advice) {
  EXPECT_TRUE(fails(problem.solve(), cause, advice)) << problem.equation;
  EXPECT_TRUE(fails(problem.solve({0.1}), cause, advice)) << problem.equation;
  EXPECT_TRUE(fails(problem.solve_on(100), cause, advice)) << problem.equation;
  EXPECT_TRUE(fails(problem.solve_on(uneven_nodes(problem.a, problem.b, 30), 4), cause, advice))
      << problem.equation;
}

TEST(BvpFailure, AResonanceHasNoSolution) {
  expect_failure({"u'' = -u", 0, pi, "u = 0", "u = 1"}, Cause::no_solution, "resonance");
  expect_failure({"u'' = -u", 0, pi, "u = 0", "u = 1e-6"}, Cause::no_solution, "resonance");
  expect_failure({"u'' + (100*pi)^2*u = x", 0, 1, "u = 0", "u = 0"}, Cause::no_solution, "resonance");
  expect_failure({"u'' + u = sin(x)", 0, 2 * pi, "", ""}, Cause::no_solution, "resonance");
  // Here the ends alone are to blame, which no factor on u'' changes.
  expect_failure({"u'' = 1", 0, 1, "u = 0", "u' = u"}, Cause::singular, "many or none");
}

TEST(BvpFailure, NearAResonanceRoundingDecides) {
  EXPECT_TRUE(is_solved({"u'' = -u", 0, 3.141, "u = 0", "u = 1", "sin(x)/sin(3.141)"}));
  const Typed nearer{"u'' = -u", 0, 3.14159265, "u = 0", "u = 1", "sin(x)/sin(3.14159265)"};
  EXPECT_TRUE(fails(nearer.solve(), Cause::tolerance_too_tight, "loosen"));
  EXPECT_TRUE(is_solved(nearer, 1e-4));
}

TEST(BvpFailure, OneOfManySolutionsComesWithAWarning) {
  const Typed problem{
      "u'' = -3*0.01*u/(0.01 + x^2)^2", -0.1, 0.1, "u = -sqrt(0.5)", "u = sqrt(0.5)", "x/sqrt(0.01 + x^2)"};
  EXPECT_TRUE(is_solved(problem));
  EXPECT_NE(problem.solve().message.find("many solutions"), std::string::npos);
  expect_failure({"u'' = -u", 0, pi, "u = 0", "u = 0"}, Cause::singular, "many");
}

TEST(BvpFailure, BeyondAFoldThereIsNoSolution) {
  // The fold is at 3.513830719, and 4 is 1.13836 times that.
  expect_failure({"u'' = -4*exp(u)", 0, 1, "u = 0", "u = 0"}, Cause::no_solution, "1.138");
  EXPECT_TRUE(
      fails(Typed{"u'' = -3.5139*exp(u)", 0, 1, "u = 0", "u = 0"}.solve(), Cause::no_solution, "guess"));
  EXPECT_TRUE(
      fails(Typed{"u'' = -4e-9*exp(1e9*u)", 0, 1, "u = 0", "u = 0"}.solve(), Cause::no_solution, "1.138"));
  EXPECT_TRUE(Typed({"u'' = -3.5138*exp(u)", 0, 1, "u = 0", "u = 0"}).solve());
}

TEST(BvpFailure, ASourceMustBalanceWhereNothingFixesTheLevel) {
  expect_failure({"u'' = 1", 0, 1, "u' = 0", "u' = 0"}, Cause::no_solution, "balance");
  expect_failure({"u'' = 1 - sin(x)", 0, 2 * pi, "", ""}, Cause::no_solution, "balance");
  const Typed nearly{"u'' = 1e-6 + cos(x)", 0, pi, "u' = 0", "u' = 0"};
  EXPECT_TRUE(fails(nearly.solve(), Cause::no_solution, "3.1e-06"));
  // In any units.
  EXPECT_TRUE(fails(Typed{"u'' = 9e-18", 0, 1e9, "u' = 0", "u' = 0"}.solve(), Cause::no_solution, "balance"));
  EXPECT_TRUE(fails(Typed{"u'' = 1e-3", 0, 1e-6, "u' = 0", "u' = 0"}.solve(), Cause::no_solution, "balance"));
  EXPECT_TRUE(Typed({"u'' = 1e-9*cos(30*pi*x)", 0, 1, "u' = 0", "u' = 0"}).solve());
  EXPECT_TRUE(nearly.solve({1e-5}));
}

TEST(BvpFailure, AConditionThatCannotBeMetDoesNotConverge) {
  expect_failure({"u'' = 0", 0, 1, "u = 0", "u^2 = -1"}, Cause::not_converged, "guess");
  EXPECT_TRUE(fails(Typed{"u''^2 = -1", 0, 1, "u = 0", "u = 1"}.solve(), Cause::not_converged, "guess"));
}

TEST(BvpFailure, TheNodeLimitHolds) {
  const Typed layer{"1e-7*u'' = u'", 0, 1, "u = 1", "u = 0"};
  for (const Index limit : {2, 100, 500}) {
    const Solution solution = layer.solve({1e-8, limit});
    EXPECT_TRUE(fails(solution, Cause::node_limit, "more than " + std::to_string(limit) + " nodes"));
    EXPECT_LE(solution.nodes, std::max<Index>(limit, 105));
  }
  EXPECT_TRUE(fails(Typed{"u'' = -1e14*u", 0, 1, "u = 0", "u = 1"}.solve({1e-8, 50'000}), Cause::node_limit,
                    "allow"));
}

TEST(BvpFailure, AToleranceBelowRoundingIsTooTight) {
  const Solution solution = Typed{"u'' = u", 0, 1, "u = 1", "u = 0"}.solve({1e-18});
  EXPECT_TRUE(fails(solution, Cause::tolerance_too_tight, "loosen"));
  EXPECT_LT(solution.error_estimate, 1e-13);
}

TEST(BvpFailure, AFormulaThatCancelsIsRefusedAtOnce) {
  for (const char* right : {"u = 1e-11", "u = 1e-13"}) {
    const Solution solution = Typed{"u'' = exp(u) - exp(-u)", 0, 1, "u = 0", right}.solve();
    EXPECT_TRUE(fails(solution, Cause::tolerance_too_tight, "rounding")) << right;
    EXPECT_LT(solution.newton_steps, 100);
  }
  EXPECT_FALSE(Typed({"u'' = exp(u) - 1", 0, 1, "u = 0", "u = 1e-17"}).solve());
  EXPECT_TRUE(is_solved({"u'' = expm1(u)", 0, 1, "u = 0", "u = 1e-17", "1e-17*sinh(x)/sinh(1)"}));
}

TEST(BvpFailure, ASourceOrCoefficientThatCancelsIsRefused) {
  for (const double length : {1, 3, 10, 30, 100, 1000}) {
    const Typed kinetic{"u'' = -9e16*(1/sqrt(1 - (x/3e8)^2) - 1)", 0, length, "u = 0", "u = 0"};
    EXPECT_FALSE(kinetic.solve()) << length;
  }
  EXPECT_FALSE(Typed({"-u'' = 1e25*(1 - 1/(1 + exp((x - 1)/0.0259)))", -1, 0.1, "u = 0", "u' = 0"}).solve());
  EXPECT_TRUE(fails(Typed({"-u'' = 1 - tanh(x)", 20, 21, "u' = 0", "u = 0"}).solve(),
                    Cause::tolerance_too_tight, "nearly equal"));
  EXPECT_FALSE(Typed({"u'' = 1e18*(1 - tanh(x))*u", 20, 21, "u = 1", "u = 2"}).solve());
  EXPECT_FALSE(Typed({"u'' = 1 - (1 - 1e-15)^x + u^3", 0, 1, "u = 0", "u = 0"}).solve());
  for (const char* equation : {"u'' = cosh(1e-10*x) - 1", "u'' = sqrt(1 - tanh(x)^2)", "u'' = 1 - tanh(2*x)"})
    EXPECT_FALSE(Typed({equation, 20, 30, "u = 0", "u = 0"}).solve()) << equation;
  EXPECT_FALSE(Typed({"((1 - tanh(x))*u')' = 0", 17, 18, "u = 0", "u = 1"}).solve());
  // Here it cancels only where it is negligible.
  EXPECT_TRUE(is_solved({"u'' = 1 - tanh(x)^2", 0, 40, "u = 0", "u' = 1", "log(cosh(x))"}));
  EXPECT_TRUE(is_solved({"u'' = 1e3*(1 - tanh((x - 0.37)*1e3)^2)", 0, 1, "u = 0.37", "u = 0.63",
                         "log(2*cosh((x - 0.37)*1e3))/1e3"}));
}

TEST(BvpFailure, WhatIsNotFiniteIsLocated) {
  expect_failure({"u'' = sqrt(0.5 - x)", 0, 1, "u = 0", "u = 0"}, Cause::non_finite_value, "near x = 0.5");
  EXPECT_TRUE(fails(Typed{"u'' = sqrt(abs(x - 0.3) - 1e-3)", 0, 1, "u = 0", "u = 0"}.solve(),
                    Cause::non_finite_value, "not finite"));
  EXPECT_TRUE(fails(Typed{"0*u'' + u' = 1", 0, 1, "u = 0", "u = 3"}.solve(), Cause::non_finite_value,
                    "factor on u''"));
  EXPECT_TRUE(
      fails(Typed{"u'' = 1", 0, 1, "u = 0", "u = nan"}.solve(), Cause::non_finite_value, "end condition"));
}

TEST(BvpFailure, AnUnboundedSolutionIsNoSuccess) {
  for (const char* equation : {"u'' = 1/x^2", "u'' = 1/(x - 0.3)^2", "u'' + 2*u'/x = 0"})
    EXPECT_FALSE(Typed({equation, 0, 1, "u = 1", "u = 0"}).solve({1e-8, 20'000})) << equation;
}

TEST(BvpFailure, ASingularEndAllowsOneCondition) {
  EXPECT_TRUE(fails(Typed{"u'' + 2*u'/x = 1", 0, 1, "u' = 1", "u = 1"}.solve(), Cause::no_solution,
                    "end conditions"));
  EXPECT_FALSE(Typed({"u'' + u'/x = 0", 0, 1, "u = 0", "u = 1"}).solve({1e-2, 20'000}));
}

TEST(BvpFailure, AConditionAtADegenerateEndMustAgreeWithTheLimit) {
  for (const Typed& problem :
       {Typed{"(x*u')' = x", 0, 1, "u' = 1", "u = 0"}, Typed{"(x*u')' = x", 0, 1, "u' = 1e-4", "u = 0"},
        Typed{"(x*u')' = 0", 0, 1e-6, "u' = -100", "u = 300"},
        Typed{"(x*u')' = u^3", 0, 1, "u' = 0", "u = 1"},
        Typed{"(sqrt(-x)*u')' = 1", -1, 0, "u = 0", "u' + u = 2"},
        Typed{"(sin(x)*u')' = sin(x)*(u - cos(x))", 0, pi, "u' = 0", "u' = 1"},
        Typed{"((1 - x)^2*u')' = u", 0, 1, "u = 1", "u' + u = 2"},
        Typed{"x^2*u'' = u - 1", 0, 1, "u = 0", "u = 0"}}) {
    EXPECT_TRUE(fails(problem.solve({1e-8, 20'000}), Cause::no_solution, "limit from inside")) << problem;
    EXPECT_TRUE(fails(problem.solve_on(100), Cause::no_solution, "limit from inside")) << problem;
  }
  EXPECT_TRUE(is_solved({"(x*u')' = 1", 0, 1, "u' = 1", "u = 0", "x - 1"}));
  EXPECT_TRUE(is_solved({"(sqrt(x)*u')' = 1", 0, 1, "u' = 0", "u = 0", "2/3*(x^1.5 - 1)"}));
  EXPECT_TRUE(is_solved({"((1 - x^2)*u')' = u - x", -1, 1, "2*u' = u + 1", "2*u' = 1 - u", "x/3"}));
}

TEST(BvpFailure, AConstantIsFreeOnlyIfNothingDependsOnU) {
  for (const char* equation : {"u'' + exp(u) = 0", "u'' + exp(-u^2) = 0", "u'' = 1 + max(u, 0)"}) {
    const Typed problem{equation, 0, 1, "u' = 0", "u' = 0"};
    EXPECT_FALSE(problem.solve()) << equation;
    EXPECT_FALSE(problem.solve_on(100)) << equation;
    EXPECT_FALSE(Typed({equation, 0, 1, "", ""}).solve()) << equation;
  }
  EXPECT_FALSE(Typed({"u'' = 0", 0, 1, "u' = 0", "u' = exp(u)"}).solve());
  for (const char* equation : {"u'' = (u - 300)^3", "u'' = max(0, abs(u - 300) - 1)"}) {
    const Typed flat{equation, 0, 1, "u' = 0", "u' = 0"};
    const Solution solution = flat.solve(with_guess("300"));
    EXPECT_TRUE(solution.status.cause == Cause::singular || std::abs(solution.u(0) - 300) <= 1)
        << solution.message;
    EXPECT_FALSE(solution.has_zero_mean);
  }
  const Typed free{"u'' + u'^3 = pi*cos(pi*x) + sin(pi*x)^3", 0, 1, "u' = 0", "u' = 0", "-cos(pi*x)/pi"};
  EXPECT_LE(free.error_of(free.solve(with_guess("1e9"))), 1e-8);
}

TEST(BvpFailure, APlateauThatDiffusionAloneDecidesIsRightOrRefused) {
  // It has the value of the end that is nearer to the turning point.
  int solved = 0;
  for (const char* eps : {"3e-3", "1e-4", "1e-7", "1e-11"}) {
    for (int k = -9; k <= 9; k += 2) {
      const Typed problem{eps + ("*u'' = (x - " + std::to_string(k * 0.107) + ")*u'"), -1, 1, "u = 1",
                          "u = 2"};
      const Solution solution = problem.solve({1e-4});
      EXPECT_NE(solution.status.cause, Cause::node_limit) << problem.equation;
      if (!solution) continue;
      ++solved;
      EXPECT_NEAR(solution.u(0), k < 0 ? 1 : 2, 1e-4) << problem.equation;
    }
  }
  EXPECT_GT(solved, 0);
}

TEST(BvpFailure, BadArgumentsThrow) {
  const auto problem = [](double a, double b) { return Typed{"u'' = u^2", a, b, "u = 1", "u = 0"}; };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const double b : {0.0, -1.0, infinity, std::nan(""), 1e-200})
    EXPECT_THROW((void)problem(0, b).solve(), std::invalid_argument) << b;
  const Typed good = problem(0, 1);
  for (const double tolerance : {0.0, -1.0, infinity, std::nan("")})
    EXPECT_THROW((void)good.solve({tolerance}), std::invalid_argument);
  EXPECT_THROW((void)good.solve({1e-8, 1}), std::invalid_argument);
  EXPECT_THROW((void)good.solve({1e-8, 1000, 4}), std::invalid_argument);
  bvp::Options raw;
  raw.raw = true;
  EXPECT_THROW((void)good.solve(raw), std::invalid_argument);
  EXPECT_THROW((void)good.solve(with_guess("1/x")), std::invalid_argument);
  EXPECT_THROW((void)good.solve_on(0), std::invalid_argument);
  EXPECT_THROW((void)good.solve_on(Index{1} << 60), std::invalid_argument);
  EXPECT_THROW((void)good.solve_on(10, 3), std::invalid_argument);
  for (const std::vector<double>& nodes :
       std::vector<std::vector<double>>{{}, {0}, {0, 0.5}, {0, 0.5, 0.5, 1}, {0, std::nan(""), 1}})
    EXPECT_THROW((void)good.solve_on(nodes), std::invalid_argument) << nodes.size();
}

TEST(BvpFailure, AnExceptionFromProgressEndsTheSolve) {
  bvp::Options options;
  options.progress = [](const bvp::Progress& /*progress*/) { throw std::runtime_error("stop"); };
  EXPECT_THROW((void)Typed({"u'' = u", 0, 1, "u = 1", "u = 0"}).solve(options), std::runtime_error);
}

TEST(BvpFailure, ALooseToleranceDoesNotLetTheMeshPlaceALayer) {
  for (int k = 3; k < 35; k += 2) {
    const auto with_k = [k](const std::string& text) {
      return "tanh(" + std::to_string(k) + "*(" + text + "))";
    };
    const Typed kink{"u''/" + std::to_string(2 * k * k) + " = u^3 - u",
                     -1,
                     1,
                     "u = " + with_k("-1.1"),
                     "u = " + with_k("0.9"),
                     with_k("x - 0.1")};
    const Solution solution = kink.solve({1e-4});
    EXPECT_TRUE(solution ? kink.error_of(solution) <= 1e-4 : k > 5) << k;
  }
}

TEST(BvpFailure, AHighLevelHidesNoLackOfASolution) {
  for (const auto& [level, tolerance] : {std::pair<std::string, double>("1e6", 1e-3), {"1e9", 1e-8}}) {
    const std::string end = "u = " + level;
    const auto solve = [&, tolerance = tolerance](const std::string& equation) {
      return Typed{equation, 0, 1, end, end}.solve({tolerance});
    };
    EXPECT_FALSE(solve("u'' + 3.6*exp(u - " + level + ") = 0")) << level;
    EXPECT_FALSE(solve("u'' + pi^2*(u - " + level + ") = 1")) << level;
    EXPECT_NEAR(solve("u'' + exp(u - " + level + ") = 0").u(0.5) - std::stod(level), 0.1405392, 1e-4)
        << level;
  }
}

TEST(BvpFailure, AWeakHoldOnTheLevelIsRefusedOnlyIfRoundingSwampsIt) {
  const std::string insulated = "u' = 0";
  EXPECT_TRUE(is_solved({"u'' = 100*(u - 300)", 0, 1e-6, insulated, insulated, "300"}));
  EXPECT_TRUE(is_solved({"u'' = 1e-20*u - 1", 0, 1, insulated, insulated, "1e20"}));
  EXPECT_TRUE(is_solved({"u'' = -1e-12", 0, 1, insulated, "u' = 1e-12*(300 - u)", "301"}));
  EXPECT_FALSE(Typed({"u'' = 1e-12*(u - 7) + cos(pi*x)", 0, 1, insulated, insulated}).solve());
  EXPECT_FALSE(Typed({"u'' + 1 = 1e-12*(u - 7) + 1", 0, 1, insulated, insulated}).solve());
  EXPECT_FALSE(Typed({"u'' = 0", 0, 1, insulated, "u' + 1 = 1e-12*(7 - u) + 1"}).solve());
}

}  // namespace
}  // namespace bvp_test
