/// \file
/// The derivatives of each operation by its operands.
#pragma once

#include <tercet/detail/formula/arithmetic.hpp>

namespace tercet::detail::formula {

template <class Real>
struct Partials {
  Real by_a;
  Real by_b = 0;
};

/// Whether the operation is constant between its jumps.
TERCET_FUNCTION constexpr bool is_step(Operation operation) {
  return operation <= Operation::logical_or ||
         (Operation::sign <= operation && operation <= Operation::round);
}

/// For the functions that are neither simple nor steps. `value` is the result. The forms are those that
/// neither cancel nor overflow early.
template <class Real>
TERCET_CALLED_FUNCTION Partials<Real> library_partials(Operation operation, Real a, Real b, Real value) {
  const auto call = [](Operation function, Real x, Real y = 0) { return library_value(function, x, y); };
  constexpr auto log2_e = static_cast<Real>(1.4426950408889634);
  constexpr auto log10_e = static_cast<Real>(0.4342944819032518);
  constexpr auto two_by_root_pi = static_cast<Real>(1.1283791670955126);
  // clang-format off
  switch (operation) {
    case Operation::atan2: {
      const Real radius = call(Operation::hypot, a, b);
      return {b / radius / radius, -a / radius / radius};
    }
    case Operation::hypot: return value == 0 ? Partials<Real>{0} : Partials<Real>{a / value, b / value};
    case Operation::sqrt: return {1 / (2 * std::fabs(value))};
    case Operation::cbrt: return {1 / (3 * value * value)};
    case Operation::exp: return {value};
    case Operation::expm1: return {call(Operation::exp, a)};
    case Operation::log: return {1 / a};
    case Operation::log1p: return {1 / (1 + a)};
    case Operation::log2: return {log2_e / a};
    case Operation::log10: return {log10_e / a};
    case Operation::sin: return {call(Operation::cos, a)};
    case Operation::cos: return {-call(Operation::sin, a)};
    case Operation::tan: return {1 + (value * value)};
    case Operation::asin: return {1 / std::sqrt((1 - a) * (1 + a))};
    case Operation::acos: return {-1 / std::sqrt((1 - a) * (1 + a))};
    case Operation::atan: return {1 / (1 + (a * a))};
    case Operation::sinh: return {call(Operation::cosh, a)};
    case Operation::cosh: return {call(Operation::sinh, a)};
    case Operation::tanh: return {product_power(1 / call(Operation::cosh, a), 2)};
    case Operation::asinh: return {1 / call(Operation::hypot, a, 1)};
    case Operation::acosh: return {1 / (std::sqrt(a - 1) * std::sqrt(a + 1))};
    case Operation::atanh: return {1 / ((1 - a) * (1 + a))};
    case Operation::erf: return {two_by_root_pi * call(Operation::exp, -a * a)};
    default: return {-two_by_root_pi * call(Operation::exp, -a * a)};
  }
  // clang-format on
}

/// For all but steps, `min` and `max`. Leaves out the costly logarithm of a power unless `b_varies`.
template <class Real>
TERCET_FUNCTION Partials<Real> partials_of(Operation operation, Real a, Real b, Real value, bool b_varies) {
  // clang-format off
  switch (operation) {
    case Operation::add: return {1, 1};
    case Operation::subtract: return {1, -1};
    case Operation::multiply: return {b, a};
    case Operation::divide: return {1 / b, -value / b};
    case Operation::negate: return {-1};
    case Operation::abs: return {simple_value(Operation::sign, a, a)};
    case Operation::pow:
      // x^0 and 0^y are constant, though the general forms would give 0 * inf.
      return {b == 0 ? 0 : b * value_of(Operation::pow, a, b - 1),
              b_varies && (a != 0 || b <= 0) ? value * library_value(Operation::log, a, a) : 0};
    default: return library_partials(operation, a, b, value);
  }
  // clang-format on
}

}  // namespace tercet::detail::formula
