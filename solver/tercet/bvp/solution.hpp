/// \file
/// What `bvp::solve` returns.
#pragma once

#include <tercet/bvp/options.hpp>
#include <tercet/detail/ode/mesh.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>

namespace tercet::detail::ode {

/// The values of a function at some nodes, and how to interpolate them.
template <class Memory>
struct Samples {
  double a = 0;
  double b = 0;
  Kokkos::View<double*, Memory> nodes;  ///< Empty if they are evenly spaced.
  Kokkos::View<double*, Memory> values;
  Kokkos::View<Index*, Memory>
      cuts;        ///< The nodes across which no polynomial reaches, with the first and last.
  int points = 0;  ///< That a polynomial passes through.
};

}  // namespace tercet::detail::ode

namespace tercet::bvp {

/// A solution as a function of x. Like a View, it is cheap to copy, can be used wherever `Memory` can be
/// read, and must go before Kokkos does.
template <class Memory>
class Curve {
 public:
  /// No nodes, and NaN everywhere.
  Curve() = default;
  explicit Curve(const detail::ode::Samples<Memory>& samples) : samples_(samples) {}

  /// u(x) and u'(x), which are NaN outside the interval. At a jump, u' is that on the right.
  KOKKOS_FUNCTION double operator()(double x) const { return jet(x).value; }
  KOKKOS_FUNCTION double derivative(double x) const { return jet(x).slope; }

  /// The count of nodes. The first is exactly a, and the last exactly b.
  KOKKOS_FUNCTION Index size() const { return static_cast<Index>(samples_.values.extent(0)); }
  KOKKOS_FUNCTION double node(Index i) const { return mesh().edge(i); }
  KOKKOS_FUNCTION double value(Index i) const { return samples_.values(i); }

  /// u at every node.
  [[nodiscard]] Kokkos::View<const double*, Memory> values() const { return samples_.values; }

  /// The same curve for the host, which shares the memory of this one if it can.
  [[nodiscard]] Curve<Kokkos::HostSpace> on_host() const {
    const auto mirror = [](const auto& view) {
      return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
    };
    return Curve<Kokkos::HostSpace>({samples_.a, samples_.b, mirror(samples_.nodes), mirror(samples_.values),
                                     mirror(samples_.cuts), samples_.points});
  }

 private:
  KOKKOS_FUNCTION detail::ode::Mesh mesh() const {
    return {samples_.a, samples_.b, size() - 1,
            samples_.nodes.extent(0) > 0 ? samples_.nodes.data() : nullptr};
  }

  /// By the polynomial through the nearest nodes between two cuts, which passes through the two around `x`.
  KOKKOS_FUNCTION detail::ode::Jet jet(double x) const {
    if (size() == 0 || !(samples_.a <= x && x <= samples_.b)) return {NAN, NAN};
    const detail::ode::Mesh grid = mesh();
    const Index interval = grid.interval_at(x);
    const Index* cuts = samples_.cuts.data();
    const Index piece = detail::ode::last_not_above(
        static_cast<Index>(samples_.cuts.extent(0)) - 1, [cuts](Index k) { return cuts[k]; }, interval);
    const Index available = cuts[piece + 1] - cuts[piece] + 1;
    const int count = available < samples_.points ? static_cast<int>(available) : samples_.points;
    Index first = interval + 1 - (count / 2);
    first = first + count > cuts[piece + 1] ? cuts[piece + 1] + 1 - count : first;
    first = first < cuts[piece] ? cuts[piece] : first;

    const double origin = grid.edge(interval);
    const double unit = grid.width(interval);
    const double* values = samples_.values.data();
    const auto place = [&](int j) {
      return grid.edges != nullptr ? (grid.edges[first + j] - origin) / unit
                                   : static_cast<double>(first + j - interval);
    };
    const detail::ode::Interpolant through(count, place, [&](int j) { return values[first + j]; });
    const detail::ode::Jet local = through((x - origin) / unit);
    const bool is_node = x == origin || x == samples_.b;
    return {is_node ? values[x == origin ? interval : interval + 1] : local.value, local.slope / unit};
  }

  detail::ode::Samples<Memory> samples_;
};

/// True if the problem was solved. If not, `u` has no nodes.
template <class Memory>
struct [[nodiscard]] Solution : Report {
  Curve<Memory> u;

  explicit operator bool() const { return static_cast<bool>(status); }
};

}  // namespace tercet::bvp
