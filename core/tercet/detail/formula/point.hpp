/// \file
/// Runs a program at one point, on any hardware.
#pragma once

#include <tercet/detail/formula/arithmetic.hpp>
#include <tercet/detail/formula/program.hpp>

namespace tercet::detail::formula {

/// `T` is `Real` or a `Dual` of it, and `variables[k]` gives one.
template <class T, class Real, class Variables>
struct PointMachine {
  using Value = T;
  const Variables& variables;

  TERCET_FUNCTION static T constant(const Real* number) { return T(*number); }
  TERCET_FUNCTION T variable(int index, int /*slot*/) const { return variables[index]; }

  TERCET_FUNCTION static T apply(Operation operation, const T& a, const T& b, int /*slot*/) {
    return value_of(operation, a, b);
  }

  TERCET_FUNCTION static T choose(const T& condition, const T& a, const T& b, int /*slot*/) {
    return condition != T(0) ? a : b;
  }
};

template <class T, class Real, class Variables>
TERCET_FUNCTION T value_at(const Code<Real>& code, const Variables& variables) {
  const PointMachine<T, Real, Variables> machine{variables};
  return run(code, machine);
}

}  // namespace tercet::detail::formula
