/// \file
/// Calling the user's functor: all of an adaptive integral that is compiled with it.
#pragma once

#include <tercet/detail/arguments.hpp>
#include <tercet/detail/formula/access.hpp>
#include <tercet/detail/quadrature/adaptive.hpp>

#include <array>
#include <optional>
#include <type_traits>
#include <utility>

namespace tercet::detail::quadrature {

/// Whole numbers alone stand for double.
template <class A, class B>
using TypeOfLimits =
    std::conditional_t<std::is_integral_v<std::common_type_t<A, B>>, double, std::common_type_t<A, B>>;

template <class Real>
constexpr Precision precision_of() {
  return Precision{std::is_same_v<Real, float>};
}

template <class Exec, class F, class Real, class... Which>
constexpr void expect_integrand() {
  expect_space<Exec>();
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "tercet: expected float or double as the type of an integral");
  static_assert(std::is_invocable_r_v<double, const F&, Real, Which...>,
                "tercet: expected a real functor f(x), or for many integrals f(x, Index which)");
}

/// Whether `F` evaluates many points at once, as a `FormulaKernel` does.
template <class F, class Real, class = void>
inline constexpr bool evaluates_blocks = false;

template <class F, class Real>
inline constexpr bool
    evaluates_blocks<F, Real,
                     std::void_t<decltype(std::declval<const F&>().evaluate(
                         std::declval<const Real* const*>(), std::declval<Real*>(), Index{}))>> = true;

template <class F>
std::optional<formula::Program> formula_of(const F& /*f*/) {
  return std::nullopt;
}

/// One with another count of variables is NaN everywhere.
template <class Real>
std::optional<formula::Program> formula_of(const FormulaKernel<Real>& f) {
  if (f.variable_count() != 1) return std::nullopt;
  return formula::program_of(f);
}

inline constexpr int block_points = 512;

/// Replaces each of at most `block_points` points by the value of `f` there. For the host.
template <class Real, class F>
void evaluate_block(const F& f, double* points, Index count) {
  if constexpr (evaluates_blocks<F, Real>) {
    std::array<Real, block_points> x;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below.
    std::array<Real, block_points> y;  // NOLINT(cppcoreguidelines-pro-type-member-init): likewise.
    for (Index i = 0; i < count; ++i) x[i] = static_cast<Real>(points[i]);
    const Real* const variable = x.data();
    f.evaluate(&variable, y.data(), count);
    for (Index i = 0; i < count; ++i) points[i] = y[i];
  } else {
    for (Index i = 0; i < count; ++i) points[i] = f(static_cast<Real>(points[i]));
  }
}

/// For `f(x, which)` if there `AreMany` integrals, and else `f(x)`.
template <class Real, bool AreMany, class F>
struct EvaluatePoints {
  Points points;
  F f;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto x = static_cast<Real>(points.values[i]);
    if constexpr (AreMany) {
      points.values[i] = f(x, points.owners[i / cell_points]);
    } else {
      points.values[i] = f(x);
    }
  }
};

template <class Real, bool AreMany, class Queue, class F>
void sample(const Queue& queue, const F& f, const Points& points) {
  const Index count = points.cells * cell_points;
  if constexpr (!is_host<Queue>) {
    for_each(label, queue, count, 0, EvaluatePoints<Real, AreMany, F>{points, f});
  } else if constexpr (AreMany) {
    for_each(label, queue, points.cells, children, [&](Index cell) {
      const Index which = points.owners[cell];
      double* x = points.values + (cell * cell_points);
      for (int j = 0; j < cell_points; ++j) x[j] = f(static_cast<Real>(x[j]), which);
    });
  } else {
    constexpr Index block = Index{children} * cell_points;
    for_each(label, queue, ceil_div(count, block), 1, [&](Index task) {
      evaluate_block<Real>(f, points.values + (task * block), lesser(block, count - (task * block)));
    });
  }
}

template <class Real, bool AreMany, class Queue, class F>
void integrate_on(const Queue& queue, const F& f, Problems& problems, Extent which) {
  integrate_adaptively(
      queue, [&](const Points& points) { sample<Real, AreMany>(queue, f, points); }, problems, which);
}

}  // namespace tercet::detail::quadrature
