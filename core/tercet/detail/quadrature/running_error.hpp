/// \file
/// Running error analysis of a formula: its value at a point, with a bound on what rounding has done to it.
/// For the host, and free of Kokkos.
#pragma once

#include <tercet/detail/formula/compiler.hpp>
#include <tercet/detail/quadrature/extended_range.hpp>
#include <tercet/detail/quadrature/precision.hpp>

#include <cmath>
#include <functional>

namespace tercet::detail::quadrature {

struct ComputedValue {
  double value = 0;
  double error = 0;  ///< A bound to first order, with every jump left where it is. It may be infinite.
  /// The true value less this one, as far as the residuals of the operations tell. Here errors can cancel.
  double correction = 0;
  double uncertainty = 0;  ///< A bound on what the correction misses.
  /// The value if no operation on the way overflowed, or gave zero by underflow or cancellation.
  ExtendedRange extended{};
  /// What the corrected value may be if the true one is zero, beside the `uncertainty`. That comes of rounded
  /// constants, and of terms of second order.
  double slack = 0;
  /// Whether it is NaN for another reason than overflow or 0/0, such as the root of -1.
  bool is_outside_domain = false;
  bool has_range_error = false;  ///< Whether an operation on the way overflowed, or underflowed to zero.
  bool has_cancelled = false;    ///< Whether rounding has swamped a value on the way that is not zero.

  /// The error at this very point, which may be far below the bound.
  [[nodiscard]] double actual_error() const { return lesser(error, std::abs(correction) + uncertainty); }
  /// Whether it is all rounding error, and yet surely not zero.
  [[nodiscard]] bool hides_a_value() const { return has_cancelled && std::abs(value) <= error; }
  /// Whether a range error has changed the value, or made it NaN.
  [[nodiscard]] bool is_spoilt() const {
    return has_range_error && !std::isinf(value) && !std::isnan(extended.factor) && !extended.is(value);
  }
  /// What it may have taken from a finite value.
  [[nodiscard]] double lost() const {
    return std::isfinite(value) && is_spoilt() ? std::abs(extended.factor - value) : 0;
  }
  /// The same for any value, if one that is not finite counts as zero.
  [[nodiscard]] double left_out() const {
    return std::isfinite(value) || std::isnan(extended.factor) ? lost() : std::abs(extended.factor);
  }
  /// Whether the value has three right digits.
  [[nodiscard]] bool is_significant() const {
    return std::isfinite(value) && error + lost() <= std::abs(value) / 1024;
  }
};

ComputedValue compute(const formula::Program& program, double x, Precision precision);

/// In double, for a formula with `others(1)`, `others(2)`, ... as its variables after x.
ComputedValue compute(const formula::Code<double>& code, double x, const std::function<double(int)>& others);

}  // namespace tercet::detail::quadrature
