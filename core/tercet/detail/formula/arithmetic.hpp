/// \file
/// The value of each operation. Folding, kernels and the CPU's vectors all take it from here.
#pragma once

#include <tercet/detail/portable.hpp>
#include <tercet/operation.hpp>

#include <cmath>
#include <type_traits>

/// For code so long that a copy at each use would cost more than the call.
#ifdef TERCET_WITHOUT_KOKKOS
#define TERCET_CALLED_FUNCTION __attribute__((noinline))
#else
#define TERCET_CALLED_FUNCTION KOKKOS_FUNCTION __attribute__((noinline))
#endif

namespace tercet::detail::formula {

template <class T>
inline constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;

/// Whether the operation takes an instruction or two of the hardware.
TERCET_FUNCTION constexpr bool is_simple(Operation operation) {
  return operation <= Operation::max || (Operation::negate <= operation && operation <= Operation::sign);
}

/// Whether the operation has one operand. Unlike `operand_count`, a GPU can call it.
TERCET_FUNCTION constexpr bool is_unary(Operation operation) { return operation >= Operation::negate; }

/// `T` is a number or a vector of them. An operation with one operand ignores `b`, here and below.
template <class T>
TERCET_FUNCTION T simple_value(Operation operation, T a, T b) {
  const T zero{};
  const T one = zero + 1;
  const auto truth = [&](auto holds) { return holds ? one : zero; };
  // NOLINTBEGIN(misc-redundant-expression): a != a finds NaN in vectors too.
  // clang-format off
  switch (operation) {
    case Operation::add: return a + b;
    case Operation::subtract: return a - b;
    case Operation::multiply: return a * b;
    case Operation::divide: return a / b;
    case Operation::less: return truth(a < b);
    case Operation::less_equal: return truth(a <= b);
    case Operation::greater: return truth(a > b);
    case Operation::greater_equal: return truth(a >= b);
    case Operation::equal: return truth(a == b);
    case Operation::not_equal: return truth(a != b);
    case Operation::logical_and: return truth(a != zero && b != zero);
    case Operation::logical_or: return truth(a != zero || b != zero);
    case Operation::min: return a <= b || a != a ? a : b;
    case Operation::max: return a >= b || a != a ? a : b;
    case Operation::negate: return -a;
    case Operation::abs: return a <= zero ? zero - a : a;
    default: return a == zero || a != a ? a : truth(a > zero) - truth(a < zero);
  }
  // clang-format on
  // NOLINTEND(misc-redundant-expression)
}

/// Powers up to this are multiplied out, which is many times faster than `pow`. The error is that of a base
/// which is off by half a unit in its last place.
inline constexpr int highest_product_power = 16;

template <class Real>
TERCET_FUNCTION bool is_product_power(Real exponent) {
  return -highest_product_power <= exponent && exponent <= highest_product_power &&
         exponent == static_cast<Real>(static_cast<int>(exponent));
}

/// By repeated squaring. `T` is a number or a vector of them.
template <class T>
TERCET_FUNCTION T product_power(T base, int exponent) {
  if (exponent == 2) return base * base;
  const T one = T{} + 1;
  T product = one;
  for (int bits = exponent < 0 ? -exponent : exponent; bits != 0; bits /= 2) {
    if (bits % 2 != 0) product *= base;
    if (bits > 1) base *= base;
  }
  return exponent < 0 ? one / product : product;
}

template <class Real>
TERCET_CALLED_FUNCTION Real library_value(Operation operation, Real a, Real b) {
  // clang-format off
  switch (operation) {
    case Operation::pow: return std::pow(a, b);
    case Operation::atan2: return std::atan2(a, b);
    case Operation::hypot: return std::hypot(a, b);
    case Operation::floor: return std::floor(a);
    case Operation::ceil: return std::ceil(a);
    case Operation::round: return std::round(a);
    case Operation::sqrt: return std::sqrt(a);
    case Operation::cbrt: return std::cbrt(a);
    case Operation::exp: return std::exp(a);
    case Operation::expm1: return std::expm1(a);
    case Operation::log: return std::log(a);
    case Operation::log1p: return std::log1p(a);
    case Operation::log2: return std::log2(a);
    case Operation::log10: return std::log10(a);
    case Operation::sin: return std::sin(a);
    case Operation::cos: return std::cos(a);
    case Operation::tan: return std::tan(a);
    case Operation::asin: return std::asin(a);
    case Operation::acos: return std::acos(a);
    case Operation::atan: return std::atan(a);
    case Operation::sinh: return std::sinh(a);
    case Operation::cosh: return std::cosh(a);
    case Operation::tanh: return std::tanh(a);
    case Operation::asinh: return std::asinh(a);
    case Operation::acosh: return std::acosh(a);
    case Operation::atanh: return std::atanh(a);
    case Operation::erf: return std::erf(a);
    default: return std::erfc(a);
  }
  // clang-format on
}

/// For an operation with one or two operands.
template <class Real>
TERCET_FUNCTION Real value_of(Operation operation, Real a, Real b) {
  // The commonest come before the jump table, which both kinds of hardware take longer over.
  if (operation == Operation::multiply) return a * b;
  if (operation == Operation::add) return a + b;
  if (operation == Operation::subtract) return a - b;
  if (is_simple(operation)) return simple_value(operation, a, b);
  if (operation == Operation::pow && is_product_power(b)) return product_power(a, static_cast<int>(b));
  return library_value(operation, a, b);
}

}  // namespace tercet::detail::formula
