// Solving to a tolerance.
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "bvp/typed.hpp"

namespace bvp_test {
namespace {

Solution solve(const problems::Case& problem, double tolerance) {
  return on_host(bvp::solve(Exec(), problem.equation, problem.ends, problem.options(tolerance)));
}

/// How far a solution is from u' = its own derivative at one point, carried to a point nearby by the
/// classical Runge-Kutta method. It checks the problems that have no closed form against the equation itself.
double miss_of_steps(const problems::Case& problem, const Solution& solution) {
  const auto residual = problem.equation.residual().kernel();
  double most = 0;
  for (Index i = 0; i + 1 < solution.u.size(); ++i) {
    double x = solution.u.node(i);
    double u = solution.u(x);
    double v = solution.u.derivative(x);
    const Number at = residual(x, Number::variable(u, 0), Number::variable(v, 1), 0.0);
    const double rate = std::abs(at.derivatives[1]) + std::sqrt(std::abs(at.derivatives[0]));
    const double h = std::min(solution.u.node(i + 1) - x, 1 / rate) / 32;
    const auto f = [&](double dx, double du, double dv) { return -residual(x + dx, u + du, v + dv, 0.0); };
    for (int step = 0; step < 32; ++step) {
      const double dx = (x + h) - x;
      const double k1 = f(0, 0, 0);
      const double k2 = f(dx / 2, dx / 2 * v, dx / 2 * k1);
      const double k3 = f(dx / 2, dx / 2 * (v + (dx / 2 * k1)), dx / 2 * k2);
      const double k4 = f(dx, dx * (v + (dx / 2 * k2)), dx * k3);
      u += dx * (v + (dx / 6 * (k1 + k2 + k3)));
      v += dx / 6 * (k1 + (2 * k2) + (2 * k3) + k4);
      x += dx;
    }
    const double miss = std::abs(u - solution.u(std::min(x, problem.ends.b)));
    if (!(miss <= most)) most = miss;
  }
  return most;
}

void check_test_set(bool is_hard) {
  int count = 0;
  for (const problems::Case& problem : problems::read("problems.tsv")) {
    if (problem.is_hard != is_hard) continue;
    ++count;
    const Solution solution = solve(problem, 1e-8);
    ASSERT_TRUE(solution) << problem.name() << ": " << solution.message;
    EXPECT_LE(solution.error_estimate, 1e-8) << problem.name();
    EXPECT_EQ(solution.u.node(0), problem.ends.a);
    EXPECT_EQ(solution.u.node(solution.nodes - 1), problem.ends.b);
    EXPECT_NEAR(solution.u(problem.ends.b), problem.ends.right.value, 1e-14) << problem.name();
    if (problem.exact) {
      EXPECT_LE(problems::error_of(solution.u, solution.u, problem.exact->kernel()),
                solution.error_estimate + 1e-14)
          << problem.name();
    } else {
      EXPECT_LE(miss_of_steps(problem, solution), 1e-8) << problem.name();
    }
  }
  EXPECT_EQ(count, is_hard ? 64 : 88);
}

TEST(BvpTestSet, UsualParameters) { check_test_set(false); }
TEST(BvpTestSet, HardParameters) { check_test_set(true); }

TEST(BvpTestSet, AgreesWithSciPyWhereThereIsNoClosedForm) {
  // u(1/4) and u(3/4) by solve_bvp, good to about 1e-8.
  const std::map<std::string, std::pair<double, double>> expected{
      {"cash19 at 0.05", {-0.55866051, -0.298930919}}, {"cash19 at 0.005", {-0.647051319, -0.321380671}},
      {"cash23 at 5", {0.0146584397, 0.198323984}},    {"cash23 at 9", {0.000503302355, 0.0459780162}},
      {"cash26 at 0.1", {0.254971897, -0.0862009836}}, {"cash26 at 0.005", {0.00467604453, -0.00362569338}},
      {"cash29 at 0.1", {0.643234775, 1.24952128}},    {"cash29 at 0.02", {0.749756598, 1.25}}};
  std::size_t count = 0;
  for (const problems::Case& problem : problems::read("problems.tsv")) {
    const auto found = expected.find(problem.name());
    if (found == expected.end()) continue;
    ++count;
    const Solution solution = solve(problem, 1e-8);
    EXPECT_NEAR(solution.u(0.25), found->second.first, 2e-8) << problem.name();
    EXPECT_NEAR(solution.u(0.75), found->second.second, 2e-8) << problem.name();
  }
  EXPECT_EQ(count, expected.size());
}

TEST(BvpTestSet, NoToleranceGivesAFalseSuccess) {
  for (const problems::Case& problem : problems::read("problems.tsv")) {
    if (!problem.exact || problem.name() == "cash16 at 0.00031") continue;
    const auto exact = problem.exact->kernel();
    for (const double tolerance : {1e-1, 1e-4, 1e-13}) {
      const Solution solution = solve(problem, tolerance);
      if (solution) {
        EXPECT_LE(problems::error_of(solution.u, solution.u, exact, 1), tolerance) << problem.name();
      } else {
        EXPECT_LT(tolerance, 1e-10) << problem.name();
        EXPECT_TRUE(fails(solution, Cause::tolerance_too_tight, "loosen")) << problem.name();
      }
    }
  }
}

TEST(BvpAdaptive, TheCorrectedSolutionHasOrderFourteen) {
  // A tolerance that nothing can miss, and too few nodes for the one that is tried first, leave the mesh as
  // it is.
  const Typed problem{"u'' + u' = 70*cos(70*x) - 4900*sin(70*x)", 0, 1, "u = 0", "u = sin(70)", "sin(70*x)"};
  const auto error_with = [&](int intervals) {
    bvp::Options options{1e9, (13 * intervals) + 1};
    for (int i = 1; i < intervals; ++i) options.breaks.push_back(static_cast<double>(i) / intervals);
    const Solution solution = problem.solve(options);
    EXPECT_EQ(solution.nodes, options.max_nodes);
    EXPECT_EQ(solution.order, 14);
    return problem.error_of(solution);
  };
  EXPECT_NEAR(std::log2(error_with(8) / error_with(16)), 14, 0.7);
}

TEST(BvpAdaptive, TheDerivativeIsAsAccurate) {
  for (const Typed& problem : {Typed{"1e-4*u'' = u'", 0, 1, "u = 1", "u = 0", "1 - exp((x - 1)/1e-4)"},
                               Typed{"1e-6*u'' + x*u' = 0", -1, 1, "u = 0", "u = 2", "1 + erf(x/sqrt(2e-6))"},
                               Typed{"1e-8*u'' = -u'", 0, 1, "u = 1", "u = 2", "2 - exp(-x/1e-8)"},
                               Typed{"u'' = 6*u^2", 0, 1, "u = 1", "u = 1/4", "1/(1 + x)^2"}}) {
    EXPECT_LE(problem.slope_error_of(problem.solve()), 1e-8) << problem.equation;
  }
  // The slope of Thomas and Fermi's function at its singular end.
  EXPECT_NEAR(Typed({"u'' = abs(u)^1.5/sqrt(x)", 0, 1e4, "u = 1", "u = 0"}).solve().u.derivative(0),
              -1.588071022611, 1e-7);
}

TEST(BvpAdaptive, ALayerThatShowsOnlyInTheDerivativeIsResolved) {
  const Solution solution = Typed{"1e-10*u'' - u' = -1", 0, 1, "u = 0", "u' = 0"}.solve();
  EXPECT_NEAR(solution.u.derivative(1), 0, 1e-7);
  EXPECT_NEAR(solution.u.derivative(1 - 1e-8), 1, 1e-7);
}

TEST(BvpAdaptive, TheMeshGathersInALayer) {
  const Solution solution = Typed{"1e-10*u'' + x*u' = 0", -1, 1, "u = 0", "u = 2"}.solve();
  Index inside = 0;
  for (Index i = 0; i < solution.nodes; ++i) inside += std::abs(solution.u.node(i)) < 1e-3 ? 1 : 0;
  EXPECT_GT(inside, solution.nodes / 2);
  EXPECT_LT(solution.nodes, 4000);
}

TEST(BvpAdaptive, EveryKindOfEnd) {
  for (const char* left : {"u = 1", "u' = 1", "u' - 2*u = -1", "u'^3 - exp(u) = 1 - e"}) {
    for (const char* right : {"u = e", "u' = e", "u' + 3*u = 4*e", "u^4 + u' = e^4 + e"})
      EXPECT_TRUE(is_solved({"u'' = 2*u - exp(x)", 0, 1, left, right, "exp(x)"})) << left << ", " << right;
  }
  EXPECT_TRUE(is_solved({"u'' = 0", 0, 1, "u = 0", "u^3 = 8", "2*x"}));
  EXPECT_TRUE(is_solved({"u'' + u' - u = cos(x) - 2*sin(x)", 0, 2 * pi, "", "", "sin(x)"}));
  EXPECT_TRUE(is_solved({"u'' = u^3 - sin(x) - sin(x)^3", 0, 2 * pi, "", "", "sin(x)"}));
}

TEST(BvpAdaptive, EquationsThatAreNotSolvedForTheSecondDerivative) {
  EXPECT_TRUE(is_solved({"exp(u'') = exp(x)", 0, 1, "u = 0", "u = 1/6", "x^3/6"}));
  EXPECT_TRUE(is_solved({"u''^3 = 8", 0, 1, "u = 0", "u = 1", "x^2"}));
  EXPECT_TRUE(
      is_solved({"(u'/sqrt(1 + u'^2))' = 1", -0.9, 0.9, "u = 0", "u = 0", "sqrt(0.19) - sqrt(1 - x^2)"}));
  EXPECT_TRUE(is_solved({"-(abs(u')*u')' = 1", 0, 1, "u = 0", "u = 0", "2/3*(0.5^1.5 - abs(x - 0.5)^1.5)"}));
  EXPECT_TRUE(is_solved({"(exp(u)*u')' = 0", 0, 1, "u = 0", "u = log(5)", "log(1 + 4*x)"}));
}

TEST(BvpAdaptive, SingularEnds) {
  for (const char* sphere :
       {"u'' + 2*u'/x = u", "x*u'' + 2*u' = x*u", "(x^2*u')' = x^2*u", "(x^2*u')'/x^2 = u"}) {
    EXPECT_TRUE(is_solved({sphere, 0, 1, "u' = 0", "u = sinh(1)", "x != 0 ? sinh(x)/x : 1"}));
    EXPECT_TRUE(is_solved({sphere, -1, 0, "u = sinh(1)", "u' = 0", "x != 0 ? sinh(x)/x : 1"}));
  }
  EXPECT_TRUE(is_solved({"u'' + 2*u'/x + u^5 = 0", 0, 1, "u' = 0", "u = sqrt(3)/2", "1/sqrt(1 + x^2/3)"}));
  EXPECT_TRUE(is_solved({"u'' + u'/x - u/x^2 = 3", 0, 1, "u = 0", "u = 1", "x^2"}));
  EXPECT_TRUE(is_solved({"u'' = -1/(4*x^1.5)", 0, 1, "u = 0", "u = 1", "sqrt(x)"}));
}

TEST(BvpAdaptive, AFreeConstantGivesZeroMean) {
  for (const Typed& problem : {Typed{"u'' = exp(x)", 0, 1, "u' = 1", "u' = e", "exp(x) - e + 1"},
                               Typed{"u'' = -sin(x)", 0, 2 * pi, "", "", "sin(x)"},
                               Typed{"u'' + 2*u'/x = 1", 0, 1, "u' = 0", "u' = 1/3", "x^2/6 - 1/18"},
                               Typed{"u'' + 2*u'/x = 1", -1, 0, "u' = -1/3", "u' = 0", "x^2/6 - 1/18"}}) {
    EXPECT_TRUE(is_solved(problem));
    EXPECT_TRUE(problem.solve().has_zero_mean);
  }
  // Here the constant is free at the guess alone.
  const Typed cubic{"u'' = u^3 - 1", 0, 1, "u' = 0", "u' = 0", "1"};
  EXPECT_TRUE(is_solved(cubic));
  EXPECT_FALSE(cubic.solve().has_zero_mean);
}

TEST(BvpAdaptive, ASolutionDoesNotPassThroughAPole) {
  // By SciPy's solve_bvp.
  EXPECT_NEAR(Typed({"u'' + 2*u'/x = 10*u/(u + 0.1)", 0, 1, "u' = 0", "u = 1"}).solve().u(0), 0.02279134562,
              1e-9);
  for (const char* equation : {"u'' = 5*u/(u + 0.01)", "u'' + 2*u'/x = 100*u/(u + 0.01)"})
    EXPECT_NEAR(Typed({equation, 0, 1, "u' = 0", "u = 1"}).solve().u(0), 0, 1e-4) << equation;
  // Newton's method finds a curve here that falls to -499.
  EXPECT_NEAR(Typed({"u'' = 1000*u/(u + 0.001)", 0, 1, "u' = 0", "u = 1"}).solve().u(0), 0, 1e-8);
}

TEST(BvpAdaptive, RadiationHasAPositiveTemperature) {
  const Typed slab{"-50*u'' = 1e5",
                   0,
                   0.1,
                   "50*u' = 5.67e-8*(u^4 - 300^4)",
                   "-50*u' = 5.67e-8*(u^4 - 300^4)",
                   "(5e3/5.67e-8 + 300^4)^0.25 + 1e3*x*(0.1 - x)"};
  EXPECT_TRUE(is_solved(slab));
}

TEST(BvpAdaptive, ScalesDoNotMatter) {
  EXPECT_TRUE(is_solved({"u'' = 1e12", 0, 1, "u = 0", "u = 0", "5e11*x*(x - 1)"}));
  EXPECT_TRUE(is_solved({"u'' = 1e18*u", 0, 1e-9, "u = 1", "u = e", "exp(1e9*x)"}));
  EXPECT_TRUE(is_solved({"u'' = u", 1e6, 1e6 + 1, "u = 1", "u = e", "exp(x - 1e6)"}));
  EXPECT_TRUE(is_solved({"1e-150*u'' = 1e-150*u", 0, 1e6, "1e100*u = 1e100", "u = 0", "exp(-x)"}));
  EXPECT_TRUE(is_solved({"u'' = 1e8*u", 0, 1, "u = 1e-12", "u = 0", "1e-12*exp(-1e4*x)"}));
  EXPECT_TRUE(is_solved({"u'' = -49*u", 0, 1, "u = 0", "u = 1e20*sin(7)", "1e20*sin(7*x)"}));
  EXPECT_NEAR(Typed({"u'' = 1e-4*u/(1e-9 + u)", 0, 1, "u' = 0", "u = 1e-6"}).solve().u(0), 0, 1e-14);
  EXPECT_NEAR(Typed({"u'' + exp(u) = 0", 0, 1, "u = 0", "u = 1e-30"}).solve().u(0.5), 0.1405392144004718,
              1e-10);
  EXPECT_TRUE(is_solved({"u'' = 1e-20*log(1e20*u)", 0, 1, "u' = 0", "u' = 0", "1e-20"}));
}

TEST(BvpAdaptive, TheScaleIsAtMostOneWhereRoundingAllows) {
  const Typed growth{"u'' = 900*u", 0, 1, "u = 1", "u = exp(30)", "exp(30*x)"};
  EXPECT_EQ(growth.solve().scale, 1);
  EXPECT_TRUE(is_solved(growth));
  EXPECT_NEAR(Typed({"u'' = 0", 0, 1, "u = 0", "u = 1e-5"}).solve().scale, 1e-5, 1e-20);
  const Typed pendulum{"u'' + 2e-8*sin(1e9*u) = 0", 0, 1, "u = 0", "u = 0"};
  EXPECT_NEAR(pendulum.solve(with_guess("2e-9*sin(pi*x)")).scale, 2.19e-9, 1e-11);
}

TEST(BvpAdaptive, ZeroIsASolution) {
  for (const char* equation : {"u'' = u", "u'' = u^3 + u", "u'' + exp(u) = 1"}) {
    const Solution solution = Typed{equation, 0, 1, "u = 0", "u = 0"}.solve(with_guess("sin(pi*x)"));
    ASSERT_TRUE(solution) << equation;
    EXPECT_EQ(largest_of(solution), 0) << equation;
  }
  for (const char* equation :
       {"u'' = sin(x)^2 + cos(x)^2 - 1", "u'' = sin(u + pi)", "u'' = sin(pi*x) - sin(pi*(1 - x))"})
    EXPECT_NEAR(Typed({equation, 0, 1, "u = 0", "u = 0"}).solve().u(0.5), 0, 1e-15) << equation;
}

TEST(BvpAdaptive, TheGuessPicksTheBranch) {
  const Typed bratu{"u'' + exp(u) = 0", 0, 1, "u = 0", "u = 0"};
  EXPECT_NEAR(bratu.solve().u(0.5), 0.1405392144004718, 1e-10);
  for (const char* guess : {"3", "16*x*(1 - x)", "8*sin(pi*x)"}) {
    const Solution solution = bratu.solve(with_guess(guess));
    EXPECT_NEAR(solution.u(0.5), 4.09146724618926, 1e-10) << guess;
    EXPECT_EQ(solution.message, "");
  }
  EXPECT_GT(Typed({"u'' + sin(u) = 0", 0, 10, "u = 0", "u = 0"}).solve(with_guess("2*sin(pi*x/10)")).u(5), 3);
  EXPECT_TRUE(bratu.solve(with_guess("sin(x)/x")));
  const Typed beam{"u'' + 400*sin(u) = 0", 0, 1, "u = 0", "u = 0"};
  const Solution third = beam.solve(with_guess("2*sin(5*pi*x)"));
  for (int k = 0; k < 5; ++k) EXPECT_GT(third.u(0.1 + (0.2 * k)) * (k % 2 == 0 ? 1 : -1), 1);
}

TEST(BvpAdaptive, ContinuationStartsByItself) {
  const Typed corner{
      "1e-4*u'' + u'^2 = 1", 0,           1,
      "u = 1.745",           "u = 1.255", "1 + abs(x - 0.745) + 1e-4*log1p(exp(-2e4*abs(x - 0.745)))"};
  EXPECT_TRUE(is_solved(corner));
  // This one is so sensitive to the factor that the steps must become tiny, though there is no fold.
  EXPECT_TRUE(is_solved({"u'' - u^3 = 49e8*exp(7e4*(x - 1)) - exp(21e4*(x - 1))", 0, 1, "u = 0", "u' = 7e4",
                         "exp(7e4*(x - 1))"}));
  bvp::Options options = with_guess("1.5");
  std::vector<bvp::Progress> reports;
  options.progress = [&](const bvp::Progress& progress) { reports.push_back(progress); };
  const Solution solution = corner.solve(options);
  EXPECT_GT(solution.continuation_steps, 0);
  EXPECT_NE(solution.message.find("another branch"), std::string::npos);
  ASSERT_EQ(reports.size(), static_cast<std::size_t>(solution.newton_steps));
  EXPECT_TRUE(std::any_of(reports.begin(), reports.end(),
                          [](const bvp::Progress& report) { return report.diffusion > 1; }));
  EXPECT_EQ(reports.back().diffusion, 1);
  EXPECT_EQ(reports.back().nodes, solution.nodes);
}

TEST(BvpAdaptive, OtherGuessesAreTriedWhereTheLineFails) {
  // Beyond the point of ignition there is only the hot branch, where u is nearly 6 exp(10) x (1 - x) / 2.
  EXPECT_NEAR(Typed({"u'' = -6*exp(u/(1 + u/10))", 0, 1, "u = 0", "u = 0"}).solve().u(0.5),
              0.75 * std::exp(10), 200);
  EXPECT_TRUE(is_solved({"u'' = log(u)", 0, 1, "u' = 0", "u' = 0", "1"}));
  EXPECT_NEAR(Typed({"u'' = 0", 0, 1, "u^3 = 1e-30", "u = 0"}).solve(with_guess("1")).u(0), 1e-10, 1e-18);
}

TEST(BvpAdaptive, ACurveIsNaNOutsideItsInterval) {
  const Solution solution = Typed{"u'' = 0", 1, 2, "u = 3", "u = 4"}.solve();
  for (const double x : {0.999, 2.001, std::nan("")}) {
    EXPECT_TRUE(std::isnan(solution.u(x)));
    EXPECT_TRUE(std::isnan(solution.u.derivative(x)));
  }
  EXPECT_EQ(solution.u(1), 3);
  EXPECT_EQ(solution.u(2), 4);
  EXPECT_TRUE(std::isnan(bvp::Curve<Kokkos::HostSpace>()(1)));
}

}  // namespace
}  // namespace bvp_test
