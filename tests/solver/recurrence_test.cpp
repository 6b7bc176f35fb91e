#include <gtest/gtest.h>
#include <tercet/tercet.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "support/checks.hpp"

namespace test {
namespace {

using tercet::Cause;

Vector run_in_order(double a, double start, bool backward, Vector values) {
  if (backward) std::reverse(values.begin(), values.end());
  long double state = start;
  for (double& value : values) {
    state = value + (a * state);
    value = static_cast<double>(state);
  }
  if (backward) std::reverse(values.begin(), values.end());
  return values;
}

template <class Scalar>
void expect_matches_loop(double a, bool backward, const Vector& values) {
  SCOPED_TRACE(testing::Message() << "a = " << a << ", n = " << values.size()
                                  << (backward ? ", backward" : ""));
  const Vector b = rounded<Scalar>(values);
  Vector sizes = b;
  for (double& size : sizes) size = std::abs(size);
  const auto forward = tercet::Recurrence(a).starting_from(-2.5);
  const Outcome outcome = solve<Scalar>(backward ? forward.backward() : forward, b);
  EXPECT_TRUE(outcome.status);
  EXPECT_LE(distance(outcome.x, run_in_order(a, -2.5, backward, b)),
            30 * roundoff<Scalar> * largest(run_in_order(std::abs(a), 2.5, backward, sizes)));
}

template <class Scalar>
class Recurrence : public testing::Test {};
TYPED_TEST_SUITE(Recurrence, Scalars, );

TYPED_TEST(Recurrence, MatchesALoopInLongDouble) {
  for (const double a : {0.0, 0.5, -0.9, 0.9999, 1.0, -1.0, 1.0001}) {
    for (const std::size_t n : sizes_around({100, 2048, 4096, 8192, 24'576})) {
      for (const bool backward : {false, true}) {
        expect_matches_loop<TypeParam>(a, backward,
                                       make_vector(n % 2 == 0 ? Shape::rough : Shape::smooth, n));
      }
    }
  }
}

TYPED_TEST(Recurrence, MatchesALoopWhenItGrows) {
  for (const bool backward : {false, true}) {
    for (const std::size_t n : {1, 2, 5, 60})
      expect_matches_loop<TypeParam>(-3, backward, make_vector(Shape::rough, n));
  }
}

TYPED_TEST(Recurrence, GrowthDoesNotDisturbAFixedPoint) {
  const tercet::Recurrence doubling(2);
  EXPECT_EQ(solve<TypeParam>(doubling, Vector(5000, 0)).x, Vector(5000, 0));
  EXPECT_EQ(solve<TypeParam>(doubling.starting_from(1), Vector(5000, -1)).x, Vector(5000, 1));
  EXPECT_EQ(solve<TypeParam>(doubling.backward().starting_from(1), Vector(5000, -1)).x, Vector(5000, 1));
}

TYPED_TEST(Recurrence, OverflowIsReported) {
  const Outcome outcome = solve<TypeParam>(tercet::Recurrence(2), Vector(5000, 1));
  EXPECT_EQ(outcome.status.cause, Cause::non_finite_solution);
  EXPECT_TRUE(std::isnan(outcome.x.front()) && std::isnan(outcome.x.back()));
}

TYPED_TEST(Recurrence, ANonFiniteCoefficientIsReported) {
  for (const double a : {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    for (const std::size_t n : {1, 10}) {
      const Outcome outcome = solve<TypeParam>(tercet::Recurrence(a), Vector(n, 1));
      EXPECT_EQ(outcome.status.cause, Cause::non_finite_matrix);
      EXPECT_EQ(outcome.x, Vector(n, 1));
    }
  }
}

}  // namespace
}  // namespace test
