/// \file
/// Turns sums into the results that callers get.
#pragma once

#include <tercet/integral.hpp>

namespace tercet::detail::quadrature {

/// A value that is not finite in `Real` is a failure, whatever `cause` says. Compiled into the library, where
/// the caller's -ffast-math cannot remove that test.
template <class Real = double>
Integral<Real> outcome(double value, double error, Index evaluations, Cause cause = Cause::ok);

template <class Real>
Integral<Real> rounded_to(const Integral<double>& integral) {
  Integral<Real> result =
      outcome<Real>(integral.value, integral.error_estimate, integral.evaluations, integral.status.cause);
  result.location = static_cast<Real>(integral.location);
  return result;
}

}  // namespace tercet::detail::quadrature
