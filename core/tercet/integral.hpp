/// \file
/// What the calls of quadrature.hpp are told, and what they tell. Free of Kokkos.
#pragma once

#include <tercet/index.hpp>
#include <tercet/status.hpp>

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace tercet {

template <class Real>
struct [[nodiscard]] Integral {
  /// NaN if the cause of failure is `non_finite_value`. After any other failure, the best that was found.
  Real value = 0;
  /// An estimate of |value - the true integral| that errs on the high side, or NaN if the rule gives none.
  Real error_estimate = 0;
  Index evaluations = 0;
  Status status;
  /// After the integral of a functor has failed: an x where `f` is not finite, or where most of the error
  /// lies. Otherwise NaN, as it is if only the sum overflows.
  Real location = nowhere;

 private:
  static constexpr Real nowhere = std::numeric_limits<Real>::quiet_NaN();
};

/// Success needs an error of at most `absolute + relative * |value| + normwise * S`, where S is the integral
/// of |f|. As far as it can, refinement goes on to `(absolute + normwise) * min(1, S) + relative * |value|`.
/// If none of the three is given, rounding errors may add up to `sqrt(normwise) * S`.
struct Adaptive {
  /// In the units of the integral. It is 0 if left out.
  std::optional<double> absolute = std::nullopt;
  /// 1e-10 if left out, or 1e-5 in float.
  std::optional<double> relative = std::nullopt;
  /// At least 100. A functor's feature that is narrower than twice the interval over this can go unseen.
  Index initial_points = 4096;
  /// For each integral.
  Index max_evaluations = Index{1} << 22;
  /// Points where something narrow happens, in any order. An integral ignores those outside its limits.
  std::vector<double> breaks{};  // NOLINT(readability-redundant-member-init): so that it may be left out.
  /// If left out, it is the default of `relative`, or 0 if `absolute` is given.
  std::optional<double> normwise = std::nullopt;
};

enum class RuleKind : std::uint8_t { trapezoid, simpson, gauss_legendre };

/// A composite rule on equal panels. The trapezoid rule and Simpson's use the `panels + 1` edges.
struct Rule {
  RuleKind kind = RuleKind::trapezoid;
  Index panels = 1;
  int points = 5;  ///< In each panel of `gauss_legendre`.
};

}  // namespace tercet
