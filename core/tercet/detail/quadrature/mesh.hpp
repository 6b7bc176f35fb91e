/// \file
/// The cells from which an adaptive integral starts.
#pragma once

#include <tercet/detail/quadrature/cell.hpp>

#include <cmath>

namespace tercet::detail::quadrature {

struct Domain {
  static constexpr int most_poles = 8;

  double low;
  double high;
  int pole_count = 0;
  Kokkos::Array<double, most_poles> poles{};  ///< Inside, in ascending order. They are made edges.
};

/// Zero is an edge if it lies inside, since that is where integrands peak or divide by zero. Each side of it
/// has equal cells if it is finite. Otherwise they grow with the distance, and the last reaches to infinity.
struct Mesh : Domain {
  Index cells = 0;  ///< At least 4.
  Precision precision{};

  /// One of `cells + pole_count`.
  TERCET_FUNCTION Cell operator[](Index i) const {
    Cell cell{edge(i), edge(i + 1), 0, infinity};
    cell.method = Method::first_look;
    return cell;
  }

 private:
  /// Merges the poles with the other edges.
  TERCET_FUNCTION double edge(Index i) const {
    double x = clear_edge(i);
    for (int k = 1; k <= pole_count && k <= i; ++k) x = lesser(x, greater(clear_edge(i - k), poles[k - 1]));
    return x;
  }

  /// An edge that would leave no room for a pole's tail moves onto the pole.
  TERCET_FUNCTION double clear_edge(Index i) const {
    const double x = plain_edge(i);
    if (i == 0 || i >= cells) return x;
    for (int k = 0; k < pole_count; ++k) {
      if (std::abs(x - poles[k]) < 2 * precision.tail_width(poles[k])) return poles[k];
    }
    return x;
  }

  TERCET_FUNCTION double plain_edge(Index i) const {
    const double origin = lesser(greater(0.0, low), high);
    const Index left = cells_left_of_origin();
    if (i >= cells) return high;
    return i < left ? outward(origin, low, left - i, left) : outward(origin, high, i - left, cells - left);
  }

  TERCET_FUNCTION Index cells_left_of_origin() const {
    if (low >= 0) return 0;
    if (high <= 0) return cells;
    if (low == -infinity || high == infinity) return cells / 2;
    const auto share = static_cast<Index>(std::rint(static_cast<double>(cells) / (1 - (high / low))));
    return lesser(greater(share, Index{1}), cells - 1);
  }

  /// Edge `k` of `count` from `origin` to `end`.
  TERCET_FUNCTION double outward(double origin, double end, Index k, Index count) const {
    if (k == count) return end;
    const auto steps = static_cast<double>(k);
    if (std::isfinite(end)) {
      return precision.rounded(origin + ((end - origin) * (steps / static_cast<double>(count))));
    }
    const double unit = greater(1.0, 0x1p16 * precision.grain(origin));
    const double reach = precision.is_float ? 12 : 20;
    return precision.rounded(
        origin + std::copysign(unit * std::sinh(reach * steps / static_cast<double>(count - 1)), end));
  }
};

}  // namespace tercet::detail::quadrature
