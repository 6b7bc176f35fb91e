/// \file
/// One interval of an adaptive integral.
#pragma once

#include <tercet/detail/bounds.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/portable.hpp>
#include <tercet/detail/quadrature/precision.hpp>

#include <cmath>
#include <cstdint>

namespace tercet::detail::quadrature {

inline constexpr const char* label = "tercet::integrate";

/// The 21 nodes of the Gauss-Kronrod rule, and the two edges.
inline constexpr int cell_points = 23;
using Samples = Kokkos::Array<double, cell_points>;

/// A round costs several launches, so it gains three bits where bisection gains one.
inline constexpr int children = 8;

/// The edge at which the integrand is not finite, or which is itself infinite.
enum class Singular : std::uint8_t { neither, low, high };

enum class Method : std::uint8_t {
  first_look,  ///< The Gauss-Kronrod rule, on a cell of the initial mesh.
  rule,
  power_law,  ///< For the first child at a singular edge.
  tail,       ///< For the last.
};

struct Estimate {
  double value = 0;
  double error = infinity;
  bool is_noise = false;  ///< Whether the error is due to the rounding of x.
};

struct Cell {
  double low = 0;
  double high = 0;
  double value = 0;
  double error = 0;      ///< Until the cell has been sampled, its parent's.
  double magnitude = 0;  ///< The integral of |f|.
  double noise = 0;  ///< The part of the error that is due to the rounding of x, once splitting has stalled.
  double pole = infinity;  ///< A point where the integrand is not finite, once splitting has run into it.
  Singular singular = Singular::neither;
  Method method = Method::rule;
  bool is_open = false;  ///< Whether splitting can lower the error.
  /// Whether the integrand is not finite over a stretch, which counts as 0. Like the next, it is its parent's
  /// until the cell has been sampled.
  bool has_gap = false;
  bool has_jump = false;  ///< Known only of a cell that holds few numbers.

  TERCET_FUNCTION bool is_unbounded() const { return low == -infinity || high == infinity; }
  TERCET_FUNCTION double singular_edge() const { return singular == Singular::low ? low : high; }
  TERCET_FUNCTION double regular_edge() const { return singular == Singular::low ? high : low; }
  /// 1 if x grows away from the singular edge, else -1.
  TERCET_FUNCTION double inward() const { return singular == Singular::low ? 1 : -1; }
};

}  // namespace tercet::detail::quadrature
