/// \file
/// The integral over the last sliver before a singular edge, or beyond the horizon.
///
/// Between 1 and the number before it lies 2e-8 of the integral of 1 / sqrt(1 - x), where no rule can put a
/// node. That part has to be extrapolated, but no more is: everything that can be sampled has been.
///
/// With d the distance from the edge, or x itself far out, the integral is that of m = f d over log d. Probe
/// k is k octaves nearer the edge than probe 0. If f is a power of d, m is a geometric sequence; if it is a
/// sum of two, or a power times log d, m obeys a recurrence of three terms. Each law is fitted to every run
/// of neighbouring probes, and the error is judged by how far the runs disagree.
#pragma once

#include <tercet/detail/quadrature/cell.hpp>

#include <cmath>

namespace tercet::detail::quadrature {

/// Of what a law gives, and of the ratio between successive m in its slowest part. NaN if it diverges.
struct Fit {
  double value;
  double ratio;
};

TERCET_FUNCTION double probe_distance(const Cell& cell, int k) {
  return cell.is_unbounded() ? std::ldexp(std::abs(cell.regular_edge()), k)
                             : std::ldexp(cell.high - cell.low, -k);
}

/// The integral of z^t over t from `-k` to infinity, with t in octaves.
TERCET_FUNCTION double octaves_from(double z, int k) {
  return 0 < z && z < 1 ? -std::pow(z, static_cast<double>(-k)) / std::log(z) : not_a_number;
}

TERCET_FUNCTION Fit fit_one_power(const Samples& m, int k) {
  const double ratio = m[k + 1] / m[k];
  return {m[k] * octaves_from(ratio, k), ratio};
}

TERCET_FUNCTION Fit fit_two_powers(const Samples& m, int k) {
  const double r1 = m[k + 1] / m[k];
  const double r2 = m[k + 2] / m[k];
  const double r3 = m[k + 3] / m[k];
  // The two ratios are mean ± gap. With a logarithm they coincide, and rounding decides the sign of gap².
  const double mean = (r3 - (r1 * r2)) / (r2 - (r1 * r1)) / 2;
  const double square = r2 - (2 * mean * r1) + (mean * mean);
  const double gap = std::sqrt(greater(std::abs(square), 0x1p-44));
  const double slow = octaves_from(mean + gap, k);
  const double fast = octaves_from(mean - gap, k);
  return {m[k] * (((slow + fast) / 2) + ((slow - fast) / (2 * gap) * (r1 - mean))), mean + gap};
}

TERCET_FUNCTION Estimate extrapolate_powers(const Samples& m, int powers) {
  const auto fit = [&](int k) { return powers == 1 ? fit_one_power(m, k) : fit_two_powers(m, k); };
  const int runs = tail_octaves + 2 - (2 * powers);
  const Fit nearest = fit(runs - 1);
  double spread = 0x1p-50 * std::abs(nearest.value);
  for (int k = 0; k < runs - 1; ++k) {
    const double difference = std::abs(fit(k).value - nearest.value);
    if (!std::isfinite(difference)) return {};
    spread = greater(spread, difference);
  }
  // A drift goes on for as many octaves as the tail takes to decay.
  const double drift = 1 + (4 * octaves_from(nearest.ratio, 0) / runs);
  return {nearest.value, 2 * drift * spread};
}

/// For samples that obey no law, but at least fade.
TERCET_FUNCTION Estimate add_up(const Samples& m) {
  Estimate tail{-m[0] / 2, 0};
  for (int k = 0; k <= tail_octaves; ++k) {
    tail.value += m[k];
    tail.error += 2 * std::abs(m[k]);
  }
  const double rest = std::abs(m[tail_octaves - 1]) + std::abs(m[int{tail_octaves}]);
  return rest <= tail.error / 32 ? tail : Estimate{};
}

/// A generous integral of |f| over the probes.
TERCET_FUNCTION double add_up_magnitudes(const Cell& cell, const double* f) {
  double total = 0;
  for (int k = 0; k <= tail_octaves; ++k) total += std::abs(f[k]) * probe_distance(cell, k);
  return total;
}

/// The error is infinite if the integral appears to diverge.
KOKKOS_INLINE_FUNCTION Estimate extrapolate(const Cell& cell, const double* f) {
  Samples m{};
  for (int k = 0; k <= tail_octaves; ++k) m[k] = f[k] * probe_distance(cell, k);
  Estimate best = add_up(m);
  // What fades toward an edge other than zero is in doubt only because x has few digits left there.
  const bool is_noise = best.error < infinity && !cell.is_unbounded() && cell.singular_edge() != 0;
  for (int powers = 1; powers <= 2; ++powers) {
    const Estimate tail = extrapolate_powers(m, powers);
    if (tail.error < best.error) best = tail;
  }
  const double octave = std::log(2.0);
  return {best.value * octave, best.error * octave, is_noise};
}

}  // namespace tercet::detail::quadrature
