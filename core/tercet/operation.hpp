/// \file
/// What the nodes of a formula do. Free of Kokkos.
#pragma once

#include <cstdint>

// clang-format off
/// Expands `apply(name)` for each function of one argument.
#define TERCET_FOR_EACH_UNARY_FUNCTION(apply)                                                             \
  apply(abs) apply(sign) apply(floor) apply(ceil) apply(round) apply(sqrt) apply(cbrt) apply(exp)         \
  apply(expm1) apply(log) apply(log1p) apply(log2) apply(log10) apply(sin) apply(cos) apply(tan)          \
  apply(asin) apply(acos) apply(atan) apply(sinh) apply(cosh) apply(tanh) apply(asinh) apply(acosh)       \
  apply(atanh) apply(erf) apply(erfc)

/// Expands `apply(name)` for each function of two.
#define TERCET_FOR_EACH_BINARY_FUNCTION(apply) apply(min) apply(max) apply(pow) apply(atan2) apply(hypot)

namespace tercet {

enum class Operation : std::uint8_t {
  // No operands.
  number, name,
  // Three: the condition, the value if that is not 0, and the value if it is.
  conditional,
  // Two. Comparisons and logic give 1 or 0.
  less, less_equal, greater, greater_equal, equal, not_equal, logical_and, logical_or,
  add, subtract, multiply, divide, min, max, pow, atan2, hypot,
  // One.
  negate, abs, sign, floor, ceil, round, sqrt, cbrt, exp, expm1, log, log1p, log2, log10,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc
};
// clang-format on

constexpr int operand_count(Operation operation) {
  if (operation <= Operation::name) return 0;
  if (operation == Operation::conditional) return 3;
  return operation < Operation::negate ? 2 : 1;
}

namespace detail::formula {

inline constexpr int operation_count = static_cast<int>(Operation::erfc) + 1;

}  // namespace detail::formula
}  // namespace tercet
