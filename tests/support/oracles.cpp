#include "support/oracles.hpp"

#include <Eigen/SparseCore>
#include <Eigen/SparseLU>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void dgtsv_(const int* n, const int* columns, double* lower, double* diagonal, double* upper,
                       double* b, const int* stride, int* info);

namespace test {
namespace {

using Long = long double;

Long row_times(const Matrix& matrix, const Vector& x, std::size_t i) {
  const auto [lower, diagonal, upper] = matrix.row(i, x.size());
  Long sum = Long{diagonal} * x[i];
  if (i > 0) sum += Long{lower} * x[i - 1];
  if (i + 1 < x.size()) sum += Long{upper} * x[i + 1];
  return sum;
}

}  // namespace

std::array<double, 3> Matrix::row(std::size_t i, std::size_t n) const {
  if (i == 0) return {0, first[0], n > 1 ? first[1] : 0};
  if (i == n - 1) return {last[0], last[1], 0};
  return interior;
}

Matrix Matrix::scaled(double factor) const {
  Matrix result = *this;
  for (double& entry : result.interior) entry *= factor;
  for (double& entry : result.first) entry *= factor;
  for (double& entry : result.last) entry *= factor;
  return result;
}

Matrix toeplitz(const char* name, double lower, double diagonal, double upper) {
  return {name, {lower, diagonal, upper}, {diagonal, upper}, {lower, diagonal}};
}

std::vector<Matrix> dominant_matrices() {
  return {
      toeplitz("spline", 1, 4, 1),
      toeplitz("very dominant", 0.3, -1e8, -0.7),
      toeplitz("diagonal", 0, 3, 0),
      toeplitz("skew", 1, 2, -1),
      toeplitz("long halo", -1, 2.002, -1),
      toeplitz("slow", -1, 2.0001, -1),
      toeplitz("barely dominant", -1, 2 + 1e-11, -1),
      toeplitz("Poisson", -1, 2, -1),
      toeplitz("negative Poisson", 0.7, -1.4, 0.7),
      toeplitz("alternating Poisson", 1, 2, 1),
      toeplitz("upwind", -1.5, 1.75, -0.25),
      toeplitz("downwind", -0.25, 1.75, -1.5),
      toeplitz("weak convection", -1 - 0x1p-12, 2, -1 + 0x1p-12),
      toeplitz("lower bidiagonal", -1, 1, 0),
      toeplitz("upper bidiagonal", 0, 2, 2),
      {"paper", {-1, 2, -1}, {1, -1}, {-1, 2}},
      {"mirrored paper", {-1, 2, -1}, {2, -1}, {-2, 2}},
      {"identity ends", {-1, 2, -1}, {1, 0}, {0, 1}},
      {"penalty ends", {-1, 2, -1}, {1e20, -1}, {-1, 1e20}},
      {"Robin and Neumann", {-1, 2, -1}, {1.001, -1}, {-1, 1}},
      {"insulated", {-50, 101, -50}, {51, -50}, {-50, 51}},
      {"clamped spline", {1, 4, 1}, {2, 1}, {1, 2}},
      {"opposed ends", {-1, 2, -1}, {1, 1}, {0.5, -0.5}},
      {"dominant by columns", {1, 4, 1}, {1.5, 2}, {1.25, 2.5}},
  };
}

Vector make_vector(Shape shape, std::size_t n) {
  std::mt19937_64 engine(n);
  std::normal_distribution<double> normal;
  Vector x(n);
  for (std::size_t i = 0; i < n; ++i) {
    const auto position = static_cast<double>(i);
    switch (shape) {
      case Shape::rough:
        x[i] = normal(engine);
        break;
      case Shape::smooth:
        x[i] = std::cos(2.5 * position / static_cast<double>(n));
        break;
      case Shape::constant:
        x[i] = 0.1;
        break;
      case Shape::alternating:
        x[i] = (i % 2 == 0 ? 0.7 : -0.7) + (1e-3 * normal(engine));
        break;
      case Shape::wavy:
        x[i] = std::sin(0.9 * position);
        break;
      case Shape::spikes:  // In the middle, at the end, and on the edges of tiles.
        x[i] = i == n / 2 || i == n - 1 || (i > 0 && i % 2048 == 0) ? normal(engine) : 0;
        break;
    }
  }
  return x;
}

Vector multiply(const Matrix& matrix, const Vector& x) {
  Vector b(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) b[i] = static_cast<double>(row_times(matrix, x, i));
  return b;
}

Vector solve_long_double(const Matrix& matrix, const Vector& b) {
  const std::size_t n = b.size();
  std::vector<Long> gain(n);
  std::vector<Long> z(n);
  Long slack = 1;  // 1 - |gain| of the row before, kept apart from the 1.
  for (std::size_t i = 0; i < n; ++i) {
    const auto [lower, diagonal, upper] = matrix.row(i, n);
    const bool shrinks = i > 0 && lower * gain[i - 1] * diagonal < 0;
    const Long excess = Long{std::abs(diagonal)} - std::abs(lower) - std::abs(upper);
    const Long margin = excess + (std::abs(lower) * (shrinks ? slack : 2 - slack));
    const Long size = margin + std::abs(upper);
    const Long pivot = diagonal < 0 ? -size : size;
    slack = margin / size;
    gain[i] = -upper / pivot;
    z[i] = (b[i] - (i > 0 ? lower * z[i - 1] : 0)) / pivot;
  }
  Vector x(n);
  Long next = 0;
  for (std::size_t i = n; i-- > 0;) {
    next = z[i] + (gain[i] * next);
    x[i] = static_cast<double>(next);
  }
  return x;
}

Vector solve_lapack(const Matrix& matrix, Vector b) {
  const int n = static_cast<int>(b.size());
  std::array<Vector, 3> diagonals;
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 3; ++k) diagonals[k].push_back(matrix.row(i, n)[k]);
  }
  const int one = 1;
  int info = 0;
  dgtsv_(&n, &one, diagonals[0].data() + 1, diagonals[1].data(), diagonals[2].data(), b.data(), &n, &info);
  if (info != 0) throw std::runtime_error("dgtsv failed");
  return b;
}

