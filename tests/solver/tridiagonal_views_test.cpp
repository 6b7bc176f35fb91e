/// \file
/// `Tridiagonal` as users write it: the types of its expressions, the life of its Views, and wrong arguments.
#include <gtest/gtest.h>
#include <tercet/tercet.hpp>

#include <cstddef>
#include <stdexcept>
#include <utility>

#include "support/views.hpp"

namespace test {
namespace {

using tercet::Axis;
using tercet::Tridiagonal;
using Column = Kokkos::View<double*>;
using Plane = Kokkos::View<double**, Kokkos::LayoutRight>;
using Block = Kokkos::View<double***, Kokkos::LayoutRight>;

constexpr double tolerance = 1e-14;

/// Sees the values of `flat` in another shape, without keeping them alive.
template <class View, class... Sizes>
View shaped(const Column& flat, Sizes... sizes) {
  return View(flat.data(), sizes...);
}

TEST(TridiagonalViews, OneLineIsSolvedAndAppliedAsWritten) {
  const Kokkos::View<const double*> lower = to_view<double>(Vector{7, 1, 2, 3});
  const Kokkos::View<const double*> upper = to_view<double>(Vector{4, 5, 6, 8});
  const auto matrix =
      Tridiagonal(lower, to_view<double>(Vector{12, 11, 12, 13}), upper).periodic().dominant();
  const Vector x{1, 2, 3, 4};
  EXPECT_LE(distance(solve<double>(matrix, {48, 38, 64, 69}).x, x), tolerance);
  EXPECT_LE(distance(solve<double>(tercet::transposed(matrix), {46, 32, 58, 77}).x, x), tolerance);

  const Column y("y", 4);
  tercet::apply(Exec{}, matrix, to_view<double>(x), y);
  EXPECT_LE(distance(to_vector(y), {48, 38, 64, 69}), tolerance);
  EXPECT_NEAR(tercet::condition(Exec{}, Tridiagonal(0, lower, 0), y).estimate, 7, tolerance);
}

TEST(TridiagonalViews, NumbersOfAnyTypeServeFloats) {
  EXPECT_LE(distance(solve<float>(Tridiagonal(1, 4.0, 1.0F), {6, 12, 14}).x, {1, 2, 3}), 1e-6);
  // The first and last rows have one coupling, so their diagonal is 2.
  EXPECT_LE(distance(solve<float>(Tridiagonal(-1, tercet::RowSums(1), -1), {0, 2, 4}).x, {1, 2, 3}), 1e-6);
}

TEST(TridiagonalViews, ShiftsAndRangesHaveTheShapeOfTheLinesInAnyLayout) {
  const Kokkos::View<double**, Kokkos::LayoutLeft, Kokkos::HostSpace> shifts("shifts", 2, 3);
  const Kokkos::View<int**, Kokkos::LayoutLeft, Kokkos::HostSpace> ends("ends", 2, 3);
  Vector expected(24, 1);
  for (int i = 0; i < 2; ++i) {
    for (int k = 0; k < 3; ++k) {
      shifts(i, k) = (3 * i) + k;
      ends(i, k) = 1 + i + k;
      for (int row = 1; row < ends(i, k); ++row) expected[(12 * i) + (3 * row) + k] = 1 / (2 + shifts(i, k));
    }
  }
  const Column x = to_view<double>(Vector(24, 1));
  const auto matrix = Tridiagonal(-1, tercet::RowSums(2), -1).with_rows(1, ends).with_shift(shifts);
  EXPECT_TRUE(tercet::solve(Exec{}, matrix, shaped<Block>(x, 2, 4, 3), Axis{1}));
  EXPECT_LE(distance(to_vector(x), expected), tolerance);
}

TEST(TridiagonalViews, EverySolveReadsTheViewsThatHaveTheShapeOfTheRightSide) {
  constexpr std::size_t lines = 20;
  const Column flat("x", 2 * lines);
  const auto x = shaped<Plane>(flat, lines, 2);
  const Plane diagonal("diagonal", lines, 2);
  Kokkos::deep_copy(diagonal, 5);
  tercet::Plan plan(Exec{}, Tridiagonal(1, diagonal, 1), x, Axis{1});
  for (const double entry : {3.0, 0.0, 1.0, 7.0}) {
    Kokkos::deep_copy(diagonal, entry);
    Kokkos::deep_copy(flat, entry + 1);
    plan.solve(x);
    if (entry == 1) {
      EXPECT_EQ(plan.status().cause, tercet::Cause::singular);
      continue;
    }
    EXPECT_TRUE(plan.status());
    EXPECT_EQ(plan.method(), entry == 0 ? tercet::Method::pivoting : tercet::Method::partition);
    EXPECT_LE(distance(to_vector(flat), Vector(2 * lines, 1)), tolerance);
  }
}

TEST(TridiagonalViews, APlanKeepsItsViewsAndTakesAnyMatrixInTheirPlace) {
  const Column x("x", 3);
  tercet::Plan first(Exec{}, Tridiagonal(1, to_view<double>(Vector{4, 4, 4}), 1), x);
  auto plan = std::move(first);
  const auto error_for = [&](const Vector& b) {
    plan.solve(to_view<double>(b), x);
    EXPECT_TRUE(plan.status());
    return distance(to_vector(x), {1, 2, 3});
  };
  EXPECT_LE(error_for({6, 12, 14}), tolerance);
  plan.update(tercet::Toeplitz(1, 5, 1));
  EXPECT_LE(error_for({7, 14, 17}), tolerance);
  plan.update(Tridiagonal(1, to_view<double>(Vector{0, 1, 2}), 1));
  EXPECT_LE(error_for({2, 6, 8}), tolerance);
  EXPECT_THROW(plan.update(Tridiagonal(1, Column("too long", 4), 1)), std::invalid_argument);
  EXPECT_LE(error_for({2, 6, 8}), tolerance);
}

/// Five lines of four rows, which must stay as they are.
class TridiagonalArguments : public testing::Test {
 protected:
  template <class Matrix>
  bool is_refused(const Matrix& matrix) const {
    try {
      static_cast<void>(tercet::solve(Exec{}, matrix, x, Axis{1}));
    } catch (const std::invalid_argument&) {
      return to_vector(flat) == Vector(20, 1);
    }
    Kokkos::deep_copy(flat, 1);
    return false;
  }

