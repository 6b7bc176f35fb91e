/// \file
/// Turns sums into the results that callers get.
#pragma once

#include <tercet/integral.hpp>

#include <cmath>
#include <limits>

namespace tercet::detail::quadrature {

/// A value that is not finite in `Real` is a failure, whatever `cause` says.
template <class Real = double>
Integral<Real> outcome(double value, double error, Index evaluations, Cause cause = Cause::ok) {
  using Limits = std::numeric_limits<Real>;
  if (cause == Cause::non_finite_value || !std::isfinite(static_cast<Real>(value))) {
    return {Limits::quiet_NaN(), Limits::infinity(), evaluations, {Cause::non_finite_value, 1, 0}};
  }
  return {static_cast<Real>(value), static_cast<Real>(error), evaluations,
          cause == Cause::ok ? Status{} : Status{cause, 1, 0}};
}

template <class Real>
Integral<Real> rounded_to(const Integral<double>& integral) {
  return outcome<Real>(integral.value, integral.error_estimate, integral.evaluations, integral.status.cause);
}

}  // namespace tercet::detail::quadrature
