/// \file
/// The guess that near a singular edge the integrand is a power of the distance d, times a smooth function.
///
/// Most are, and one cell then does the work of many rounds. It also serves where refining cannot: near the
/// edge, 1 / sqrt(cos(x) - cos(a)) is mostly rounding error, and 1 / sqrt(exp(x) - 1) is infinite. The law is
/// fitted far from the edge, and then checked all the way to it. If it does not hold, the cell is split.
#pragma once

#include <tercet/detail/quadrature/cell.hpp>

#include <cmath>

namespace tercet::detail::quadrature {

class PowerLaw {
 public:
  /// Probe `j` as a fraction of the width: first by octaves, then in the widest gaps, then down to the edge.
  KOKKOS_FUNCTION static double probe(const Cell& cell, int j, Precision precision) {
    constexpr int first_deep = terms + 5;
    if (j <= terms) return std::ldexp(1.0, -j);
    if (j < first_deep) return j == terms + 1 ? 0.375 : (j - terms + 3) / 8.0;
    const int octaves =
        lesser(std::ilogb(cell.high - cell.low) - std::ilogb(precision.nearest(cell.singular_edge())), 1000);
    const double depth = static_cast<double>(j - first_deep + 1) / (cell_points - first_deep);
    return std::ldexp(1.0, -(j - 4 + static_cast<int>((octaves - cell_points + 5) * depth * depth * depth)));
  }

  KOKKOS_FUNCTION static Estimate estimate(const Cell& cell, const double* f, Precision precision) {
    const PowerLaw law(f, 0);
    const double width = cell.high - cell.low;
    const double value = law.integral();
    const double grain = precision.grain(cell.singular_edge()) / width;
    double error = (4 * std::abs(value - PowerLaw(f, 1).integral())) +
                   (16 * (grain + (4 * precision.epsilon())) * std::abs(value));

    // How far rounding can move x. An integrand that turns infinite or NaN early has lost x in a larger sum.
    int sliver = cell_points;
    while (sliver > terms + 5 && !std::isfinite(f[sliver - 1])) --sliver;
    const double lost = sliver < cell_points ? 4 * probe(cell, sliver - 1, precision) : 0;
    const bool has_sliver = 0 < lost && lost < 0x1p-16;
    const double blur = has_sliver ? lost : grain;
    const double power = law.exponent_ + 1;
    double reach = 1;
    for (int j = terms; j < cell_points; ++j) {
      const double u = probe(cell, j, precision);
      const double expected = law.at(u);
      const double misfit = std::abs(f[j] - expected) - (8 * blur / u * std::abs(expected));
      // A misfit may hold from the edge to the probe before.
      const bool fits = misfit <= 0 || (u < blur && !std::isfinite(f[j]));
      if (!fits) {
        error += misfit * u * std::pow(greater(reach / u, 2.0), power) / power;
      }
      reach = lesser(reach, u);
    }
    if (power <= 0 || !std::isfinite(error)) return {};
    // Nearer the sliver, the integrand has fewer digits still.
    return {width * value, width * error, has_sliver && error < 0x1p12 * blur * std::abs(value)};
  }

 private:
  static constexpr int terms = 5;

  /// Takes the exponent from the probes from `first` on.
  KOKKOS_FUNCTION PowerLaw(const double* f, int first) {
    Kokkos::Array<double, terms - 1> ratio{};
    for (int j = 0; j < terms - 1; ++j) ratio[j] = f[first + j + 1] / f[first + j];
    // Richardson's extrapolation, to d = 0.
    for (int order = 1; order < terms - 1; ++order) {
      for (int j = 0; j + order < terms - 1; ++j) {
        ratio[j] = ratio[j + 1] + ((ratio[j + 1] - ratio[j]) / (std::ldexp(1.0, order) - 1));
      }
    }
    exponent_ = -std::log2(ratio[0]);

    // The smooth part's divided differences, and from those its coefficients.
    const auto node = [](int j) { return std::ldexp(1.0, -j); };
    for (int j = 0; j < terms; ++j) smooth_[j] = f[j] * std::exp2(exponent_ * j);
    for (int order = 1; order < terms; ++order) {
      for (int j = terms - 1; j >= order; --j)
        smooth_[j] = (smooth_[j] - smooth_[j - 1]) / (node(j) - node(j - order));
    }
    for (int k = terms - 2; k >= 0; --k) {
      for (int j = k; j < terms - 1; ++j) smooth_[j] -= node(k) * smooth_[j + 1];
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION double at(double u) const {
    double total = 0;
    for (int j = terms - 1; j >= 0; --j) total = (total * u) + smooth_[j];
    return total * std::pow(u, exponent_);
  }

  [[nodiscard]] KOKKOS_FUNCTION double integral() const {
    double total = 0;
    for (int j = terms - 1; j >= 0; --j) total += smooth_[j] / (exponent_ + 1 + j);
    return total;
  }

  double exponent_ = 0;
  Kokkos::Array<double, terms> smooth_{};
};

}  // namespace tercet::detail::quadrature
