/// \file
/// Families of integrals with closed forms, after Lyness and Kaganove. No member may claim a tolerance that
/// it missed, and those of most families must all meet it.
#include <gtest/gtest.h>
#include <tercet/quadrature.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "support/vectors.hpp"

namespace test {
namespace {

using tercet::Index;
using Long = long double;

enum class Family : std::uint8_t {
  pole,
  weak_pole,
  one_sided_pole,
  cusp,
  logarithm,
  jump,
  small_jump,
  jump_by_an_edge,
  sign,
  kink,
  lorentzian,
  gaussian,
  box,
  chirp,
  growing_wave,
  noisy,
  low_end,
  high_end,
  log_at_end,
  both_ends,
  near_end,
  log_decay,
  // The rest run to infinity,
  slow_tail,
  log_tail,
  gamma,
  peak_on_a_tail,
  // and this from minus infinity too.
  far_peak
};

/// Member i has the parameters c and u in (0, 1), from two sequences that fill the square evenly.
template <class Real>
struct Members {
  Family family;

  KOKKOS_FUNCTION static Real fraction(double step, Index i) {
    return static_cast<Real>(std::fmod(step * static_cast<double>(i + 1), 1.0));
  }
  KOKKOS_FUNCTION static Real c_of(Index i) { return fraction(0.7548776662466927, i); }
  KOKKOS_FUNCTION static Real u_of(Index i) { return fraction(0.5698402909980532, i); }
  /// From 1 down to 2^-`bits`.
  KOKKOS_FUNCTION static Real small(Real u, int bits) {
    return std::ldexp(Real{1}, -static_cast<int>(u * bits));
  }
  /// Beside an edge of the first 178 cells, the limits included.
  KOKKOS_FUNCTION static Real by_edge(Index i) {
    const Real offset = small(u_of(i), 40) / 1000;
    return (static_cast<Real>(i / 2 % 178 + i % 2) / 178) + (i % 2 == 0 ? offset : -offset);
  }

  KOKKOS_FUNCTION Real operator()(Real x, Index i) const {
    const Real c = c_of(i);
    const Real u = u_of(i);
    const Real d = x - c;
    const Real far = 4096 * (c - Real{0.5});
    const Real power = -Real{0.875} * u;
    switch (family) {
      case Family::pole:
        return std::pow(std::abs(d), power);
      case Family::weak_pole:
        return std::exp(x) + (std::pow(std::abs(d), power) / 65536);
      case Family::one_sided_pole:
        return d > 0 ? std::pow(d, -u) : 0;
      case Family::cusp:
        return std::pow(std::abs(d), 2 * u);
      case Family::logarithm:
        return std::log(std::abs(d));
      case Family::jump:
        return d > 0 ? std::exp(u * x) : 0;
      case Family::small_jump:
        return d > 0 ? 1 + small(u, 23) : 1;
      case Family::jump_by_an_edge:
        return x > by_edge(i) ? 1 : 0;
      case Family::sign:
        return d / std::abs(d);
      case Family::kink:
        return std::exp(-4 * u * std::abs(d));
      case Family::lorentzian:
        return small(u, 14) / (d * d + small(u, 14) * small(u, 14));
      case Family::gaussian:
        return 1 + std::exp(-(8000 * d) * (8000 * d));
      case Family::box:
        return 0 < d && d < Real{1} / 2000 ? 1 : 0;
      case Family::chirp:
        return 2 * d * std::cos(1024 * u * d * d);
      case Family::growing_wave:
        return 16384 * x * std::sin(4096 * u * x);
      case Family::noisy:
        return (std::exp(u * x) + 16384) - 16384;
      case Family::low_end:
        return std::pow(x, power) + c;
      case Family::high_end:
        return std::pow(1 - x, power) * (x + c);
      case Family::log_at_end:
        return std::pow(1 - x, -u / 2) * std::log(1 - x);
      case Family::both_ends:
        return std::pow(x * (1 - x), power);
      case Family::near_end:
        return std::pow(x + small(c, 100), -u);
      case Family::log_decay:
        return std::pow(1 - std::log(x), -1 - 4 * u) / x;
      case Family::slow_tail:
        return std::pow(1 + x, -2 - power);
      case Family::log_tail:
        return std::pow(1 + std::log1p(x), -1 - 4 * u) / (1 + x);
      case Family::gamma:
        return std::pow(x, power) * std::exp(-c * x);
      case Family::peak_on_a_tail:
        return (1 / (1 + x * x)) + std::exp(-(x - 400 * c) * (x - 400 * c));
      case Family::far_peak:
        return std::exp(-(x - far) * (x - far));
    }
    return 0;
  }

