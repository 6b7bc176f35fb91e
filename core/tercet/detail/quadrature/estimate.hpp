/// \file
/// Where a cell is sampled, and what its samples say of its integral.
#pragma once

#include <tercet/detail/lines.hpp>
#include <tercet/detail/quadrature/cell.hpp>
#include <tercet/detail/quadrature/kronrod.hpp>
#include <tercet/detail/quadrature/power_law.hpp>
#include <tercet/detail/quadrature/tail.hpp>

#include <cmath>

namespace tercet::detail::quadrature {

struct Estimator {
  Kronrod rule;
  Precision precision;

  TERCET_FUNCTION void place(const Cell& cell, double* x) const {
    if (cell.method >= Method::power_law || cell.is_unbounded()) {
      for (int j = 0; j <= last; ++j) x[j] = far_point(cell, j);
    } else {
      TERCET_UNROLL
      for (int j = 0; j <= Kronrod::middle; ++j) {
        x[last - j] = near_point(cell, last - j);
        x[j] = near_point(cell, j);
      }
    }
  }

  /// Completes `cell` from the integrand's values at its points. Returns what its error would be if its
  /// roughness is not noise, or 0.
  TERCET_FUNCTION double assess(Cell& cell, double* f) const {
    if (cell.method >= Method::power_law) {
      const bool is_law = cell.method == Method::power_law;
      cell.has_gap = !is_law && fill_gap(cell, f);
      const Estimate estimate = is_law ? PowerLaw::estimate(cell, f, precision) : extrapolate(cell, f);
      cell.value = estimate.value;
      cell.magnitude = std::abs(estimate.value);
      cell.error = estimate.error;
      // What is left of the samples of a tail with a gap follows no law.
      if (cell.has_gap) cell.error = cell.magnitude = add_up_magnitudes(cell, f);
      cell.noise = estimate.is_noise ? estimate.error : 0;
      cell.is_open = is_law && !estimate.is_noise;
    } else if (!cell.is_unbounded() && cell.high - cell.low <= 4 * grain(cell)) {
      enclose(cell, f);
    } else {
      return apply_rule(cell, f);
    }
    return 0;
  }

 private:
  static constexpr int last = cell_points - 1;
  /// Enough for a pole as strong as |x|^-0.99, most of whose integral lies between two nodes.
  static constexpr double most_caution = 1024;

  TERCET_FUNCTION double grain(const Cell& cell) const {
    return precision.grain(greater(-cell.low, cell.high));
  }

  TERCET_FUNCTION double near_point(const Cell& cell, int j) const {
    const double width = cell.high - cell.low;
    return precision.rounded(j <= Kronrod::middle ? cell.low + (width * rule.node[j])
                                                  : cell.high - (width * rule.node[last - j]));
  }

  /// Never infinite. A cell from X to infinity is one from 1 to 0 in t = X / x.
  KOKKOS_FUNCTION double far_point(const Cell& cell, int j) const {
    if (cell.method == Method::power_law) {
      return cell.singular_edge() +
             (cell.inward() * (cell.high - cell.low) * PowerLaw::probe(cell, j, precision));
    }
    if (cell.method == Method::tail) {
      const double offset = cell.inward() * probe_distance(cell, lesser(j, int{tail_octaves}));
      return precision.rounded(cell.is_unbounded() ? -offset : cell.singular_edge() + offset);
    }
    const double t = reciprocal(cell, j);
    return precision.rounded((cell.high == infinity ? cell.low : cell.high) / (t == 0 ? 1 : t));
  }

  TERCET_FUNCTION double reciprocal(const Cell& cell, int j) const {
    return rule.position(cell.high == infinity ? last - j : j);
  }

  /// For a cell so narrow that every number in it has been sampled.
  KOKKOS_FUNCTION void enclose(Cell& cell, double* f) const {
    const double width = cell.high - cell.low;
    cell.error = 0;
    cell.has_gap = width > 0 && (cell.has_gap || count_finite(f) == 0) && fill_gap(cell, f);
    if (width == 0) return;
    double least = infinity;
    double most = -infinity;
    double caution = 4;
    for (int j = 0; j <= last; ++j) {
      if (std::isfinite(f[j])) {
        least = lesser(least, f[j]);
        most = greater(most, f[j]);
      } else {
        cell.pole = near_point(cell, j);
        if (std::isinf(f[j])) caution = most_caution;
      }
    }
    cell.value = width * ((least / 2) + (most / 2));
    cell.error = caution * width * (cell.pole == infinity ? most - least : greater(most, -least));
    cell.magnitude = std::abs(cell.value);
    if (cell.has_jump && cell.pole == infinity) place_jump(cell, f);
  }

