// Enclosures of formulas, and the search for their narrow features.
#include <tercet/detail/formula/features.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "core/formula_oracle.hpp"

namespace {

namespace formula = tercet::detail::formula;
using formula::Range;

formula::Cells cells_of(const std::string& text, double a, double b, formula::Budget budget = {0, 1e-13}) {
  return formula::isolate_features(formula::code_of(tercet::Formula(text, {"x"})), {a, b}, budget);
}

formula::Breaks breaks_of(const std::string& text, double a, double b) {
  return formula::find_breaks(formula::code_of(tercet::Formula(text, {"x", "u"})), {a, b});
}

/// By the midpoint rule, with a few points in each cell.
double rough_integral(const std::string& text, const std::vector<double>& edges) {
  constexpr int points = 32;
  const tercet::Formula f(text, {"x"});
  double sum = 0;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const double step = (edges[i] - edges[i - 1]) / points;
    for (int k = 0; k < points; ++k) {
      const double value = f.value({edges[i - 1] + ((k + 0.5) * step)});
      if (std::isfinite(value)) sum += step * value;
    }
  }
  return sum;
}

TEST(FormulaEnclosure, HoldsTheValuesOfRandomTrees) {
  test::RandomTrees trees(test::all_operations());
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed)
  std::uniform_real_distribution<double> unit;
  int checked = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const tercet::Formula f(trees(3), {"x"}, {{"y", 0.7}});
    const double start = (8 * unit(random)) - 4;
    const Range cell{start, start + std::pow(10.0, 1 - (4 * unit(random)))};
    const Range values = formula::enclose(formula::code_of(f), cell).values;
    // What is made of NaN or infinity is not bounded.
    std::vector<tercet::Expression> parts{f.expression()};
    std::vector<double> points(9);
    for (double& x : points) x = cell.low + (unit(random) * cell.width());
    points.insert(points.end(), {cell.low, cell.high});
    bool is_finite = true;
    for (std::size_t k = 0; k < parts.size() && is_finite; ++k) {
      for (const double x : points)
        is_finite = is_finite && std::isfinite(test::walk(parts[k], {{"x", x}, {"y", 0.7}}));
      for (const auto& operand : parts[k].operands()) parts.push_back(operand);
    }
    if (!is_finite) continue;
    ++checked;
    for (const double x : points) {
      const double value = f.value({x});
      const double slack = 1e-9 * (1 + std::abs(value));
      ASSERT_TRUE(values.low - slack <= value && value <= values.high + slack)
          << f.expression().text() << " at " << x << " in " << cell.low << ", " << cell.high << ": " << value
          << " is outside " << values.low << ", " << values.high;
    }
  }
  EXPECT_GT(checked, 8000);
}

TEST(FormulaEnclosure, IsTightWhereTermsCancel) {
  const tercet::Formula f("x^2 - 0.6*x + 0.09", {"x"});
  const Range values = formula::enclose(formula::code_of(f), {0.299, 0.301}).values;
  EXPECT_TRUE(values.holds(0));
  EXPECT_LT(values.width(), 4e-6);
}

TEST(FormulaEnclosure, BoundsTheRoundingError) {
  const tercet::Formula f("(exp(x) - 1 - x)/x^2", {"x"});
  for (const double x : {1e-3, 1e-6, 1e-9, 1e-20}) {
    const formula::Rounded at = formula::enclose(formula::code_of(f), {x, x}).ends[0];
    EXPECT_LE(std::abs(at.value - (0.5 + (x / 6) + (x * x / 24))), at.error + (x * x * x)) << x;
    EXPECT_LE(at.error, 2 * DBL_EPSILON / (x * x)) << x;
  }
}

TEST(FormulaFeatures, RoundingErrorsAreNoFeatures) {
  for (const char* text : {"x^3/(x - sin(x))", "x^2/(1 - cos(x))", "sqrt(abs(x^2 - 0.6*x + 0.09))"}) {
    const formula::Cells cells = cells_of(text, 0, 1);
    EXPECT_LT(cells.edges.size(), 120U) << text;
    EXPECT_EQ(cells.doubt, 0) << text;
  }
}

TEST(FormulaFeatures, ASmoothFormulaNeedsNoEdges) {
  for (const char* text : {"x^5 - x", "exp(-x^2)*sin(40*x)", "1/(1 + x^2)", "log(2 + cos(x))", "atan(3*x)"})
    EXPECT_EQ(cells_of(text, -1, 2).edges.size(), 2U) << text;
}

