#include <tercet/detail/quadrature/outcome.hpp>

#include <cmath>
#include <limits>

namespace tercet::detail::quadrature {

template <class Real>
Integral<Real> outcome(double value, double error, Index evaluations, Cause cause) {
  using Limits = std::numeric_limits<Real>;
  if (cause == Cause::non_finite_value || !std::isfinite(static_cast<Real>(value))) {
    return {Limits::quiet_NaN(), Limits::infinity(), evaluations, {Cause::non_finite_value, 1, 0}};
  }
  return {static_cast<Real>(value), static_cast<Real>(error), evaluations,
          cause == Cause::ok ? Status{} : Status{cause, 1, 0}};
}

template Integral<float> outcome(double, double, Index, Cause);
template Integral<double> outcome(double, double, Index, Cause);

}  // namespace tercet::detail::quadrature
