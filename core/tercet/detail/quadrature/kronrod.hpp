/// \file
/// The 21-point Gauss-Kronrod rule on [0, 1], with a measure of what it leaves unresolved.
///
/// The usual measure, the difference from the Gauss rule, is one coefficient of the interpolant and vanishes
/// by accident for some position of any jump or kink. This one adds up the four highest coefficients, and the
/// interpolant's misfit at the edges, which shows a jump between an edge and the node beside it.
#pragma once

#include <tercet/detail/quadrature/cell.hpp>

#include <cmath>

namespace tercet::detail::quadrature {

/// Means over a cell.
struct Means {
  double value = 0;
  double magnitude = 0;  ///< Of |f|.
  double error = 0;
  double halfway = 0;  ///< The size of the coefficients of degree 9 and 10.
};

/// The rule is symmetric, so each table runs from an edge (entry 0) to the middle.
struct Kronrod {
  static constexpr int middle = cell_points / 2;
  using Half = Kokkos::Array<double, middle + 1>;

  Half node;
  Half weight;
  /// Applied to the sums and to the differences of mirrored samples, these give two high coefficients, a
  /// middle one, and the interpolant at an edge.
  using Four = Kokkos::Array<double, 4>;
  Kokkos::Array<Four, middle + 1> even;
  Kokkos::Array<Four, middle + 1> odd;

  static const Kronrod& rule();

  TERCET_FUNCTION double position(int j) const {
    return j <= middle ? node[j] : 1 - node[cell_points - 1 - j];
  }

  /// An edge that is not finite says nothing.
  TERCET_FUNCTION Means apply(const double* f) const {
    Means means;
    Four of_even{};
    Four of_odd{};
    TERCET_UNROLL
    for (int j = 1; j <= middle; ++j) {
      const double left = f[j] / 2;
      const double right = f[cell_points - 1 - j] / 2;
      means.value += weight[j] * (left + right);
      means.magnitude += weight[j] * (std::abs(left) + std::abs(right));
      for (int k = 0; k < 4; ++k) {
        of_even[k] += even[j][k] * (left + right);
        of_odd[k] += odd[j][k] * (left - right);
      }
    }
    const double at_low = std::isfinite(f[0]) ? std::abs(f[0] - of_even[3] - of_odd[3]) : 0;
    const double at_high =
        std::isfinite(f[cell_points - 1]) ? std::abs(f[cell_points - 1] - of_even[3] + of_odd[3]) : 0;
    means.error = std::abs(of_even[0]) + std::abs(of_even[1]) + std::abs(of_odd[0]) + std::abs(of_odd[1]) +
                  (2 * node[1] * (at_low + at_high));
    means.halfway = std::abs(of_even[2]) + std::abs(of_odd[2]);
    return means;
  }

  /// Takes samples from the positions `at`, where rounding put the nodes, to the nodes themselves.
  KOKKOS_FUNCTION void move_to_nodes(const Samples& at, double* f) const {
    constexpr int end = cell_points - 1;
    Samples taken{};
    Samples barycentric{};
    for (int j = 1; j < end; ++j) {
      double product = 1;
      for (int k = 1; k < end; ++k) product *= k == j ? 1 : at[j] - at[k];
      barycentric[j] = 1 / product;
      taken[j] = f[j];
    }
    for (int j = 1; j < end; ++j) {
      if (position(j) == at[j]) continue;
      double total = 0;
      for (int k = 1; k < end; ++k) total += barycentric[k] / (position(j) - at[k]);
      double change = 0;
      for (int k = 1; k < end; ++k) {
        change += barycentric[k] / ((position(j) - at[k]) * total) * (taken[k] - taken[j]);
      }
      f[j] += change;
    }
  }
};

}  // namespace tercet::detail::quadrature
