/// \file
/// Reference solutions and measures of error, on the host and independent of the library.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace test {

using Vector = std::vector<double>;

struct Matrix {
  const char* name;
  std::array<double, 3> interior;  ///< lower, diagonal, upper
  std::array<double, 2> first;     ///< diagonal, upper
  std::array<double, 2> last;      ///< lower, diagonal

  /// Lower, diagonal and upper of row `i` of `n`, with zeros beyond the edges.
  [[nodiscard]] std::array<double, 3> row(std::size_t i, std::size_t n) const;
  [[nodiscard]] Matrix scaled(double factor) const;
};

Matrix toeplitz(const char* name, double lower, double diagonal, double upper);

/// Dominant matrices of every kind: fast, slow and no decay, each pattern of signs, and each kind of end.
std::vector<Matrix> dominant_matrices();

enum class Shape : std::uint8_t { rough, smooth, constant, alternating, wavy, spikes };
using Shapes = std::vector<Shape>;

inline Shapes all_shapes() {
  return {Shape::rough, Shape::smooth, Shape::constant, Shape::alternating, Shape::wavy, Shape::spikes};
}

Vector make_vector(Shape shape, std::size_t n);

Vector multiply(const Matrix& matrix, const Vector& x);

/// Elimination in long double, arranged so that the pivots of a dominant matrix suffer no cancellation.
Vector solve_long_double(const Matrix& matrix, const Vector& b);
Vector solve_lapack(const Matrix& matrix, Vector b);
Vector solve_eigen(const Matrix& matrix, const Vector& b);

/// LAPACK's measure, |b - Ax|₁ / (|A|₁ |x|₁ roundoff). It passes a solver below 30.
double residual_ratio(const Matrix& matrix, const Vector& b, const Vector& x, double roundoff);

/// The most that the solution can move if every entry of b moves by its own size: a bound on | |A⁻¹| |b| |∞.
/// Infinite if the signs of the matrix allow no such bound.
double sensitivity_to_right_side(const Matrix& matrix, const Vector& b);

/// The largest difference; NaN if there is one.
double distance(const Vector& x, const Vector& y);
double largest(const Vector& x);

}  // namespace test
