/// \file
/// Problems that are lost if the diagonal of a matrix that is given by its parts is ever rounded.
#pragma once

#include <gtest/gtest.h>
#include <tercet/matrix.hpp>

#include <cmath>
#include <cstddef>
#include <functional>

#include "support/lines.hpp"

namespace test {

inline void expect_parts_keep_their_digits(
    const std::function<Line(const tercet::Toeplitz<double>& matrix, const Line& b)>& solve) {
  using tercet::Parts;
  using tercet::Toeplitz;

  // Every row sums to `tiny`, which alone makes the matrix regular. So ones solve it for that right side.
  const double tiny = 0x1p-60;
  const auto ring = Toeplitz(Parts(-1.0, 0.1, tiny)).periodic();
  const auto insulated =
      Toeplitz(Parts(-1.0, 0.0, tiny)).with_row_sum(0, 0, tiny, -1).with_row_sum(-1, -2, tiny, 0);
  for (const std::size_t n : {2, 17, 30'000}) {
    EXPECT_LE(max_difference(solve(ring, Line(n, tiny)), Line(n, 1)), 30 * 0x1p-53) << "n = " << n;
    EXPECT_LE(max_difference(solve(insulated, Line(n, tiny)), Line(n, 1)), 30 * 0x1p-53) << "n = " << n;
  }

  // -u'' + q u = f has a parabola for its solution, and differences are exact for that.
  const std::size_t n = (1 << 16) - 1;
  const double h = 0x1p-16;
  const double q = 0.7;
  Line u(n);
  Line b(n);
  for (std::size_t i = 0; i < n; ++i) {
    u[i] = h * h * static_cast<double>((i + 1) * (n - i));
    b[i] = h * h * (2.0 + (q * u[i]));
  }
  EXPECT_LE(max_difference(solve(Toeplitz(Parts(-1.0, 0.0, q * h * h)), b), u), 30 * 0x1p-53 * max_size(u));
}

}  // namespace test
