/// \file
/// The kernels of a step of Newton's method for one problem. Each item is an interval or a row.
#pragma once

#include <tercet/detail/ode/problem.hpp>
#include <tercet/detail/ode/rows.hpp>

#include <cfloat>
#include <cmath>

namespace tercet::detail::ode {

/// The intervals from `first` on, and their points.
struct Slab {
  Mesh mesh;
  bool is_periodic{};
  Index first{};
  const double* unknowns{};
  double diffusion{};
  Points equation{};
  Points flux{};  ///< Without data if there is none.
};

/// Sets x, u and u' at the points. Notes u and u' at the two ends of the mesh in `ends`.
template <int P>
struct PlacePoints {
  Basis<P> basis;
  Slab slab;
  Jet* ends{};

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Interval interval = Interval::of(slab.mesh, slab.is_periodic, slab.first + k);
    typename Basis<P>::Values u{};
    typename Basis<P>::Values slope{};
    for (int j = 0; j <= P; ++j) u[j] = slab.unknowns[(interval.number * P) + j];
    basis.differentiate(basis.slope, u, 1 / interval.width, slope);
    const auto place = [&](const Points& points) {
      for (int j = 0; j <= P; ++j) {
        points.x()[(k * (P + 1)) + j] = interval.x(basis, j);
        points.argument(by_u)[(k * (P + 1)) + j] = u[j];
        points.argument(by_slope)[(k * (P + 1)) + j] = slope[j];
        points.argument(by_curvature)[(k * (P + 1)) + j] = 0;
      }
    };
    place(slab.equation);
    if (slab.flux.data != nullptr) place(slab.flux);
    if (interval.is_boundary[0]) ends[0] = {u[0], slope[0]};
    if (interval.is_boundary[1]) ends[1] = {u[P], slope[P]};
  }
};

/// Sets u'', or the derivative of the flux, once that has been evaluated.
template <int P>
struct PlaceCurvatures {
  Basis<P> basis;
  Slab slab;

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Index i = slab.first + k;
    const bool has_flux = slab.flux.data != nullptr;
    const double* from = has_flux ? slab.flux.values() + (k * (P + 1)) : slab.unknowns + (i * P);
    const double* lifts = slab.unknowns + points_of(slab.mesh.intervals, P) + (2 * i);
    typename Basis<P>::Values values{};
    typename Basis<P>::Values curvature{};
    for (int j = 0; j <= P; ++j) values[j] = from[j];
    curvatures_of(basis, slab.mesh.width(i), has_flux, values, lifts[0], lifts[1], curvature);
    for (int j = 0; j <= P; ++j)
      slab.equation.argument(by_curvature)[(k * (P + 1)) + j] = slab.diffusion * curvature[j];
  }
};

template <int P>
struct Condense {
  Basis<P> basis;
  Slab slab;
  Responses responses{};

  KOKKOS_FUNCTION void operator()(Index k) const {
    const Interval interval = Interval::of(slab.mesh, slab.is_periodic, slab.first + k);
    Terms<P> terms;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below.
    terms.has_flux = slab.flux.data != nullptr;
    for (int j = 0; j <= P; ++j) {
      const Index point = (k * (P + 1)) + j;
      terms.equation[j] = slab.equation.result(point);
      terms.equation[j].derivatives[by_curvature] *= slab.diffusion;
      terms.flux[j] = terms.has_flux ? slab.flux.result(point) : slab.equation.variable(by_slope, point);
    }
    for (int side = 0; side < 2; ++side)
      terms.lifts[side] = slab.unknowns[points_of(slab.mesh.intervals, P) + (2 * interval.number) + side];
    Condensation<P>(basis, interval, terms).store(responses);
  }
};

struct Assemble {
  System system;
  Responses responses;
  Conditions conditions;

  KOKKOS_FUNCTION void operator()(Index i) const { system.set(i, row_of(system, responses, conditions, i)); }
};

/// Holds the value at one end, in place of the condition there.
struct Pin {
  Assemble assemble;