Vector solve_eigen(const Matrix& matrix, const Vector& b) {
  const int n = static_cast<int>(b.size());
  std::vector<Eigen::Triplet<double>> entries;
  for (int i = 0; i < n; ++i) {
    for (int j = std::max(i - 1, 0); j <= std::min(i + 1, n - 1); ++j) {
      entries.emplace_back(i, j, matrix.row(i, n)[j - i + 1]);
    }
  }
  Eigen::SparseMatrix<double> sparse(n, n);
  sparse.setFromTriplets(entries.begin(), entries.end());
  const Eigen::SparseLU<Eigen::SparseMatrix<double>, Eigen::NaturalOrdering<int>> factors(sparse);
  if (factors.info() != Eigen::Success) throw std::runtime_error("Eigen's SparseLU failed");
  const Eigen::VectorXd x = factors.solve(Eigen::Map<const Eigen::VectorXd>(b.data(), n));
  return {x.data(), x.data() + n};
}

double residual_ratio(const Matrix& matrix, const Vector& b, const Vector& x, double roundoff) {
  const std::size_t n = x.size();
  Long residual = 0;
  Long x_norm = 0;
  double matrix_norm = 0;
  for (std::size_t i = 0; i < n; ++i) {
    residual += std::abs(b[i] - row_times(matrix, x, i));
    x_norm += std::abs(x[i]);
    const double above = i > 0 ? matrix.row(i - 1, n)[2] : 0;
    const double below = i + 1 < n ? matrix.row(i + 1, n)[0] : 0;
    matrix_norm = std::max(matrix_norm, std::abs(above) + std::abs(matrix.row(i, n)[1]) + std::abs(below));
  }
  return residual == 0 ? 0 : static_cast<double>(residual / matrix_norm / x_norm / roundoff);
}

double sensitivity_to_right_side(const Matrix& matrix, const Vector& b) {
  // The inverse of the comparison matrix bounds |A⁻¹| entry by entry.
  const auto [lower, diagonal, upper] = matrix.interior;
  const Matrix comparison{"",
                          {-std::abs(lower), std::abs(diagonal), -std::abs(upper)},
                          {std::abs(matrix.first[0]), -std::abs(matrix.first[1])},
                          {-std::abs(matrix.last[0]), std::abs(matrix.last[1])}};
  Vector sizes(b.size());
  std::transform(b.begin(), b.end(), sizes.begin(), [](double value) { return std::abs(value); });
  const double bound = largest(solve_long_double(comparison, sizes));
  return std::isnan(bound) ? std::numeric_limits<double>::infinity() : bound;
}

double distance(const Vector& x, const Vector& y) {
  if (x.size() != y.size()) throw std::invalid_argument("the vectors differ in length");
  double result = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double difference = std::abs(x[i] - y[i]);
    if (std::isnan(difference)) return difference;
    result = std::max(result, difference);
  }
  return result;
}

double largest(const Vector& x) { return distance(x, Vector(x.size())); }

}  // namespace test
