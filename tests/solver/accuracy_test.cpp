#include <gtest/gtest.h>
#include <tercet/detail/tuning.hpp>
#include <tercet/tercet.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <random>
#include <type_traits>

#include "support/checks.hpp"

namespace test {
namespace {

namespace tuning = tercet::detail::tuning;

constexpr std::size_t tile_bytes =
    tercet::detail::is_host<Exec> ? tuning::host_tile_bytes : tuning::team_tile_bytes;

template <class Scalar>
constexpr std::size_t tile = tile_bytes / sizeof(Scalar);

template <class Scalar>
void expect_accurate_plan(const Matrix& matrix, std::size_t n, const Shapes& shapes = all_shapes()) {
  const Kokkos::View<Scalar*, Exec> x("x", n);
  tercet::Plan plan(Exec{}, to_tercet(matrix), x);
  bool in_place = n % 2 == 0;
  const auto solve_with_plan = [&](const Vector& right_side) {
    const auto b = to_view<Scalar>(right_side);
    in_place = !in_place;
    plan.solve(b, in_place ? b : x);
    EXPECT_EQ(plan.status().cause, tercet::Cause::ok);
    return to_vector(in_place ? b : x);
  };
  expect_accurate<Scalar>(matrix, n, solve_with_plan, shapes);
}

template <class Scalar>
class Accuracy : public testing::Test {};
TYPED_TEST_SUITE(Accuracy, Scalars, );

TYPED_TEST(Accuracy, WithinOneTile) {
  for (const Matrix& matrix : dominant_matrices()) {
    for (const std::size_t n : sizes_around({16, 32, 128, tuning::short_rows, 256, 848})) {
      ASSERT_NO_FATAL_FAILURE(expect_accurate_plan<TypeParam>(matrix, n));
    }
  }
}

TYPED_TEST(Accuracy, AroundTileEdges) {
  constexpr std::size_t size = tile<TypeParam>;
  for (const Matrix& matrix : dominant_matrices()) {
    for (const std::size_t n : sizes_around({size, size + 32, 2 * size, 3 * size, 5 * size})) {
      ASSERT_NO_FATAL_FAILURE(expect_accurate_plan<TypeParam>(matrix, n));
    }
  }
}

TYPED_TEST(Accuracy, AroundEdgesOfTheJoin) {
  // The scans take 256 tiles to a chunk on a GPU, and 512 on a CPU.
  const Matrix slow{"slow Robin", {-1, 2 + 1e-12, -1}, {1.001, -1}, {-1, 1}};
  for (const std::size_t tiles : {256, 512}) {
    for (const std::size_t beyond : {1, 2}) {
      ASSERT_NO_FATAL_FAILURE(
          expect_accurate_plan<TypeParam>(slow, beyond + (tiles * tile<TypeParam>), {Shape::rough}));
    }
  }
}

TYPED_TEST(Accuracy, ASourceBesideAFixedFirstRowLosesAtMostATileOfRoundings) {
  // The one case in which the method errs by more than the right side warrants: see docs/design.md.
  const Matrix matrix = toeplitz("Poisson", -1, 2, -1);
  for (const std::size_t n : {1000, 100'000}) {
    Vector b(n);
    b[1] = 0.7;
    b = rounded<TypeParam>(b);
    const Vector x = solve<TypeParam>(to_tercet(matrix), b).x;
    EXPECT_LT(residual_ratio(matrix, b, x, roundoff<TypeParam>), 30);
    EXPECT_LE(distance(x, solve_long_double(matrix, b)), tile<TypeParam> * roundoff<TypeParam> * largest(x));
  }
}

TYPED_TEST(Accuracy, ASpikeInTheSolutionLeavesASmallResidualWhereverItIs) {
  // Its right side cancels, across whichever edge of a vector, a thread or a group it lies on.
  constexpr std::size_t n = 1100;
  const double near = 0.645 * roundoff<TypeParam>;  // So near 1 that the ratio rounds badly.
  for (const Matrix& matrix : {toeplitz("slow", -1, 2.00001, -1), toeplitz("slower", 1, 2 + 1e-11, 1),
                               toeplitz("upper", 0, 1, near - 1), toeplitz("lower", (7 * near) - 1, 1, 0)}) {
    const Kokkos::View<TypeParam*> x("x", n);
    tercet::Plan plan(Exec{}, to_tercet(matrix), x);
    for (std::size_t row = 0; row < n; row += row % 16 == 2 ? 14 : 1) {
      for (const double height : {1.01, 1.2, 1.9}) {
        Vector spike(n);
        spike[row] = height;
        const Vector b = rounded<TypeParam>(multiply(matrix, spike));
        plan.solve(to_view<TypeParam>(b), x);
        ASSERT_LT(residual_ratio(matrix, b, to_vector(x), roundoff<TypeParam>), 30)
            << matrix.name << ", row " << row;
      }
    }
  }
}

TYPED_TEST(Accuracy, ASolutionNearUnderflowKeepsItsDigits) {
  // b over the diagonal underflows to zero, but x is n²/8 times that.
  constexpr std::size_t n = 1'000'000;
  const Matrix matrix = toeplitz("Poisson", -1, 2, -1);
  const Vector b = rounded<TypeParam>(make_vector(Shape::smooth, n));
  const double factor = 0x1p60;
  const double tiny = std::numeric_limits<TypeParam>::min() * 0x1p-30;
  Vector small_b = b;
  for (double& value : small_b) value *= tiny * factor;

  Vector x = solve<TypeParam>(to_tercet(matrix.scaled(factor)), small_b).x;
  for (double& value : x) value /= tiny;
  const Vector expected = solve<TypeParam>(to_tercet(matrix), b).x;
  EXPECT_LE(distance(x, expected), 2 * roundoff<TypeParam> * largest(expected));
}

TYPED_TEST(Accuracy, RandomDominantMatrices) {
  std::mt19937_64 engine(1);  // NOLINT(cert-msc*,*-generator-seed): the same cases on every run.
  // Entries on a grid, so that a weakly dominant row balances exactly.
  const auto entry = [&] { return (static_cast<double>(engine() % 2049) - 1024) / 1024; };
  const auto diagonal = [&](double neighbours, bool strict) {
    const double excess = strict || engine() % 2 == 0 ? std::ldexp(1.0, -static_cast<int>(engine() % 40)) : 0;
    return (engine() % 2 == 0 ? 1 : -1) * (neighbours + excess);
  };
  for (int trial = 0; trial < 300; ++trial) {
    const double lower = entry();
    const double upper = trial % 2 == 0 ? lower : entry();
    const double first = entry();
    const double last = entry();
    const Matrix matrix{"random",
                        {lower, diagonal(std::abs(lower) + std::abs(upper), lower == 0), upper},
                        {diagonal(std::abs(first), true), first},
                        {last, diagonal(std::abs(last), true)}};
    SCOPED_TRACE(trial);
    ASSERT_NO_FATAL_FAILURE(
        expect_accurate_plan<TypeParam>(matrix, 1 + (engine() % (trial % 3 == 0 ? 300 : 9000))));
  }
}

TYPED_TEST(Accuracy, NearOverflowAndUnderflow) {
  const int exponent = std::is_same_v<TypeParam, float> ? 100 : 972;
  for (const Matrix& matrix : {toeplitz("spline", 1, 4, 1), toeplitz("Poisson", -1, 2, -1)}) {
    for (const std::size_t n : {2, 100, 10'000}) {
      const Vector b = rounded<TypeParam>(make_vector(Shape::constant, n));
      const Vector expected = solve<TypeParam>(to_tercet(matrix), b).x;
      for (const double factor : {std::ldexp(1.0, exponent), std::ldexp(1.0, -exponent)}) {
        const Outcome outcome = solve<TypeParam>(to_tercet(matrix.scaled(factor)), Vector(n, b[0] * factor));
        EXPECT_TRUE(outcome.status);
        EXPECT_EQ(outcome.x, expected) << matrix.name << ", n = " << n << ", scaled by " << factor;
      }
    }
  }
}

TEST(AccuracyBesidePeers, AgreesWithLapackAndEigen) {
  for (const Matrix& matrix : dominant_matrices()) {
    for (const std::size_t n : {1, 2, 3, 100, 2049, 5000}) {
      SCOPED_TRACE(testing::Message() << matrix.name << ", n = " << n);
      const Vector b = make_vector(Shape::rough, n);
      const Vector exact = solve_long_double(matrix, b);
      const Vector x = solve<double>(to_tercet(matrix), b).x;
      // A backward stable peer errs by roundoff times the condition number, which here is below 1000 n².
      const double tolerance = 1000 * roundoff<double> * static_cast<double>(n * n) * largest(exact);
      EXPECT_LE(distance(x, solve_lapack(matrix, b)), tolerance);
      EXPECT_LE(distance(x, solve_eigen(matrix, b)), tolerance);
    }
  }
}

TEST(AccuracyBesidePeers, KeepsTheDigitsThatLapackLoses) {
  constexpr std::size_t n = 1 << 20;
  // -u'' = 2 on a grid of spacing 1 has the exact solution (i + 1)(n - i).
  Vector exact(n);
  for (std::size_t i = 0; i < n; ++i) exact[i] = static_cast<double>((i + 1) * (n - i));
  const Matrix poisson = toeplitz("Poisson", -1, 2, -1);
  const Vector b(n, 2);
  EXPECT_LE(distance(solve<double>(to_tercet(poisson), b).x, exact), 4 * roundoff<double> * largest(exact));
  EXPECT_GE(distance(solve_lapack(poisson, b), exact), 1e4 * roundoff<double> * largest(exact));
}

TEST(AccuracyOfBalance, RowsThatBalanceOnlyUpToRoundingAreSolved) {
  const Matrix matrix = toeplitz("decimal upwind", -0.1, 0.3, -0.2);  // 0.1 + 0.2 > 0.3 in doubles
  for (const std::size_t n : {50, 10'000}) {
    const Vector b = make_vector(Shape::rough, n);
    const Outcome outcome = solve<double>(to_tercet(matrix), b);
    EXPECT_TRUE(outcome.status);
    EXPECT_LT(residual_ratio(matrix, b, outcome.x, roundoff<double>), 30);
  }
}

}  // namespace
}  // namespace test
