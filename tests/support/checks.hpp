/// \file
/// What every solution must satisfy.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>

#include "support/views.hpp"

namespace test {

using Scalars = testing::Types<float, double>;

/// Checks `solve(b)` for right sides of every shape, and for solutions of every shape.
///
/// Its residual must pass LAPACK's test. Its error must be no more than a change of 30 roundings in each
/// entry of b could cause, which LAPACK itself does not achieve on weakly dominant matrices. Up to 192 rows
/// the roundings may number as many as the rows, as docs/accuracy.md allows.
template <class Scalar, class Solve>
void expect_accurate(const Matrix& matrix, std::size_t n, const Solve& solve,
                     const Shapes& shapes = all_shapes()) {
  const double roundings = n <= 192 ? std::max<double>(30, static_cast<double>(n)) : 30;
  for (const Shape shape : shapes) {
    const Vector pattern = make_vector(shape, n);
    for (const bool is_solution : {false, true}) {
      SCOPED_TRACE(testing::Message() << matrix.name << ", n = " << n << ", shape " << static_cast<int>(shape)
                                      << (is_solution ? " of x" : " of b"));
      const Vector b = rounded<Scalar>(is_solution ? multiply(matrix, pattern) : pattern);
      const Vector x = solve(b);
      ASSERT_LT(residual_ratio(matrix, b, x, roundoff<Scalar>), 30);
      ASSERT_LE(distance(x, solve_long_double(matrix, b)),
                roundings * roundoff<Scalar> * sensitivity_to_right_side(matrix, b));
    }
  }
}

}  // namespace test