  /// A jump is known to lie between two neighbouring numbers, and no better.
  KOKKOS_FUNCTION void place_jump(Cell& cell, const double* f) const {
    cell.value = 0;
    cell.error = 0;
    for (int j = 0; j < last; ++j) {
      const double step = near_point(cell, j + 1) - near_point(cell, j);
      cell.value += step * ((f[j] / 2) + (f[j + 1] / 2));
      cell.error += step * std::abs(f[j + 1] - f[j]);
    }
    cell.noise = cell.error;
  }

  /// Whether one step between samples is nearly all their variation, or two halves of one, as `sign` has.
  /// Beside a pole, the next is like it.
  KOKKOS_FUNCTION static bool shows_jump(const double* f) {
    double largest = 0;
    double second = 0;
    double total = 0;
    for (int j = 0; j < last; ++j) {
      const double step = std::abs(f[j + 1] - f[j]);
      second = greater(second, lesser(largest, step));
      largest = greater(largest, step);
      total += step;
    }
    const bool has_halves = second > 0.49 * total && std::abs(f[last] - f[0]) > 0.99 * total;
    return largest > 0.99 * total || has_halves;
  }

  TERCET_FUNCTION static int count_finite(const double* f) {
    int count = 0;
    for (int j = 0; j <= last; ++j) count += std::isfinite(f[j]) ? 1 : 0;
    return count;
  }

  /// Sets the samples that are not finite to 0, and names one as the pole: if it can, beside a finite one.
  /// Returns whether there were any.
  KOKKOS_FUNCTION bool fill_gap(Cell& cell, double* f) const {
    const bool starts_finite = std::isfinite(f[cell.low == -infinity ? 1 : 0]);
    int first = -1;
    int end = 0;
    for (int j = 0; j <= last; ++j) {
      if (std::isfinite(f[j])) continue;
      f[j] = 0;
      if (cell.is_unbounded() && cell.method != Method::tail && reciprocal(cell, j) == 0) continue;
      if (first < 0) first = end = j;
      if (j == end) ++end;
    }
    if (first < 0) return false;
    const int j = starts_finite || (end >= last && cell.high > 0) ? first : end - 1;
    cell.pole = cell.is_unbounded() || cell.method == Method::tail ? far_point(cell, j) : near_point(cell, j);
    return true;
  }

  TERCET_FUNCTION double apply_rule(Cell& cell, double* f) const {
    const double parent_error = cell.error;
    const double width = cell.is_unbounded() ? change_variable(cell, f) : cell.high - cell.low;
    cell.error = infinity;
    cell.is_open = true;

    cell.has_gap = cell.has_gap && fill_gap(cell, f);
    Means means = rule.apply(f);
    if (!std::isfinite(means.magnitude) && has_bad_stretch(cell, f)) {
      cell.has_gap = fill_gap(cell, f);
      means = rule.apply(f);
    }
    cell.singular = singular_side(cell, f);
    // One bad point, such as 0 / 0, is left behind by splitting.
    if (!std::isfinite(means.magnitude)) return 0;
    cell.has_jump = width <= 64 * grain(cell) && !cell.is_unbounded() && (cell.has_jump || shows_jump(f));
    // What the rounding of x can do to the mean.
    const double jitter = cell.is_unbounded() ? 0 : grain(cell) / width * variation(f);
    const double rounding = precision.epsilon() * means.magnitude;
    if (4 * rounding < means.error && means.error < 4 * jitter && is_coarsely_spaced(cell)) {
      means = apply_at_rounded_nodes(cell, f);
    }
    cell.value = width * means.value;
    cell.magnitude = width * means.magnitude;
    // The integrand grows until it overflows, as its errors would in the cells around.
    if (cell.has_gap && means.magnitude > 0x1p1000) cell.value = not_a_number;

    // A cell that does not resolve the integrand may hold far more than its samples show.
    const double doubt = means.error > 0 ? means.error / means.magnitude : 0;
    if (has_no_bound(cell, f, doubt)) return 0;
    const double caution = greater(1.0, lesser(1e3 * doubt, double{most_caution}));
    cell.error = width * ((caution * means.error) + (2 * rounding));
    const bool is_jitter = caution == 1 && !cell.has_jump && means.error < 16 * jitter;
    const bool has_stalled = is_jitter && cell.error > parent_error / (4 * children);
    cell.is_open = means.error > 8 * rounding && !has_stalled;
    cell.noise = has_stalled ? width * means.error : 0;

    // On top of a smooth part, a pole shows in coefficients that do not fall.
    if (is_jitter || means.error <= 64 * rounding || std::isnan(f[0]) || std::isnan(f[last])) return 0;
    return width * means.error * lesser(1e3 * means.error / means.halfway, double{most_caution});
  }

