/// \file
/// What the form of a formula in x, u, u', u'' and tables says of it. Free of Kokkos.
#pragma once

#include <tercet/formula.hpp>

#include <cstdint>
#include <vector>

namespace tercet::detail::ode {

/// How it depends on the unknown, which is u, u' and u''.
enum class Dependence : std::uint8_t { none, linear_with_constants, linear, nonlinear };

struct Analysis {
  Dependence dependence = Dependence::none;
  bool has_x = false;
  /// Where a comparison, `sign`, `abs`, `min` or `max` of something that is linear in x changes sides.
  std::vector<double> jumps;
  std::vector<double> kinks;
  /// The zeros of such things that go into other functions, as in exp(-(x - 700)^2).
  std::vector<double> suspects;
};

Analysis analyse(const Formula& compiled);

}  // namespace tercet::detail::ode
