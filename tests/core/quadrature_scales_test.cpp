/// \file
/// Adaptive integrals in physical units, with narrow features, and where the integrand is not finite.
#include <gtest/gtest.h>
#include <tercet/formula.hpp>
#include <tercet/quadrature.hpp>

#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/quadrature_battery.hpp"
#include "core/quadrature_known.hpp"
#include "support/vectors.hpp"

namespace test {
namespace {

using battery::pi;
using tercet::Cause;
using tercet::Index;

template <class Real>
void expect_value(const tercet::Integral<Real>& result, const Known& known, double tolerance) {
  EXPECT_EQ(result.status.cause, Cause::ok) << known.formula;
  EXPECT_NEAR(result.value, known.value, tolerance * std::abs(known.value)) << known.formula;
  EXPECT_TRUE(std::isnan(result.location)) << known.formula;
}

template <class Real = double>
void expect_right(const std::vector<Known>& cases, double tolerance = 2e-10) {
  for (const Known& known : cases) {
    expect_value(as_formula<Real>(known), known, tolerance);
    expect_value(as_functor<Real>(known), known, tolerance);
  }
}

TEST(QuadratureScales, SmallScalesBesideAFarLimitAreFound) {
  const std::string line = "exp(-((x-550e-9)/20e-9)^2)/20e-9/sqrt(pi)";
  const std::vector<Known> cases{
      {"x/1e-7^2*exp(-x/1e-7)", 0, inf, 1}, {line, 0, inf, 1},
      {line + " + exp(-x)", 0, inf, 2},     {"x*exp(-x)", 0, 1e8, 1},
      {"1e-8 - x*exp(x)", -1e8, 0, 2},      {"x^2*exp(-x^2)", -1e8, 3e9, root_pi / 2},
      {"exp(-x/1e20)", 0, inf, 1e20}};
  expect_right(cases);
  expect_right<float>(cases, 2e-5);
  expect_right({{"x*exp(-x)", 0, 1e300, 1},
                {"(abs(x-0.006)<0.0016)", 0, inf, 0.0032},
                {"exp(-((x-0.0088)/3.2e-5)^2)", 0, inf, 3.2e-5 * root_pi},
                {"exp(-x/1e50)", 0, inf, 1e50},
                {"1 + (1-x)*1e14*exp((x-1)*1e7)", 0, 1, 2},
                {"exp(-((x-1e-15)/1e-18)^2)", -inf, inf, 1e-18 * root_pi},
                {"exp(-((x-1e-90)/1e-91)^2)*x/x", 0, 1, 1e-91 * root_pi},
                {"(1+x/1e20)^-1.1", 0, inf, 1e21}});
}

TEST(QuadratureScales, NoFeatureOfAFormulaHides) {
  for (const Known& known : std::vector<Known>{
           {"(abs(x-4321)<0.5)", 0, 86400, 1},
           {"1 + 1e9*exp(-((x-0.3)/1e-9)^2)", 0, 1, 1 + root_pi},
           {"1/(1+exp(x)) + exp(-(x-1e4)^2)", 0, inf, std::log(2.0) + root_pi},
           {"1/sqrt(x) + 1e9*exp(-((x-1e-6)/1e-9)^2)", 0, 1, 2 + root_pi},
           {"sin(x)/x + tanh((x-0.3)/1e-9) - tanh((x-0.3-1e-8)/1e-9)", 0, 1, 0.94608309036718301}}) {
    expect_value(as_formula(known), known, 2e-10);
  }
  EXPECT_FALSE(as_formula({"1 + 1e-20/(x-0.3)^2", 0, 1}).status);
  // No float lies on this peak.
  EXPECT_FALSE(as_formula<float>({"1 + 1e9*exp(-((x^2-2)/1e-9)^2)", 0, 2}).status);
}

TEST(QuadratureScales, TheSpacingOfNumbersMayCostHalfTheDigits) {
  const Known box{"(abs(x-0.7)<1e-9)", 0, 1, 2e-9};
  const Result result = as_formula(box);
  expect_value(result, box, 2e-7);
  EXPECT_GE(result.error_estimate, std::abs(result.value - box.value));
  EXPECT_EQ(as_formula(box, {0, 1e-10}).status.cause, Cause::tolerance_too_tight);
  EXPECT_EQ(as_formula({"(abs(x-0.7)<1e-14)", 0, 1}).status.cause, Cause::tolerance_too_tight);
}

TEST(QuadratureScales, ABreakShowsAFunctorsFeature) {
  Adaptive options;
  options.breaks = {1e9, 4321, -inf, 0.3};
  for (const Known& known :
       std::vector<Known>{{"(abs(x-4321)<0.5)", 0, 86400, 1},
                          {"1 + (x-0.3)^2*1e21*exp(-((x-0.3)/1e-7)^2)", 1, 0, -1 - (root_pi / 2)},
                          {"exp(-x) + exp(-((x-1e9)/1e3)^2)", 0, inf, 1 + (1e3 * root_pi)}}) {
    expect_value(as_functor(known, options), known, 2e-10);
  }
  options.breaks = {std::nan("")};
  EXPECT_THROW((void)as_functor({"x", 0, 1}, options), std::invalid_argument);
}

TEST(QuadratureScales, TheToleranceFollowsTheIntegralOfTheMagnitude) {
  const double q = 1.602176634e-19;
  const double kt = 1.380649e-23 * 300;
  const Known peak{"1e-25/((x-0.3)^2+1e-12)", 0, 1, 1e-19 * (std::atan(3e5) + std::atan(7e5))};
  expect_right({peak,
                {"1/(1+exp((x-1.602176634e-19)/(1.380649e-23*300)))", 0.9 * q, inf,
                 kt * std::log1p(std::exp(0.1 * q / kt))}});
  expect_value(as_functor(peak, {1e-8, 1e-8}), peak, 2e-8);
  const Known pole{"1e-20/(x-0.3)^2", 0, 1};
  for (const Result& result : {as_formula(pole), as_functor(pole), as_functor(pole, {1e-8, 1e-8})}) {
    EXPECT_EQ(result.status.cause, Cause::not_converged);
    EXPECT_EQ(result.location, 0.3);
  }
  EXPECT_FALSE(as_functor<float>({"1e-30", 0, 1e-20}).status);
}

TEST(QuadratureScales, ATrueZeroSucceeds) {
  for (const Known& known : std::vector<Known>{{"sin(x)", -1, 1},
                                               {"1e20*sin(x)", -1, 1},
                                               {"1e-20*x*exp(-x^2)", -inf, inf},
                                               {"x^5", -10, 10},
                                               {"0*x", 0, inf}}) {
    for (const Result& result : {as_formula(known), as_functor(known)}) {
      EXPECT_TRUE(result.status) << known.formula;
      EXPECT_LE(std::abs(result.value), result.error_estimate) << known.formula;
    }
  }
  EXPECT_EQ(as_functor({"1e20*sin(x)", -1, 1}, {1e-10, 1e-10}).status.cause, Cause::tolerance_too_tight);
  const Known noise{"sin(x)^2+cos(x)^2-1", 0, 1};
  EXPECT_TRUE(as_formula(noise, {{}, {}, 4096, 200000}).status);
  EXPECT_TRUE(as_functor(noise, {1e-12, {}, 4096, 200000}).status);
}

TEST(QuadratureScales, OnlyATrueZeroMayBeAllRoundingError) {
  for (const char* zero :
       {"(x+1)^2-x^2-2*x-1", "exp(log(x))-x", "x/3*3-x", "cosh(x)^2-sinh(x)^2-1", "sin(x)+sin(x+pi)",
        "0.1*x+0.2*x-0.3*x", "x/3-x*(1/3)", "sqrt(2*x)-sqrt(2)*sqrt(x)", "(x+0.1)^2-x^2-0.2*x-0.01"})
    EXPECT_TRUE(as_formula({zero, 1, 2}).status) << zero;
  for (const Known& lost : std::vector<Known>{{"1e25*(1-1/(1+exp((x-1)/0.0259)))", -1, 0},
                                              {"1/sqrt(1-(x/3e8)^2)-1", 0, 3},
                                              {"1-erf(x)", 6, 7},
                                              {"log(1+exp(-x))", 40, 50},
                                              {"x-sin(x)", 0, 1e-9},
                                              {"1-erf(x)", 10, 12},
                                              {"cosh(1e-9*x)-1", 0, 1},
                                              {"(1-tanh(x))^2", 20, 30},
                                              {"exp(1e-17*x)-1", 0, 1},
                                              {"1-exp(-1e-18/x)", 1, inf},
                                              {"1-(1-1e-18)^x", 0, 1e9}})
    EXPECT_FALSE(as_formula(lost).status) << lost.formula;
}

TEST(QuadratureScales, TheEstimateHasWhatAConstantLoses) {
  for (const auto& [formula, p] : {std::pair("1-(1-1e-9)^x", 1e-9), std::pair("1-(1-1e-15)^x", 1e-15)}) {
    const Result result = as_formula({formula, 0, 1 / p});
    const double rate = std::log1p(-p);
    EXPECT_LE(std::abs(result.value - ((1 / p) - (std::expm1(rate / p) / rate))), result.error_estimate) << p;
  }
}

TEST(QuadratureScales, OverflowWhereTheIntegrandHasDiedAwayDoesNoHarm) {
  const double moment = std::ldexp(std::tgamma(20.0), 19);
  const double planck = std::pow(pi, 4) / 15;
  expect_right({{"x^39*exp(-x^2/2)", 0, inf, moment},
                {"x^39*exp(-x^2/2)", 0, 1e10, moment},
                {"x^110*exp(-x)", 0, inf, std::tgamma(111.0)},
                {"x^3/(exp(x/1e14)-1)/1e56", 0, inf, planck}});
  const std::vector<Known> cases{{"exp(x)/(1+exp(x))^2", -inf, inf, 1},
                                 {"cosh(x)*exp(-x^2)", -inf, inf, root_pi * std::exp(0.25)},
                                 {"x^-5/(exp(1/x)-1)", 0, inf, planck}};
  expect_right(cases);
  expect_right<float>(cases, 2e-5);
}

TEST(QuadratureScales, WhatAnOverflowCutsOffHasNotDiedAway) {
  const Known tail{"x^18/(1+x^20)", 0, inf, pi / 20 / std::sin(pi / 20)};
  expect_right({tail});
  EXPECT_EQ(as_formula<float>(tail).status.cause, Cause::non_finite_value);
  EXPECT_EQ(as_functor<float>(tail).status.cause, Cause::non_finite_value);
  const Known ended{"(x<1)*exp(x)", 0, inf, std::expm1(1.0)};
  expect_value(as_formula(ended), ended, 2e-10);
}

TEST(QuadratureScales, ARealFailureNamesItsX) {
  // Here the value is where the function ceases to be finite.
  for (const Known& known : std::vector<Known>{{"sqrt(1-x)", 0, 2, 1},
                                               {"log(x+5)*exp(-x^2)", -inf, inf, -5},
                                               {"exp(x)", 0, inf, 710},
                                               {"exp(x)/(1+exp(x))*exp(-x/100)", 0, inf, 710},
                                               {"sqrt(abs(x-0.4)-0.0003)", 0, 1, 0.4}}) {
    const tercet::Formula formula(known.formula, {"x"});
    for (const Result& result : {as_formula(known), as_functor(known)}) {
      EXPECT_EQ(result.status.cause, Cause::non_finite_value) << known.formula;
      EXPECT_NEAR(result.location, known.value, 0.02 * std::abs(known.value)) << known.formula;
      EXPECT_FALSE(std::isfinite(formula.value({result.location}))) << known.formula;
    }
  }
  // A formula tells the root of a negative number from an overflow.
  EXPECT_NEAR(as_formula({"sqrt(100-x)*exp(-x)", 0, inf}).location, 100, 1);
  EXPECT_NEAR(as_formula({"x^2*sqrt(x-1e-6)", 0, 1}).location, 0, 1e-6);
  EXPECT_EQ(as_functor({"1/x", 1, inf}).location, inf);
  EXPECT_EQ(as_functor({"x/(1+x^2)", -inf, 0}).location, -inf);
}

TEST(QuadratureScales, RoundingNearASingularEndIsNotTakenForAFeature) {
  for (const char* gap : {"0.1", "0.01", "0.003", "0.002", "0.001", "0.00001"}) {
    const double b = std::stod(gap);
    expect_right({{"1/sqrt((1+" + std::string(gap) + "-x)^2-1)", 0, b, std::acosh(1 + b)}});
  }
  expect_right({{"(exp(x)-1-x)/x^2", 0, 1, 0.5996203229953587},
                {"(1/(1-exp(-x))-1/x)*exp(-x)", 0, inf, 0.5772156649015329},
                {"(1+x^2)^-0.505", 0, inf, root_pi / 2 * std::tgamma(0.005) / std::tgamma(0.505)}});
}

TEST(QuadratureScales, TheEstimateCoversAFormulasOwnRounding) {
  for (const Known& known : std::vector<Known>{{"(1-cos(x))/x^2", 0, 0.1, 0.04998611388853466},
                                               {"log(1+1/x^2)", 0, inf, pi},
                                               {"log(1-cos(x))", 0, pi, -pi * std::log(2.0)},
                                               {"max(0, 1-abs(x))", -inf, inf, 1}}) {
    const Result result = as_formula(known);
    EXPECT_TRUE(result.status) << known.formula;
    EXPECT_LE(std::abs(result.value - known.value), result.error_estimate) << known.formula;
    EXPECT_LT(result.error_estimate, 1e-5 * std::abs(known.value)) << known.formula;
  }
}

TEST(QuadratureScales, UnitsScaleTheAnswerAndChangeNoStatus) {
  // In t, which is x in its unit. The last five fail.
  const std::vector<Known> cases{{"exp(t)", 0, 1},
                                 {"sin(t)", -1, 1},
                                 {"log(t)/sqrt(t)", 0, 1},
                                 {"floor(3*t)", 0, 1.5},
                                 {"t*exp(-t)", 0, 1e9},
                                 {"t^3/(exp(t)-1)", 0, inf},
                                 {"1/(1+t^2)", -inf, inf},
                                 {"t*exp(-t^2)", -inf, inf},
                                 {"exp(-(t-70)^2)", 0, inf},
                                 {"t^-1.25", 1, inf},
                                 {"exp(-t)/sqrt(t)", 0, inf},
                                 {"1/t", 0, 1},
                                 {"1/(1+t)", 0, inf},
                                 {"tan(t)", 0, 3},
                                 {"sqrt(1-t)", 0, 2},
                                 {"t/(1+t^2)", -inf, inf}};
  std::mt19937 random(23);  // NOLINT(cert-msc*,*-generator-seed): the same cases on every run.
  for (const Known& known : cases) {
    const auto in_units = [&](int x, int f) {
      Known scaled{"1e" + std::to_string(f) + "*(", known.a * std::pow(10.0, x), known.b * std::pow(10.0, x)};
      const std::string t = "(x/1e" + std::to_string(x) + ")";
      scaled.formula += test::substitute(known.formula, 't', t) + ")";
      return scaled;
    };
    const Result plain = as_formula(in_units(0, 0));
    EXPECT_EQ(bool(plain.status), &known < &cases[cases.size() - 5]) << known.formula;
    for (int trial = 0; trial < 20; ++trial) {
      const int x = static_cast<int>(random() % 81) - 40;
      const int f = static_cast<int>(random() % 81) - 40;
      const Known scaled = in_units(x, f);
      for (const Result& result : {as_formula(scaled), as_functor(scaled)}) {
        EXPECT_EQ(bool(result.status), bool(plain.status)) << scaled.formula;
        if (!plain.status) continue;
        EXPECT_NEAR(result.value / std::pow(10.0, x + f), plain.value, 2e-10 * (1 + std::abs(plain.value)))
            << scaled.formula;
      }
    }
  }
}

/// Member i is a probability density whose scale is 10^(i - 15).
template <class Real>
struct Densities {
  KOKKOS_FUNCTION Real operator()(Real x, Index i) const {
    const Real rate = std::pow(Real{10}, static_cast<Real>(15 - i));
    return rate * (x * rate * std::exp(-x * rate));
  }
};

template <class Real>
void expect_densities(double tolerance) {
  const Kokkos::View<tercet::Integral<Real>*> results("results", 31);
  for (const Real end : {Real{1e20}, std::numeric_limits<Real>::infinity()}) {
    EXPECT_TRUE(tercet::integrate(Exec{}, Densities<Real>{}, 0, end, results));
    for (const auto& result : to_vector<tercet::Integral<Real>>(results))
      EXPECT_NEAR(result.value, 1, tolerance);
  }
}

TEST(QuadratureScales, EachOfManyHasItsOwnScale) {
  expect_densities<double>(2e-10);
  expect_densities<float>(2e-5);
}

}  // namespace
}  // namespace test
