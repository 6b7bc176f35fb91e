#include <tercet/detail/ode/estimate.hpp>
#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace tercet::detail::ode {
namespace {

constexpr int degree = high_degree;
using Values = Basis<degree>::Values;

double largest(const Values& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

/// The polynomial of one interval, and the errors that it is allowed.
struct Piece {
  Values u{};
  Values slope{};
  double size;
  double allowed;
  double allowed_slope;

  Piece(const Piecewise& whole, Index i, double tolerance) {
    std::copy_n(whole.values(i), degree + 1, u);
    basis<degree>().differentiate(basis<degree>().slope, u, 1 / whole.width(i), slope);
    size = largest(u);
    allowed = tolerance * (1 + size);
    allowed_slope = (tolerance * (1 + largest(slope))) + (noise_of(size) / whole.width(i));
  }

  /// By the highest terms of the correction. What reaches it from other intervals is smooth.
  [[nodiscard]] double local_error(const Values& change, double width) const {
    double tail = 0;
    for (const Values& weights : tail_weights().of_degree) {
      double coefficient = 0;
      for (int j = 0; j <= degree; ++j) coefficient += weights[j] * change[j];
      tail += std::abs(coefficient);
    }
    if (tail <= 4 * DBL_EPSILON * (1 + size)) return 0;
    return tail * std::max(1 / allowed, 4 * low_degree / width / allowed_slope);
  }

  [[nodiscard]] double miss_of(const Condition& condition, int j) const {
    const Number at_end = condition_at(condition, u[j], slope[j]);
    if (at_end.value == 0) return 0;
    return std::abs(at_end.value) / ((std::abs(at_end.derivatives[by_u]) * allowed) +
                                     (std::abs(at_end.derivatives[by_slope]) * allowed_slope));
  }
};

/// The largest |change| / (1 + |u|) at the points, and where u passes through zero between them.
double relative_change(const Values& u, const Values& change) {
  double most = 0;
  for (int j = 0; j <= degree; ++j) {
    most = std::max(most, std::abs(change[j]) / (1 + std::abs(u[j])));
    if (j > 0 && (u[j - 1] < 0) != (u[j] < 0))
      most = std::max(most, std::min(std::abs(change[j - 1]), std::abs(change[j])));
  }
  return most;
}

}  // namespace

Errors compare(const Problem& problem, const Piecewise& before, const Piecewise& after, double tolerance,
               bool floats) {
  const Index n = after.intervals();
  Errors errors;
  errors.local.resize(n);
  // A layer can be too faint to show in u, and show as a corner or as a missed condition on u'.
  const auto blame = [&](Index i, double error) {
    if (!(error <= 1) && can_split(after.edges[i], after.edges[i + 1]))
      errors.local[i] = std::fmax(errors.local[i], std::fmin(error, DBL_MAX));
  };
  Piece previous(after, n - 1, tolerance);
  for (Index i = 0; i < n; ++i) {
    const Piece piece(after, i, tolerance);
    Values change{};
    Values change_of_slope{};
    for (int j = 0; j <= degree; ++j) change[j] = piece.u[j] - before.values(i)[j];
    errors.of_u = std::max(errors.of_u, relative_change(piece.u, change));
    errors.steepest = std::max(errors.steepest, largest(piece.slope));
    if (can_split(after.edges[i], after.edges[i + 1])) {
      basis<degree>().differentiate(basis<degree>().slope, change, 1 / after.width(i), change_of_slope);
      errors.of_slope = std::max(errors.of_slope, largest(change_of_slope) / piece.allowed_slope);
      errors.local[i] = piece.local_error(change, after.width(i));
    }
    if (i == 0 && !problem.is_periodic && !floats) blame(0, piece.miss_of(problem.conditions[0], 0));
    if (!problem.flux && (i > 0 || (problem.is_periodic && !floats))) {
      const double corner =
          std::abs(piece.slope[0] - previous.slope[degree]) / (piece.allowed_slope + previous.allowed_slope);
      blame(i, corner);
      if (i > 0) blame(i - 1, corner);
    }
    previous = piece;
  }
  if (!problem.is_periodic && !floats) blame(n - 1, previous.miss_of(problem.conditions[1], degree));
  return errors;
}

}  // namespace tercet::detail::ode
