/// \file
/// Samples as items for `reduce` and the scans.
#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/lines.hpp>
#include <tercet/detail/quadrature/checks.hpp>
#include <tercet/detail/quadrature/integrand.hpp>
#include <tercet/detail/quadrature/many.hpp>
#include <tercet/detail/quadrature/weights.hpp>
#include <tercet/items.hpp>

#include <type_traits>

namespace tercet::detail::quadrature {

/// A grid gives the distance between two samples, in its unit.
struct EvenGrid {
  double unit;
  TERCET_FUNCTION static double distance(Index from, Index to) { return static_cast<double>(to - from); }
};

template <class T>
struct UnevenGrid {
  static constexpr double unit = 1;
  Line<T> x;
  TERCET_FUNCTION double distance(Index from, Index to) const { return static_cast<double>(x[to]) - x[from]; }
};

/// The line through the ends of a panel, which run from u = 0 to 1.
struct Chord {
  double left;
  double right;
  double width;

  /// The second divided difference with a third sample.
  TERCET_FUNCTION double bend(double u, double y) const {
    return (y - left - (u * (right - left))) / (u * (u - 1));
  }
};

/// Item i is the integral from sample i - 1 to sample i. Simpson's rule takes the parabola through each pair
/// of panels, and for an odd last one the cubic through the last four samples.
template <class Grid>
struct Panels {
  Grid grid;
  Index last;  ///< Sample.
  bool is_simpson;

  template <class T>
  TERCET_FUNCTION double operator()(Line<const T> y, Index i) const {
    return i == 0 ? 0 : panel<1>(y, i - 1);
  }

  /// Panel `p` of the grid that has every `Stride`th sample. Its last panel takes in what is left over.
  template <int Stride, class T>
  TERCET_FUNCTION double panel(Line<const T> y, Index p) const {
    const Index count = last / Stride;
    const Index from = Stride * p;
    const Index to = p + 1 == count ? last : from + Stride;
    const Chord chord{y[from], y[to], grid.distance(from, to)};
    double mean = (chord.left / 2) + (chord.right / 2);
    if (is_simpson && count > 1) {
      const bool is_even = (p & 1) == 0;
      const Index next = p + 2 == count ? last : to + Stride;
      const Index third = is_even && p + 1 < count ? next : from - Stride;
      const double u = grid.distance(from, third) / chord.width;
      double bend = chord.bend(u, y[third]);
      if (is_even && p + 1 == count) {
        const double v = grid.distance(from, third - Stride) / chord.width;
        bend += (chord.bend(v, y[third - Stride]) - bend) / (v - u) * (0.5 - u);
      }
      mean -= bend * (1.0 / 6);
    }
    return mean * (chord.width * grid.unit);
  }
};

/// The same with the change from the coarser grid.
template <class Grid>
struct PanelTerms {
  Panels<Grid> panels;

  template <class T>
  TERCET_FUNCTION Term operator()(Line<const T> y, Index i) const {
    const double fine = panels(y, i);
    const bool ends_coarse = i > 0 && i % 2 == 0;
    return {fine, ends_coarse ? fine - panels.template panel<2>(y, (i / 2) - 1) : fine};
  }
};

/// Item i is sample i times its weight.
struct WeightedSamples {
  EdgeWeights weights;
  TERCET_FUNCTION double operator()(double y, Index i) const {
    return weights(y, i).value * weights.factor();
  }
};

/// Checks the arguments that the calls on samples share. `grid` is a step or a View of positions.
template <class Exec, class Values, class Grid>
auto checked_panels(const char* call, const Values& y, const Grid& grid, int axis, RuleKind kind) {
  expect_lines<Exec, Values>();
  static_assert(std::is_floating_point_v<typename Values::value_type>, "tercet: expected real samples");
  check_kind_for_samples(call, kind);
  Batch::require_axis(call, footprint(y).shape, axis);
  const auto count = static_cast<Index>(y.extent(axis));
  if constexpr (std::is_arithmetic_v<Grid>) {
    check_step(call, grid);
    return Panels<EvenGrid>{{static_cast<double>(grid)}, count - 1, kind == RuleKind::simpson};
  } else {
    expect_line<Exec, Grid>();
    check_grid(call, length(grid), count);
    return Panels<UnevenGrid<typename Grid::value_type>>{
        {line_of(grid)}, count - 1, kind == RuleKind::simpson};
  }
}

template <class Values, class Grid, class Out>
void require_apart(const char* call, const Values& y, [[maybe_unused]] const Grid& grid, const char* name,
                   const Out& out) {
  static_assert(std::is_floating_point_v<typename Out::value_type>,
                "tercet: expected a View of real results");
  require_disjoint(call, "y", footprint(y), name, footprint(out));
  if constexpr (!std::is_arithmetic_v<Grid>)
    require_disjoint(call, "grid", footprint(grid), name, footprint(out));
}

}  // namespace tercet::detail::quadrature
