/// \file
/// Hands the oracles' matrices and vectors to the solver.
#pragma once

#include <tercet/tercet.hpp>

#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include "support/lines.hpp"
#include "support/oracles.hpp"
#include "support/vectors.hpp"

namespace test {

template <class Scalar>
inline constexpr double roundoff = std::numeric_limits<Scalar>::epsilon() / 2;

template <class Scalar>
Vector rounded(Vector values) {
  for (double& value : values) value = std::is_same_v<Scalar, float> ? rounded_to_float(value) : value;
  return values;
}

inline tercet::Toeplitz<double> to_tercet(const Matrix& matrix) {
  const auto [lower, diagonal, upper] = matrix.interior;
  return tercet::Toeplitz(lower, diagonal, upper)
      .with_first_row(matrix.first[0], matrix.first[1])
      .with_last_row(matrix.last[0], matrix.last[1]);
}

struct Outcome {
  tercet::Status status;
  Vector x;
};

/// Solves in place, in `Scalar`.
template <class Scalar, class System>
Outcome solve(const System& system, const Vector& b, const tercet::Options& options = {}) {
  const auto x = to_view<Scalar>(b);
  const tercet::Status status = tercet::solve(Exec{}, system, x, options);
  return {status, to_vector(x)};
}

}  // namespace test
