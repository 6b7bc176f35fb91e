/// \file
/// What the calls of quadrature.hpp are told, and what they tell. Free of Kokkos.
#pragma once

#include <tercet/index.hpp>
#include <tercet/status.hpp>

#include <cstdint>
#include <optional>

namespace tercet {

template <class Real>
struct [[nodiscard]] Integral {
  /// NaN if the cause of failure is `non_finite_value`. After any other failure, the best that was found.
  Real value = 0;
  /// An estimate of |value - the true integral| that errs on the high side, or NaN if the rule gives none.
  Real error_estimate = 0;
  Index evaluations = 0;
  Status status;
};

/// Refines until the error is at most `absolute + relative * |value|`.
struct Adaptive {
  /// Each is 1e-10 if left out, or 1e-5 in float.
  std::optional<double> absolute = std::nullopt;
  std::optional<double> relative = std::nullopt;
  /// At least 100. A feature that is narrower than twice the interval over this can go unseen.
  Index initial_points = 4096;
  /// For each integral.
  Index max_evaluations = Index{1} << 22;
};

enum class RuleKind : std::uint8_t { trapezoid, simpson, gauss_legendre };

/// A composite rule on equal panels. The trapezoid rule and Simpson's use the `panels + 1` edges.
struct Rule {
  RuleKind kind = RuleKind::trapezoid;
  Index panels = 1;
  int points = 5;  ///< In each panel of `gauss_legendre`.
};

}  // namespace tercet
