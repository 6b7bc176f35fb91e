#include <tercet/detail/quadrature/outcome.hpp>

#include <cmath>
#include <limits>

namespace tercet::detail::quadrature {

template <class Real>
Integral<Real> outcome(double value, double error, Index evaluations, Cause cause) {
  using Limits = std::numeric_limits<Real>;
  const bool is_finite = cause != Cause::non_finite_value && std::isfinite(static_cast<Real>(value));
  Integral<Real> result;
  result.value = is_finite ? static_cast<Real>(value) : Limits::quiet_NaN();
  result.error_estimate = is_finite ? static_cast<Real>(error) : Limits::infinity();
  result.evaluations = evaluations;
  if (!is_finite || cause != Cause::ok)
    result.status = Status{is_finite ? cause : Cause::non_finite_value, 1, 0};
  return result;
}

template Integral<float> outcome<float>(double, double, Index, Cause);
template Integral<double> outcome<double>(double, double, Index, Cause);

}  // namespace tercet::detail::quadrature
