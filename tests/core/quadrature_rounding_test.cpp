/// \file
/// Adaptive integrals of functions whose own operations overflow, underflow or cancel.
#include <gtest/gtest.h>
#include <tercet/formula.hpp>
#include <tercet/quadrature.hpp>

#include <cmath>
#include <string>
#include <vector>

#include "core/quadrature_battery.hpp"
#include "core/quadrature_known.hpp"

namespace test {
namespace {

using battery::pi;
using tercet::Cause;

/// A success within its estimate, which is below a `share` of the value.
template <class Real>
void expect_honest(const tercet::Integral<Real>& result, const Known& known, double share) {
  EXPECT_EQ(result.status.cause, Cause::ok) << known.formula;
  EXPECT_NEAR(result.value, known.value, result.error_estimate + (1e-15 * std::abs(known.value)))
      << known.formula;
  EXPECT_LE(result.error_estimate, share * std::abs(known.value)) << known.formula;
}

/// The integral of a formula in u, with x = u times each of some units.
std::vector<Known> in_units(const Known& known) {
  std::vector<Known> cases;
  for (const std::string unit :
       {"1e-20", "1.6e-19", "1e-9", "3e-7", "0.003", "0.3", "1", "1.1", "16", "7e4", "7e11", "2e30"}) {
    const double s = std::stod(unit);
    cases.push_back({test::substitute(known.formula, 'u', "(x/" + unit + ")"), known.a * s, known.b * s,
                     known.value * s});
  }
  return cases;
}

TEST(QuadratureRounding, ADivisorThatOverflowsEndsNoLiveTail) {
  for (const char* text :
       {"u^5/(1+u^2)^3", "1/sqrt(1+u^2)", "u^3/(1+u^4)", "u/(1+u^8)^0.125", "1/log(1+exp(u))"}) {
    for (const Known& known : in_units({text, 0, inf}))
      EXPECT_FALSE(as_formula(known).status) << known.formula;
  }
  for (const char* text : {"u^3/(1+u^4)", "u^9/(1+u^10)"}) {
    for (const Known& known : in_units({text, 0, inf}))
      EXPECT_FALSE(as_functor(known).status) << known.formula;
  }
  EXPECT_FALSE(as_formula<float>({"x^3/(1+x^4)", 0, inf}).status);
  EXPECT_FALSE(as_formula({"x^9/(1+x)^10.1", 0, inf}).status);
  for (const Known& known : {Known{"x/log(1+exp(x))", 1, 1000}, Known{"1/log(cosh(x))^2", 1, inf}}) {
    const Result result = as_formula(known);
    EXPECT_EQ(result.status.cause, Cause::non_finite_value) << known.formula;
    EXPECT_NEAR(result.location, 710, 1) << known.formula;
  }
}

TEST(QuadratureRounding, AnOverflowThatTakesNothingDoesNoHarm) {
  for (const Known& known : std::vector<Known>{{"x^5/(1+x^2)^3.125", 0, inf, 1 / (0.125 * 1.125 * 2.125)},
                                               {"1/(1+exp(x)) + 1/(1+x^2)", 0, inf, std::log(2.0) + (pi / 2)},
                                               {"atan(exp(x))", -1000, 1000, 500 * pi},
                                               {"1/(1+exp(x))", 0, 1000, std::log(2.0)}}) {
    expect_honest(as_formula(known), known, 2e-10);
  }
  const Known ended{"x^2/x^4*(x<1000)", 1, inf, 0.999};
  expect_honest(as_functor(ended), ended, 2e-10);
  const Known revived{"1-x/sqrt(1+x^2)", 0, inf, 1};
  Adaptive loose;
  loose.relative = loose.normwise = 1e-5;
  expect_honest(as_formula(revived, loose), revived, 2e-5);
}

TEST(QuadratureRounding, AFactorThatUnderflowsEndsNoLiveIntegrand) {
  for (const char* text :
       {"exp(-u)^0.01", "exp(-u^2)^0.001", "erfc(u)^0.01", "-1/log(exp(-u)/2)/u^0.5/(1+u)"}) {
    for (const Known& known : in_units({text, 0, inf}))
      EXPECT_FALSE(as_formula(known).status) << known.formula;
  }
  // Here the value is where zeros begin.
  for (const Known& known : std::vector<Known>{{"exp(-x)^0.01", 0, 1e9, 745},
                                               {"1e300*exp(-x^2)", 28, inf, 28},
                                               {"exp(-x)*exp(x/2)", 800, 900, 800},
                                               {"x^200*1e300", 0, 0.02, 0}}) {
    const Result result = as_formula(known);
    EXPECT_EQ(result.status.cause, Cause::non_finite_value) << known.formula;
    EXPECT_NEAR(result.location, known.value, 1) << known.formula;
  }
}

TEST(QuadratureRounding, AnUnderflowThatTakesNothingDoesNoHarm) {
  for (const Known& known : std::vector<Known>{{"1e300*exp(-x^2)", 0, inf, 1e300 * root_pi / 2},
                                               {"sqrt(exp(-x))", 0, inf, 2},
                                               {"exp(-x)^0.1", 0, inf, 10},
                                               {"1e100*x^200", 0, 1, 1e100 / 201}}) {
    expect_honest(as_formula(known), known, 2e-10);
  }
  // The nearest number to these integrals is zero.
  for (const Known& known : {Known{"exp(-x^2)", 28, inf}, Known{"1e40*x^30*exp(-x^2)", 100, 200}}) {
    const Result result = as_formula(known);
    EXPECT_EQ(result.status.cause, Cause::ok) << known.formula;
    EXPECT_EQ(result.value, 0) << known.formula;
  }
}

TEST(QuadratureRounding, WhatLiesDeepInAStretchOutOfRangeIsNotDropped) {
  for (const Known& known : std::vector<Known>{{"exp(x/1e-18)/(1+exp(x/1e-18))^2/1e-18+1", 0, 1},
                                               {"(x/1.5e23)^3/(exp(x/1.5e23)-1)/1.5e23+1/(1+x)^2", 0, inf},
                                               {"exp(x)/(1+exp(x))*(exp(-x^2)+exp(-(x-1000)^2))", -10, 1010},
                                               {"exp(-x)*exp(0.001*x^2)", 0, 1000},
                                               {"exp(x)*exp(-log(x)^2*50)/x", 0, inf},
                                               {"exp(x^3/1000)*exp(-x^2)", 0, inf}}) {
    EXPECT_EQ(as_formula(known).status.cause, Cause::non_finite_value) << known.formula;
  }
  EXPECT_FALSE(as_formula<float>({"exp(-x^2/2+1e-6*x^4)", -inf, inf}).status);
}

TEST(QuadratureRounding, TermsOnScalesFarApartAreAllFound) {
  const double planck = std::pow(pi, 4) / 15;
  for (const Known& known :
       std::vector<Known>{{"exp(-log(x/1e-40)^2)/x+exp(-x)", 0, inf, root_pi + 1},
                          {"(1-tanh(x/2.94e184))/2.94e184+1/(1+x)^2", 0, inf, std::log(2.0) + 1},
                          {"erfc(x/6.34e63)/6.34e63", 0, inf, 1 / root_pi},
                          {"(x/1e4)^3/(exp(x/1e4)-1)/1e4+exp(-x)", 0, inf, planck + 1},
                          {"1/((x/3e5)^5*(exp(3e5/x)-1))/3e5+1/(1+x)^2", 0, inf, planck + 1}}) {
    expect_honest(as_formula(known), known, 1e-6);
  }
}

TEST(QuadratureRounding, AFeatureBetweenFlanksThatCancelIsFound) {
  for (int centre = 2400; centre < 2500; centre += 7) {
    const Known known{"erf(x-" + std::to_string(centre - 1) + ")-erf(x-" + std::to_string(centre + 1) + ")",
                      0, inf, 4};
    expect_honest(as_formula(known), known, 2e-10);
  }
}

TEST(QuadratureRounding, TermsThatVanishExactlyAddNoError) {
  for (const Known& known :
       std::vector<Known>{{"1/(1+x^2)+max(0,1-x)", 0, inf, (pi / 2) + 0.5},
                          {"1/(1+x^2)+max(0,1-abs(x-5))", 0, inf, (pi / 2) + 1},
                          {"1/(1+x^2)+(erf(x-9)-erf(x-11))", 0, inf, (pi / 2) + 4},
                          {"1/(1+x^2)+(abs(x-4)+abs(x-6)-2*abs(x-5))", 0, 1e12, std::atan(1e12) + 2},
                          {"1+max(0,1-abs(x-0.5)/1e-7)/1e-7", 0, 1, 2}}) {
    expect_honest(as_formula(known), known, 1e-8);
  }
}

TEST(QuadratureRounding, ADivergenceIsNotTakenForRounding) {
  for (const Known& known : std::vector<Known>{{"x*(1-x/sqrt(1+(x/1e-19)^2)/1e-19)", 0, inf},
                                               {"x*(1-(x/1e-19)/sqrt(1+(x/1e-19)^2))", 0, inf},
                                               {"1/(exp(x)-1)", 0, inf}}) {
    EXPECT_FALSE(as_formula(known).status) << known.formula;
  }
  EXPECT_LT(as_formula({"1/(exp(x)-1)", 0, inf}).evaluations, 100000);
  const Result pole = as_formula({"1+1e-12/abs(x^2-2)", 0, 2});
  EXPECT_EQ(pole.status.cause, Cause::not_converged);
  EXPECT_NEAR(pole.location, std::sqrt(2.0), 1e-12);
  const Known weaker{"abs(x-0.5)^-0.999", 0, 1, 2000 * std::pow(0.5, 0.001)};
  expect_honest(as_formula(weaker), weaker, 2e-10);
}

TEST(QuadratureRounding, TheEstimateCoversWhatFloatsLose) {
  const Known root{"(1-exp(-x))/x^1.5", 0, inf, 2 * root_pi};
  expect_honest(as_formula<float>(root), root, 3e-3);
  const auto subnormal = as_formula<float>({"exp(-x)*1e30", 100, 103});
  EXPECT_FALSE(subnormal.status);
  EXPECT_NEAR(subnormal.value, (std::exp(-100.0) - std::exp(-103.0)) * 1e30, subnormal.error_estimate);
}

TEST(QuadratureRounding, NoiseBesideZeroOverZeroIsNotRefined) {
  for (const Known& plain : {Known{"(u-sin(u))/u^3", 0, 1, 0.16392818052160962},
                             Known{"(1-cos(u))/u^2", 0, 1, 0.48638537623532273}}) {
    for (const Known& known : in_units(plain)) {
      for (const Result& result : {as_formula(known), as_functor(known)}) {
        expect_honest(result, known, 1e-8);
        EXPECT_LT(result.evaluations, 20000) << known.formula;
      }
    }
  }
}

TEST(QuadratureRounding, UnitsDoNotDecideWhetherRoundingIsBorne) {
  for (const Known& plain : std::vector<Known>{{"1/(u*sqrt(u^2-1))", 1, inf, pi / 2},
                                               {"exp(-u)/sqrt(u-1)", 1, inf, root_pi / std::exp(1.0)},
                                               {"exp(-u^2)*log(exp(-u^2))", -inf, inf, -root_pi / 2},
                                               {"1/(sqrt(u)*(1+u))", 0, inf, pi}}) {
    for (const Known& known : in_units(plain)) {
      expect_honest(as_formula(known), known, 1e-5);
      expect_honest(as_functor(known), known, 1e-5);
    }
  }
  for (const Known& plain : {Known{"u^2*(1-exp(-4*(u^-12-u^-6)))", 0, inf, -0.8460271121064},
                             Known{"1-u/sqrt(1+u^2)", 0, inf, 1}}) {
    for (const Known& known : in_units(plain)) expect_honest(as_formula(known), known, 1e-5);
  }
}

TEST(QuadratureRounding, AStatedToleranceIsMetOrRefused) {
  Adaptive relative;
  relative.relative = 1e-10;
  Adaptive normwise;
  normwise.normwise = 1e-10;
  for (const Known& known : {Known{"(abs(x-0.7)<1e-9)", 0, 1}, Known{"log(1+1/x^2)", 0, inf},
                             Known{"sin(x)^2+cos(x)^2-1", 0, 1}}) {
    EXPECT_TRUE(as_formula(known).status) << known.formula;
    for (const Adaptive& options : {relative, normwise})
      EXPECT_EQ(as_formula(known, options).status.cause, Cause::tolerance_too_tight) << known.formula;
  }
}

TEST(QuadratureRounding, AFixedRuleNamesItsFault) {
  const auto root = tercet::Formula("sqrt(5-x)", {"x"}).kernel<double>();
  EXPECT_EQ(tercet::integrate(Exec{}, root, 0, 8, tercet::Rule{tercet::RuleKind::simpson, 8}).location, 6);
  EXPECT_EQ(
      tercet::integrate(Exec{}, root, 0, 8, tercet::Rule{tercet::RuleKind::gauss_legendre, 8, 1}).location,
      5.5);
}

}  // namespace
}  // namespace test
