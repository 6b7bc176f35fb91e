/// \file
/// Tests that need gigabytes. Each is skipped on a machine that has too little memory for it.
#include <gtest/gtest.h>
#include <unistd.h>
#include <tercet/tercet.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <fstream>

#include "problems.hpp"
#include "support/views.hpp"

namespace test {
namespace {

using tercet::Index;

/// A solution that is cheap to check anywhere, and that repeats with no power of two.
KOKKOS_INLINE_FUNCTION float sawtooth(Index i) { return static_cast<float>(i % 7); }

void fill_with_product(const Kokkos::View<float*>& x, float off_diagonal, float diagonal) {
  const auto n = static_cast<Index>(x.size());
  Kokkos::parallel_for(
      paper::all_rows(Exec{}, n), KOKKOS_LAMBDA(Index i) {
        const float neighbours = (i > 0 ? sawtooth(i - 1) : 0) + (i + 1 < n ? sawtooth(i + 1) : 0);
        x(i) = (diagonal * sawtooth(i)) + (off_diagonal * neighbours);
      });
}

Index count_wrong(const Kokkos::View<float*>& x, float tolerance) {
  Index wrong = 0;
  Kokkos::parallel_reduce(
      paper::all_rows(Exec{}, static_cast<Index>(x.size())),
      KOKKOS_LAMBDA(Index i, Index & count) { count += std::abs(x(i) - sawtooth(i)) <= tolerance ? 0 : 1; },
      wrong);
  return wrong;
}

double gibibytes_of_memory() {
  auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) bytes = std::min(bytes, limit);
  return bytes / (1 << 30);
}

template <class Problem, class Scalar>
double error_at_published_size() {
  const Kokkos::View<Scalar*> x("x", Index{1} << 28);
  paper::fill_right_side<Problem>(x);
  EXPECT_TRUE(tercet::solve(Exec{}, paper::matrix(), x));
  return paper::relative_error<Problem>(Exec{}, x);
}

/// -u'' + p u' + q u = f with zero ends, at 2²⁶ points. Differences are exact for its solution, a parabola.
struct FineGrid {
  static constexpr std::size_t n = std::size_t{1} << 26;
  static constexpr double h = 0x1p-26;
  static constexpr long double length = (n + 1) * h;

  static long double position(std::size_t i) { return static_cast<double>(i + 1) * h; }
  static long double u(std::size_t i) { return position(i) * (length - position(i)); }

  [[nodiscard]] Vector right_side() const {
    Vector b(n);
    for (std::size_t i = 0; i < n; ++i) {
      b[i] = h * h * static_cast<double>(2 + (p * (length - (2 * position(i)))) + (q * u(i)));
    }
    return b;
  }

  /// The largest error over the largest value; NaN if there is one.
  static double error(const Vector& x) {
    double result = 0;
    for (std::size_t i = 0; i < n && !std::isnan(result); ++i) {
      result = std::max(std::abs(static_cast<double>(x[i] - u(i))), result);
    }
    return result / static_cast<double>(u(n / 2));
  }

  double p;
  double q;
};

TEST(Large, PartsKeepTheDigitsOfAFineGrid) {
  if (gibibytes_of_memory() < 5) GTEST_SKIP() << "needs 3 GiB";
  constexpr double h = FineGrid::h;
  for (const FineGrid& grid : {FineGrid{0, 1}, FineGrid{3.3, 0}}) {
    SCOPED_TRACE(testing::Message() << "p = " << grid.p << ", q = " << grid.q);
    const Vector b = grid.right_side();
    const tercet::Toeplitz matrix(tercet::Parts(-1.0, grid.p * h, grid.q * h * h));
    EXPECT_LT(FineGrid::error(solve<double>(matrix, b).x), 1e-14);

    const Matrix entries =
        toeplitz("entries", -1 - (grid.p * h / 2), 2 + (grid.q * h * h), -1 + (grid.p * h / 2));
    EXPECT_GT(FineGrid::error(solve_lapack(entries, b)), 1e-6);
  }
}

TEST(Large, ThePapersProblemsAreSolvedToTheLastDigit) {
  if (gibibytes_of_memory() < 3.5) GTEST_SKIP() << "needs 2 GiB";
  EXPECT_LE((error_at_published_size<paper::P1, double>()), 2e-16);
  EXPECT_LE((error_at_published_size<paper::P2, double>()), 5e-16);
  EXPECT_LE((error_at_published_size<paper::P1, float>()), 1.5e-7);
  EXPECT_LE((error_at_published_size<paper::P2, float>()), 1.5e-7);
}

TEST(Large, MoreRowsThanAnIntCanCount) {
  if (gibibytes_of_memory() < 14) GTEST_SKIP() << "needs 8 GiB";
  const Kokkos::View<float*> x("x", (Index{1} << 31) + 12'345);

  fill_with_product(x, 1, 4);
  EXPECT_TRUE(tercet::solve(Exec{}, tercet::Toeplitz(1, 4, 1), x));
  EXPECT_EQ(count_wrong(x, 30 * 6 * roundoff<float>), 0);

  // Here every sum is a small integer, so nothing is rounded.
  fill_with_product(x, -1, 2);
  EXPECT_TRUE(tercet::solve(Exec{}, tercet::Toeplitz(-1, 2, -1), x));
  EXPECT_EQ(count_wrong(x, 30 * 6 * roundoff<float>), 0);
}

TEST(Large, ATridiagonalMayHaveMoreRowsThanAnIntCanCount) {
  if (gibibytes_of_memory() < 20) GTEST_SKIP() << "needs up to 16 GiB";
  const Kokkos::View<float*> x("x", (Index{1} << 31) + 12'345);
  fill_with_product(x, 1, 4);
  EXPECT_TRUE(tercet::solve(Exec{}, tercet::Tridiagonal(1, 4, 1), x));
  EXPECT_EQ(count_wrong(x, 30 * 6 * roundoff<float>), 0);
}

TEST(Large, PivotingTakesLessThanAWordOfWorkspacePerRow) {
  const Kokkos::View<double*> x("x", Index{1} << 24);
  const Kokkos::View<double*> zeros("zeros", x.size());
  Kokkos::deep_copy(x, 1);
  tercet::Plan plan(Exec{}, tercet::Tridiagonal(1, zeros, 1), x);
  plan.solve(x);
  EXPECT_TRUE(plan.status());
  EXPECT_EQ(plan.method(), tercet::Method::pivoting);
  EXPECT_LT(plan.workspace_bytes(), x.size() * sizeof(double));
}

}  // namespace
}  // namespace test