  /// The right end, unless that alone has no lift. It may then be singular, and need its condition.
  KOKKOS_FUNCTION Index row() const {
    const System& system = assemble.system;
    const auto has_lift = [&](Index interval, int side) {
      return assemble.responses.get(interval, Responses::first_lift + side).by_rise != 0;
    };
    return system.is_periodic || (has_lift(0, 0) && !has_lift(system.rows - 2, 1)) ? 0 : system.rows - 1;
  }

  KOKKOS_FUNCTION void operator()(Index /*item*/) const { assemble.system.set(row(), {0, 1, 0, 0}); }
};

/// By how much u' misses the condition that `Pin` replaced. The fluxes add up Lobatto's rule for the source,
/// so for Poisson's equation this is the integral of the source less what leaves through the ends.
struct MeasureImbalance {
  Assemble assemble{};
  Mesh mesh;
  double* imbalance{};

  KOKKOS_FUNCTION void operator()(Index /*item*/) const {
    const System& system = assemble.system;
    const Index i = Pin{assemble}.row();
    const Row row = row_of(system, assemble.responses, assemble.conditions, i);
    const double left_over =
        row.right - (row.lower * system.x[system.before(i)]) - (row.upper * system.x[system.after(i)]);
    *imbalance = left_over / (i == 0 ? row.upper * mesh.width(0) : row.lower * mesh.width(i - 1));
  }
};

struct SolveAlone {
  System system;
  Line<double> work;
  Status* status;

  KOKKOS_FUNCTION void operator()(Index /*item*/) const { *status = system.solve(work); }
};

struct Expand {
  System system;
  Responses responses;
  Kokkos::Array<double, high_degree + 1> points;
  int degree;
  Index intervals;
  const double* unknowns;
  double* step;
  double* sizes;

  KOKKOS_FUNCTION void operator()(Index i) const {
    sizes[i] = expand(system, responses, points.data(), degree, intervals, i, {unknowns, 1}, {step, 1});
  }
};

/// values[i] = from[i * step] - offset
struct Extract {
  double* values;
  const double* from;
  int step;
  double offset;

  KOKKOS_FUNCTION void operator()(Index i) const { values[i] = from[i * step] - offset; }
};

struct AddMultiple {
  double* to;
  double factor;
  const double* step;

  KOKKOS_FUNCTION void operator()(Index i) const { to[i] += factor * step[i]; }
};

/// Replaces the latest step by a right side of the size of rounding errors. That has the step's signs, since
/// the step is nearly the direction that is magnified most, if any is magnified much.
struct Perturb {
  System system{};
  Mesh mesh;
  int degree{};
  const double* unknowns{};

  KOKKOS_FUNCTION void operator()(Index i) const {
    const double u = unknowns[i * degree];
    const double share = mesh.width(i < mesh.intervals ? i : i - 1) / (mesh.b - mesh.a);
    // Those of the differences, and those of a source that could change u by its own size.
    const auto towards = [&](Index other) {
      return std::fabs(unknowns[other * degree] - u) + (share * share * (1 + std::fabs(u)));
    };
    const double noise = (std::fabs(system.lower[i]) * towards(system.before(i))) +
                         (std::fabs(system.upper[i]) * towards(system.after(i))) +
                         std::fabs(system.sum[i] * u);
    system.x[i] = std::copysign(DBL_EPSILON * noise, system.x[i]);
  }
};

/// Sets the right side to what `solution` leaves of `right`.
struct FindDefect {
  System system;
  const double* right;
  const double* solution;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const double x = solution[i];
    system.x[i] = right[i] - (system.lower[i] * (solution[system.before(i)] - x)) -
                  (system.upper[i] * (solution[system.after(i)] - x)) - (system.sum[i] * x);
  }
};

/// |values[i]| / (1 + |scales[i * step]|), or without scales, |values[i]|.
struct Magnitude {
  const double* values{};
  const double* scales = nullptr;
  int step = 0;

  KOKKOS_FUNCTION double operator()(Index i) const {
    return std::fabs(values[i]) / (scales != nullptr ? 1 + std::fabs(scales[i * step]) : 1);
  }
};

}  // namespace tercet::detail::ode