  [[nodiscard]] Long integral(Index i) const {
    const Long c = c_of(i);
    const Long u = u_of(i);
    const Long p = 1 + static_cast<Long>(-Real{0.875} * u_of(i));
    const Long root_pi = std::sqrt(std::acos(-1.0L));
    const auto both_sides = [&](Long q) { return (std::pow(c, q) + std::pow(1 - c, q)) / q; };
    switch (family) {
      case Family::pole:
        return both_sides(p);
      case Family::weak_pole:
        return std::expm1(1.0L) + (both_sides(p) / 65536);
      case Family::one_sided_pole:
        return std::pow(1 - c, 1 - u) / (1 - u);
      case Family::cusp:
        return both_sides(1 + 2 * u);
      case Family::logarithm:
        return (c * std::log(c)) + ((1 - c) * std::log(1 - c)) - 1;
      case Family::jump:
        return (std::expm1(u) - std::expm1(u * c)) / u;
      case Family::small_jump:
        return 1 + ((1 - c) * small(u_of(i), 23));
      case Family::jump_by_an_edge:
        return 1.0L - by_edge(i);
      case Family::sign:
        return 1 - (2 * c);
      case Family::kink:
        return -(std::expm1(-4 * u * c) + std::expm1(-4 * u * (1 - c))) / (4 * u);
      case Family::lorentzian:
        return std::atan(c / small(u_of(i), 14)) + std::atan((1 - c) / small(u_of(i), 14));
      case Family::gaussian:
        return 1 + (root_pi / 16000 * (std::erf(8000 * c) + std::erf(8000 * (1 - c))));
      case Family::box:
        return std::fmin(1 - c, Real{1} / 2000);
      case Family::chirp:
        return (std::sin(1024 * u * (1 - c) * (1 - c)) - std::sin(1024 * u * c * c)) / (1024 * u);
      case Family::growing_wave: {
        const Long k = 4096 * u;
        return 16384 * (std::sin(k) - (k * std::cos(k))) / (k * k);
      }
      case Family::noisy:
        return std::expm1(u) / u;
      case Family::low_end:
        return (1 / p) + c;
      case Family::high_end:
        return ((1 + c) / p) - (1 / (1 + p));
      case Family::log_at_end:
        return -1 / ((1 - u / 2) * (1 - u / 2));
      case Family::both_ends:
        return std::tgamma(p) * std::tgamma(p) / std::tgamma(2 * p);
      case Family::near_end: {
        const Long gap = small(c_of(i), 100);
        return (std::pow(1 + gap, 1 - u) - std::pow(gap, 1 - u)) / (1 - u);
      }
      case Family::log_decay:
      case Family::log_tail:
        return 1 / (4 * u);
      case Family::slow_tail:
        return 1 / p;
      case Family::gamma:
        return std::tgamma(p) / std::pow(c, p);
      case Family::peak_on_a_tail:
        return (root_pi * root_pi / 2) + (root_pi / 2 * (1 + std::erf(400 * c)));
      case Family::far_peak:
        return root_pi;
    }
    return 0;
  }
};

/// Returns how many members report a failure.
template <class Real>
Index failures(Family family, double tolerance, Index count) {
  constexpr Real infinity = std::numeric_limits<Real>::infinity();
  const Members<Real> members{family};
  const Kokkos::View<tercet::Integral<Real>*> results("results", count);
  const tercet::Status status = tercet::integrate(Exec{}, members, family == Family::far_peak ? -infinity : 0,
                                                  family >= Family::slow_tail ? infinity : 1, results,
                                                  {tolerance, tolerance, 4096, 100000});
  Index i = 0;
  for (const auto& result : to_vector<tercet::Integral<Real>>(results)) {
    const Long exact = members.integral(i++);
    if (!result.status) continue;
    EXPECT_LE(std::abs(result.value - exact), tolerance * (1 + std::abs(exact)))
        << "member " << i - 1 << " of family " << static_cast<int>(family) << " at " << tolerance;
  }
  return status.failed_lines;
}

/// Part of these integrals lies where no double can sample, and follows no law that is extrapolated.
bool is_beyond_reach(Family family) {
  return family == Family::one_sided_pole || family == Family::log_decay || family == Family::log_tail;
}

std::vector<Family> all_families() {
  std::vector<Family> all;
  for (int k = 0; k <= static_cast<int>(Family::far_peak); ++k) all.push_back(static_cast<Family>(k));
  return all;
}

TEST(QuadratureFamilies, DoubleMeetsTheToleranceOrSaysSo) {
  for (const Family family : all_families()) {
    for (const double tolerance : {1e-3, 1e-6, 1e-10}) {
      const Index count = family == Family::jump_by_an_edge ? 356 : 100;
      const Index failed = failures<double>(family, tolerance, count);
      if (is_beyond_reach(family)) continue;
      // A few waves all but cancel, to an integral whose tolerance lies below their rounding errors.
      EXPECT_LE(failed, family == Family::growing_wave && tolerance < 1e-6 ? 10 : 0)
          << "family " << static_cast<int>(family) << " at " << tolerance;
    }
  }
}

TEST(QuadratureFamilies, FloatMeetsTheToleranceOrSaysSo) {
  for (const Family family : all_families()) {
    if (family == Family::noisy || family == Family::growing_wave) continue;  // They have three digits.
    for (const double tolerance : {1e-2, 1e-5}) {
      EXPECT_LT(failures<float>(family, tolerance, 50), 50) << "family " << static_cast<int>(family);
    }
  }
  for (const Family family : {Family::cusp, Family::logarithm, Family::jump, Family::sign, Family::kink,
                              Family::gaussian, Family::box, Family::low_end, Family::gamma}) {
    EXPECT_EQ(failures<float>(family, 1e-5, 50), 0) << "family " << static_cast<int>(family);
  }
}

}  // namespace
}  // namespace test