  TERCET_FUNCTION static Singular singular_side(const Cell& cell, const double* f) {
    if (cell.is_unbounded()) return cell.high == infinity ? Singular::high : Singular::low;
    if (std::isfinite(f[0]) == std::isfinite(f[last])) return Singular::neither;
    return std::isfinite(f[0]) ? Singular::high : Singular::low;
  }

  /// Whether the cell must be split however small its samples are.
  TERCET_FUNCTION bool has_no_bound(const Cell& cell, const double* f, double doubt) const {
    // This may be the flank of a peak that the first look missed.
    if (cell.method == Method::first_look && doubt > 1e-4) return true;
    // An infinite edge beside smooth samples has yet to show how strong it is.
    if (!cell.is_unbounded() && (std::isinf(f[0]) || std::isinf(f[last])) && doubt < 1e-6) return true;
    return may_diverge({f, 1}) || may_diverge({f + last, -1});
  }

  /// Returns the factor that stands for the width.
  KOKKOS_FUNCTION double change_variable(const Cell& cell, double* f) const {
    for (int j = 0; j <= last; ++j) f[j] /= reciprocal(cell, j) * reciprocal(cell, j);
    return lesser(std::abs(cell.low), std::abs(cell.high));
  }

  KOKKOS_FUNCTION bool has_bad_stretch(const Cell& cell, const double* f) const {
    const int end = cell.high == infinity ? last - 1 : last;
    for (int j = cell.low == -infinity ? 1 : 0; j < end; ++j) {
      const bool is_wide =
          cell.is_unbounded() || near_point(cell, j + 1) - near_point(cell, j) > 4 * grain(cell);
      if (is_wide && !std::isfinite(f[j]) && !std::isfinite(f[j + 1])) return true;
    }
    return false;
  }

  TERCET_FUNCTION static double variation(const double* f) {
    double total = 0;
    TERCET_UNROLL
    for (int j = 1; j < last - 2; j += 2) total += std::abs(f[j + 2] - f[j]);
    return total;
  }

  /// Whether the cell holds few numbers, yet enough for its nodes to be distinct.
  TERCET_FUNCTION bool is_coarsely_spaced(const Cell& cell) const {
    const double grains = (cell.high - cell.low) / grain(cell);
    return 128 <= grains && grains < (precision.is_float ? 0x1p15 : 0x1p38);
  }

  KOKKOS_FUNCTION Means apply_at_rounded_nodes(const Cell& cell, double* f) const {
    Samples at{};
    for (int j = 0; j <= last; ++j) at[j] = (near_point(cell, j) - cell.low) / (cell.high - cell.low);
    rule.move_to_nodes(at, f);
    return rule.apply(f);
  }

  /// Whether the samples rise toward a singular edge, `f[0]`, about as 1 / x does or faster. No bound follows
  /// then, however small they are. Differences show such a part beside a larger, smooth one, but beside a
  /// removable 0 / 0 they show only rounding errors.
  TERCET_FUNCTION bool may_diverge(Line<const double> f) const {
    if (std::isfinite(f[0])) return false;
    if (std::abs(f[1]) * rule.node[1] > 0.9 * std::abs(f[2]) * rule.node[2]) return true;
    const double step = std::abs(f[1] - f[2]);
    return std::isinf(f[0]) && step > 7.5 * std::abs(f[2] - f[3]) &&
           step > 64 * precision.epsilon() * std::abs(f[1]);
  }
};

}  // namespace tercet::detail::quadrature