TEST(FormulaFeatures, AFewSamplesInEachCellShowAnyFeature) {
  struct Case {
    std::string text;
    double a;
    double b;
    double integral;
  };
  const double root_pi = std::sqrt(std::acos(-1.0));
  const std::vector<Case> cases{
      {"exp(-((x - 0.3)/1e-10)^2)", 0, 1, 1e-10 * root_pi},
      {"x + 1e9*exp(-((x - 0.3)/1e-9)^2)", 0, 1, 0.5 + root_pi},
      {"exp(-(log(x/0.3)/1e-9)^2)", 0, 1, 0.3e-9 * root_pi},
      {"exp(-1e12*(x^2 - 0.6*x + 0.09))", 0, 1, 1e-6 * root_pi},
      {"exp(-1e14*sin(x)^2)", 1, 10, 3e-7 * root_pi},
      {"cos(x - 0.3)^1e12", 0, 1, 1e-6 * std::sqrt(2.0) * root_pi},
      {"abs(x - 4321) < 1e-5", 0, 86400, 2e-5},
      {"(x > 0.3) - (x > 0.3 + 1e-9)", 0, 1, 1e-9},
      {"x > 0.3 && x < 0.3 + 1e-9 ? 2 : 0", 0, 1, 2e-9},
      {"tanh((x - 0.3)/1e-10) - tanh((x - 0.3 - 1e-9)/1e-10)", 0, 1, 2e-9},
      {"max(0, 1 - ((x + 0.3)/1e-9)^2)", -1, 1, 4e-9 / 3},
      {"1/((x - 0.3)^2 + 1e-20)", 0, 1, 1e10 * root_pi * root_pi},
      {"1/cosh(1e9*(x - 0.7))^2", 0, 1, 2e-9},
      {"x*exp(-x/1e-30)", 0, DBL_MAX, 1e-60},
      {"exp(-((x - 1e40)/1e32)^2)", -DBL_MAX, DBL_MAX, 1e32 * root_pi},
      {"sin(x)/x", -1, 1, 1.892166},
      {"x^x", 0, 1, 0.783431},
  };
  for (const Case& given : cases) {
    const formula::Cells cells = cells_of(given.text, given.a, given.b);
    EXPECT_NEAR(rough_integral(given.text, cells.edges) / given.integral, 1, 0.02) << given.text;
    EXPECT_LT(cells.edges.size(), 120U) << given.text;
    EXPECT_EQ(cells.doubt, 0) << given.text;
  }
}

TEST(FormulaFeatures, FindsABoxNearOneEndOfAVastCell) {
  const std::string box = "abs((x - 4321)/0.25) < 1";
  EXPECT_NEAR(rough_integral(box, cells_of(box, 0, 1e300).edges), 0.5, 0.01);
}

TEST(FormulaFeatures, FindsNothingWhereADivisorHasUnderflowed) {
  EXPECT_EQ(cells_of("log(1 + 1/x^2)", 1e-300, 1e-200).edges.size(), 2U);
}

TEST(FormulaFeatures, TellsWhatIsLeftWhenTheSplitsRunOut) {
  const formula::Cells cells = cells_of("floor(1000*x)", 0, 1, {0, 1e-13, 100});
  EXPECT_LE(cells.edges.size(), 102U);
  EXPECT_GT(cells.doubt, 1);
}

TEST(FormulaFeatures, FindsBreaksToTheLastDigit) {
  const formula::Breaks breaks = breaks_of("(x < 0.3 ? 1 : u)*abs(x - 0.5) + (x^2 > 2) + max(x, 1)", -1, 2);
  ASSERT_EQ(breaks.jumps.size(), 2U);
  EXPECT_EQ(breaks.jumps[0], 0.3);
  EXPECT_NEAR(breaks.jumps[1], std::sqrt(2.0), 3e-16);
  EXPECT_EQ(breaks.kinks, (std::vector<double>{0.5, 1}));
  EXPECT_EQ(breaks_of("x > 0.3 && x <= 0.7", 0, 1).jumps, (std::vector<double>{0.3, 0.7}));
  EXPECT_EQ(breaks_of("floor(10*x)", 0.01, 0.99).jumps.size(), 9U);
}

TEST(FormulaFeatures, FindsNoBreaksInOtherVariablesOrInBranchesThatAreNotTaken) {
  const formula::Breaks breaks = breaks_of("abs(u - x) + (u > 1) + (x < 5 ? x : abs(x - 0.5))", 0, 1);
  EXPECT_TRUE(breaks.jumps.empty());
  EXPECT_TRUE(breaks.kinks.empty());
}

}  // namespace
