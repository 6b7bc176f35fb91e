/// \file
/// The values and derivatives of formulas, a point at a time in kernels and in blocks on the host.
#include <gtest/gtest.h>
#include <tercet/formula.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/formula_oracle.hpp"
#include "support/vectors.hpp"

namespace test {
namespace {

using tercet::Expression;
using tercet::Formula;
using tercet::Index;
using Wide = long double;
using Dual = tercet::Dual<double, 2>;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

static_assert(std::is_trivially_copyable_v<tercet::FormulaKernel<double>> &&
              std::is_trivially_copyable_v<Dual>);
static_assert(!std::is_invocable_v<tercet::FormulaKernel<double>, double, Index>);
static_assert(std::is_same_v<std::invoke_result_t<tercet::FormulaKernel<float>, double>, float>);
static_assert(std::is_same_v<std::invoke_result_t<tercet::FormulaKernel<double>, double, Dual>, Dual>);

/// The values of `f` at the points (x, y), from a kernel.
template <class T, class F>
std::vector<T> in_kernel(const F& f, const std::vector<T>& x, const std::vector<T>& y) {
  const auto xs = to_view<T>(x);
  const auto ys = to_view<T>(y);
  Kokkos::parallel_for(
      "formula", Kokkos::RangePolicy<Exec>(0, x.size()), KOKKOS_LAMBDA(int i) { xs(i) = f(xs(i), ys(i)); });
  return to_vector<T>(xs);
}

template <class Real>
std::vector<Real> in_blocks(const Formula& formula, std::vector<Real> x, const std::vector<Real>& y) {
  const std::array<const Real*, 2> variables{x.data(), y.data()};
  formula.kernel<Real>().evaluate(variables.data(), x.data(), static_cast<Index>(x.size()));
  return x;
}

Dual dual_at(const Formula& formula, double x, double y) {
  return in_kernel<Dual>(formula.kernel(), {Dual::variable(x, 0)}, {Dual::variable(y, 1)})[0];
}

Formula of_x_and_y(const std::string& text) { return Formula(text, {"x", "y"}); }

struct Reference {
  const char* text;
  Wide (*value)(Wide x, Wide y);
};

#define REFERENCE(text, code)                                                           \
  Reference {                                                                           \
    text, []([[maybe_unused]] Wide x, [[maybe_unused]] Wide y) -> Wide { return code; } \
  }
#define OF_X(name) REFERENCE(#name "(x)", std::name(x))
#define OF_BOTH(name) REFERENCE(#name "(x, y)", std::name(x, y))

std::vector<Reference> references() {
  // clang-format off
  return {OF_X(abs), OF_X(floor), OF_X(ceil), OF_X(round), OF_X(sqrt), OF_X(cbrt), OF_X(exp), OF_X(expm1),
          OF_X(log), OF_X(log1p), OF_X(log2), OF_X(log10), OF_X(sin), OF_X(cos), OF_X(tan), OF_X(asin),
          OF_X(acos), OF_X(atan), OF_X(sinh), OF_X(cosh), OF_X(tanh), OF_X(asinh), OF_X(acosh), OF_X(atanh),
          OF_X(erf), OF_X(erfc), OF_BOTH(pow), OF_BOTH(atan2), OF_BOTH(hypot),
          REFERENCE("min(x, y)", std::isnan(y) ? y : std::min(x, y)),
          REFERENCE("max(x, y)", std::isnan(y) ? y : std::max(x, y)),
          REFERENCE("sign(x)", x == 0 || std::isnan(x) ? x : std::copysign(Wide{1}, x)),
          REFERENCE("x + y", x + y), REFERENCE("x - y", x - y), REFERENCE("x*y", x * y), REFERENCE("x/y", x / y),
          REFERENCE("-x", -x), REFERENCE("x < y", x < y), REFERENCE("x <= y", x <= y), REFERENCE("x > y", x > y),
          REFERENCE("x >= y", x >= y), REFERENCE("x == y", x == y), REFERENCE("x != y", x != y),
          REFERENCE("x && y", x != 0 && y != 0), REFERENCE("x || y", x != 0 || y != 0),
          REFERENCE("x ? y : 2", x != 0 ? y : 2), REFERENCE("x^0", 1), REFERENCE("x^2", std::pow(x, 2)),
          REFERENCE("x^-3", std::pow(x, -3)), REFERENCE("x^7", std::pow(x, 7)), REFERENCE("x^17", std::pow(x, 17)),
          REFERENCE("x^0.5", std::pow(x, 0.5L)), REFERENCE("2^x", std::pow(2, x))};
  // clang-format on
}

/// In units of the last place. Zeros, infinities and NaN must be met exactly.
template <class Real>
Wide error_of(Real value, Wide exact) {
  const auto rounded = static_cast<Real>(exact);
  if (is_same_number(value, rounded)) return 0;
  if (exact == 0 || !std::isfinite(rounded) || std::isnan(value)) return std::numeric_limits<Wide>::max();
  return std::abs(value - exact) /
         (std::nextafter(std::abs(rounded), static_cast<Real>(inf)) - std::abs(rounded));
}

template <class Real>
class FormulaValues : public testing::Test {};
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(FormulaValues, Reals, );

TYPED_TEST(FormulaValues, EveryOperationAgreesWithTheStandardLibrary) {
  using Real = TypeParam;
  const std::vector<double> numbers{0,    -0.0, 0.3, -0.3,  0.5,  -0.5, 1,   -1,   2,
                                    -2.5, 3,    7.3, -40.1, 1e-5, 1e9,  inf, -inf, nan};
  std::vector<Real> x;
  std::vector<Real> y;
  for (const double a : numbers) {
    x.insert(x.end(), numbers.size(), static_cast<Real>(a));
    y.insert(y.end(), numbers.begin(), numbers.end());
  }
  for (const auto& [text, exact] : references()) {
    const Formula formula = of_x_and_y(text);
    for (const auto& values : {in_kernel(formula.kernel<Real>(), x, y), in_blocks(formula, x, y)}) {
      for (std::size_t i = 0; i < x.size(); ++i) {
        // CUDA documents up to 5 units, for erfc.
        ASSERT_LE(error_of(values[i], exact(x[i], y[i])), 5) << text << " at " << x[i] << ", " << y[i];
      }
    }
  }
}

TYPED_TEST(FormulaValues, VectorFunctionsAreAccurateOverTheWholeRange) {
  using Real = TypeParam;
  using Limits = std::numeric_limits<Real>;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp, bugprone-random-generator-seed)
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::vector<Real> points{Limits::max(), Limits::min(), Limits::denorm_min(),
                           1 / Limits::epsilon() - Real{0.5}};
  for (int k = 0; k < 5000; ++k) {
    const double sign = k % 2 == 0 ? 1 : -1;
    const double quarters = std::round(std::exp2(between(0, 22))) * std::acos(0.0);
    for (const double value :
         {between(0, 4), between(0, 0.75 * Limits::max_exponent + 20),
          std::exp2(between(Limits::min_exponent - Limits::digits, Limits::max_exponent - 1)), quarters,
          quarters + std::exp2(between(-30, 0))}) {
      points.push_back(static_cast<Real>(sign * value));
    }
  }
  const std::vector<std::pair<Reference, double>> bounds{
      {OF_X(floor), 0}, {OF_X(ceil), 0},  {OF_X(sqrt), 0.501}, {OF_X(exp), 1.5},
      {OF_X(log), 1.5}, {OF_X(sin), 2.5}, {OF_X(cos), 2.5}};
  for (const auto& [reference, bound] : bounds) {
    const auto values = in_blocks(of_x_and_y(reference.text), points, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_LE(error_of(values[i], reference.value(points[i], 0)), bound)
          << reference.text << " at " << points[i];
    }
  }
}

TYPED_TEST(FormulaValues, NoValueDependsOnItsPlaceInABlock) {
  using Real = TypeParam;
  const Formula formula = of_x_and_y("sin(x)*exp(-y) + (x > y ? log(x) : tanh(y)^3)");
  std::vector<Real> x(2300);
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = static_cast<Real>(i % 7 == 0 ? 1e7 : 0.004 * static_cast<double>(i));
  const std::vector<Real> y(x.rbegin(), x.rend());
  const auto all = in_blocks(formula, x, y);
  for (const int count : {0, 1, 2, 7, 16, 17, 255, 256, 257, 513, 1099, 2299}) {
    const auto last = [&](const std::vector<Real>& values) {
      return std::vector<Real>(values.end() - count, values.end());
    };
    EXPECT_EQ(in_blocks(formula, last(x), last(y)), last(all)) << count;
  }
}

void expect_as_walked(const Expression& tree) {
  const std::vector<double> x{0, 1, -1.5, 0.3, 2, 7, -0.0, 1e300, 3};
  const std::vector<double> y{0, 0, 2, -0.7, 2, 0.1, 1, 1e300, -3};
  const Formula formula(tree, {"x", "y"});
  for (const auto& values : {in_kernel(formula.kernel(), x, y), in_blocks(formula, x, y)}) {
    for (std::size_t i = 0; i < x.size(); ++i) {
      ASSERT_PRED2(is_same_number<double>, values[i], walk(tree, {{"x", x[i]}, {"y", y[i]}})) << tree.text();
    }
  }
}

TEST(FormulaKernel, RandomTreesGiveTheBitsOfATreeWalk) {
  RandomTrees trees(exact_operations());
  for (int k = 0; k < 400 && !HasFailure(); ++k) expect_as_walked(trees(k % 7));
}

/// The most values that the program of `tree` holds at once.
int depth_of(const Expression& tree) {
  namespace formula = tercet::detail::formula;
  const Formula compiled(tree, {"x", "y"});
  int depth = 0;
  int most = 0;
  for (const auto instruction : formula::program_of(compiled).instructions) {
    if (operand_count(instruction.operation) == 0) most = std::max(most, ++depth);
    if (instruction.source == formula::Source::stack) --depth;
    if (instruction.operation == tercet::Operation::conditional) depth -= 2;
  }
  return most;
}

TEST(FormulaKernel, TheStackStaysShallow) {
  const auto x = Expression::named("x");
  const auto y = Expression::named("y");
  Expression nested = x;
  Expression pieces = x;
  for (int k = 1; k <= 100; ++k) {
    nested = (x - k) / (y + k) - nested;
    pieces = conditional(x < 0.1 * k, y * k, pieces);
  }
  Expression full = x;
  for (int level = 0; level < 5; ++level) full = conditional(full, full.replaced(0, y), full);
  const Expression deepest = full - full.replaced(0, y);
  EXPECT_EQ(depth_of(nested), 3);
  EXPECT_EQ(depth_of(pieces), 3);
  EXPECT_EQ(depth_of(deepest), tercet::detail::formula::most_depth);
  for (const auto& tree : {nested, pieces, deepest}) expect_as_walked(tree);
}

TEST(FormulaKernel, APolynomialOfAHundredTerms) {
  std::string text = "1";
  for (int k = 1; k < 100; ++k)
    text.append(" + ").append(std::to_string(k + 1)).append("*x^").append(std::to_string(k));
  const Dual sum = dual_at(of_x_and_y(text), 0.5, 0);
  EXPECT_NEAR(sum.value, 4, 1e-14);  // 1/(1 - x)^2
  EXPECT_NEAR(sum.derivatives[0], 16, 1e-13);
}

TEST(FormulaKernel, AWrongCountOfArgumentsGivesNaN) {
  const auto f = of_x_and_y("x + 1").kernel();
  EXPECT_EQ(f.variable_count(), 2);
  EXPECT_TRUE(std::isnan(f(1.0)));
  EXPECT_TRUE(std::isnan(f(1.0, 2.0, 3.0)));
  EXPECT_EQ(Formula("6*7").kernel<float>()(), 42);
}

TEST(FormulaDerivatives, EveryOperationAgreesWithDifferences) {
  for (const auto& [text, exact] : references()) {
    int checked = 0;
    for (const double x : {-2.3, -0.6, 0.4, 1.7}) {
      const double y = 0.9;
      if (std::isnan(exact(x, y))) continue;
      // Of fourth order, and right to about 1e-11 even where long double is double.
      const auto difference = [&, f = exact](Wide dx, Wide dy) {
        const auto across = [&](Wide h) {
          return f(x + (h * dx), y + (h * dy)) - f(x - (h * dx), y - (h * dy));
        };
        return static_cast<double>(((8 * across(1e-4L)) - across(2e-4L)) / 12e-4L);
      };
      const Dual result = dual_at(of_x_and_y(text), x, y);
      EXPECT_LE(error_of(result.value, exact(x, y)), 5) << text;
      EXPECT_NEAR(result.derivatives[0], difference(1, 0), 1e-10 * (1 + std::abs(difference(1, 0))))
          << text << " at " << x;
      EXPECT_NEAR(result.derivatives[1], difference(0, 1), 1e-10 * (1 + std::abs(difference(0, 1))))
          << text << " at " << x;
      ++checked;
    }
    EXPECT_GT(checked, 0) << text;
  }
}

TEST(FormulaDerivatives, AreRightAtTheEdges) {
  struct Case {
    const char* text;
    double x, y, by_x, by_y;
  };
  for (const Case& c : std::vector<Case>{{"x^2", 0, 0, 0, 0},
                                         {"x^2", -3, 0, -6, 0},
                                         {"x^1", 0, 0, 1, 0},
                                         {"x^0", 0, 0, 0, 0},
                                         {"x^20", -1, 0, -20, 0},
                                         {"x^y", 0, 2, 0, 0},
                                         {"x^1.5", 0, 0, 0, 0},
                                         {"sqrt(x) + y", 0, 1, inf, 1},
                                         {"log(x) + 2*y", 0, 1, inf, 2},
                                         {"y + 1/(x*inf)", 1, 1, nan, 1},
                                         {"min(y, inf*x)", 1, 1, 0, 1},
                                         {"x + exp(-inf*abs(2))", 1, 1, 1, 0},
                                         {"x > 0 ? sqrt(x) : 3*x", -1, 0, 3, 0},
                                         {"x > 0 ? log(x) : y", 0, 0, 0, 1},
                                         {"floor(sqrt(x)) + y", 0, 0, 0, 1},
                                         {"abs(x)", 0, 0, 0, 0},
                                         {"hypot(x, y)", 0, 0, 0, 0},
                                         {"tanh(x)", 1000, 0, 0, 0},
                                         {"x/y", 0x1p600, 0x1p600, 0x1p-600, -0x1p-600},
                                         {"atan2(x, y)", 0, 0x1p-600, 0x1p600, 0}}) {
    const Dual result = dual_at(of_x_and_y(c.text), c.x, c.y);
    EXPECT_TRUE(result.derivatives[0] == c.by_x || is_same_number(result.derivatives[0], c.by_x))
        << c.text << " gives " << result.derivatives[0];
    EXPECT_EQ(result.derivatives[1], c.by_y) << c.text;
  }
  EXPECT_NEAR(dual_at(of_x_and_y("tanh(x)"), 30, 0).derivatives[0] * std::exp(60.0), 4, 1e-14);
}

struct Written {
  template <class T>
  KOKKOS_FUNCTION T operator()(const T& x, const T& y) const {
    T sum = x < y ? 2 * exp(-x / y) : y;
    sum -= pow(x, 3) + max(sin(x * y), 0.5);
    return sum;
  }
};

TEST(FormulaDerivatives, DualsWorkInFunctorsAndBesidePlainNumbers) {
  const Formula formula = of_x_and_y("2*exp(-x/y) - (x^3 + max(sin(x*y), 0.5))");
  const double decay = 2 * std::exp(-0.75 / 1.5);
  const double by_x = (-decay / 1.5) - (3 * 0.75 * 0.75) - (1.5 * std::cos(1.125));
  const double by_y = (decay / 3) - (0.75 * std::cos(1.125));
  const Dual written = in_kernel<Dual>(Written{}, {Dual::variable(0.75, 0)}, {Dual::variable(1.5, 1)})[0];
  for (const Dual& result : {written, dual_at(formula, 0.75, 1.5)}) {
    EXPECT_NEAR(result.value, formula.value({0.75, 1.5}), 1e-15);
    EXPECT_NEAR(result.derivatives[0], by_x, 2e-15);
    EXPECT_NEAR(result.derivatives[1], by_y, 2e-15);
  }
  EXPECT_NEAR(formula.kernel<float>()(0.75, tercet::Dual<float>::variable(1.5F)).derivatives[0], by_y, 1e-6);
}

}  // namespace
}  // namespace test