  Column flat = to_view<double>(Vector(20, 1));
  Plane x = shaped<Plane>(flat, 5, 4);
  Tridiagonal<int, int, int> plain{1, 4, 1};
};

TEST_F(TridiagonalArguments, WrongShapesAreRefused) {
  EXPECT_FALSE(is_refused(Tridiagonal(Column("lower", 4), 4, Plane("upper", 5, 4))));
  for (const int rows : {0, 3, 5, 20})
    EXPECT_TRUE(is_refused(Tridiagonal(Column("lower", rows), 4, Plane("upper", 5, 4)))) << rows;
  EXPECT_TRUE(is_refused(Tridiagonal(Column("lower", 4), 4, Plane("upper", 4, 5))));
  EXPECT_TRUE(is_refused(Tridiagonal(Column("lower", 4), 4, Plane("upper", 5, 3))));
  EXPECT_TRUE(is_refused(Tridiagonal(1, Block("diagonal", 5, 4, 2), 1)));

  EXPECT_FALSE(is_refused(plain.with_shift(Column("shifts", 5))));
  EXPECT_TRUE(is_refused(plain.with_shift(Column("shifts", 4))));
  EXPECT_FALSE(is_refused(plain.with_rows(0, Kokkos::View<int*>("ends", 5))));
  EXPECT_TRUE(is_refused(plain.with_rows(0, Kokkos::View<int*>("ends", 4))));

  const Tridiagonal short_diagonal(1, Column("diagonal", 3), 1);
  EXPECT_THROW(tercet::apply(Exec{}, short_diagonal, x, Plane("y", 5, 4), Axis{1}), std::invalid_argument);
  EXPECT_THROW(static_cast<void>(tercet::condition(Exec{}, short_diagonal, x, Axis{1})),
               std::invalid_argument);
}

TEST_F(TridiagonalArguments, RangesMustLieInTheLineAndHaveNoCorners) {
  EXPECT_FALSE(is_refused(plain.with_rows(0, 4)));
  EXPECT_FALSE(is_refused(plain.with_rows(4, 4)));
  EXPECT_TRUE(is_refused(plain.with_rows(-1, 4)));
  EXPECT_TRUE(is_refused(plain.with_rows(0, 5)));
  EXPECT_TRUE(is_refused(plain.with_rows(3, 2)));
  EXPECT_TRUE(is_refused(plain.with_rows(0, to_view<int>(Vector{4, 4, 4, 4, 5}))));
  EXPECT_TRUE(is_refused(plain.periodic().with_rows(0, 4)));
}

TEST_F(TridiagonalArguments, TheSolutionMustNotOverlapADiagonal) {
  EXPECT_TRUE(is_refused(Tridiagonal(Column("lower", 4), 4, x)));
  EXPECT_TRUE(is_refused(Tridiagonal(Column(flat.data() + 16, 4), 4, Plane("upper", 5, 4))));
  const Tridiagonal matrix(0, x, 0);
  const Plane other("other", 5, 4);
  EXPECT_THROW(tercet::apply(Exec{}, matrix, other, x, Axis{1}), std::invalid_argument);
  EXPECT_TRUE(tercet::solve(Exec{}, matrix, x, other, Axis{1})) << "the right side is only read";
}

}  // namespace
}  // namespace test
