/// \file
/// The way into a `Formula`: for the arguments of its kernel, and for the library to its code.
#pragma once

#include <tercet/detail/formula/compiler.hpp>
#include <tercet/dual.hpp>

#include <cstddef>
#include <type_traits>

namespace tercet {

class Formula;
template <class Real>
class FormulaKernel;

}  // namespace tercet

namespace tercet::detail::formula {

/// What an argument of a kernel is evaluated as. Integers have none, so that a caller who tries f(x, Index)
/// before f(x) does not take a position for a variable.
template <class Real, class T, class = void>
struct Argument {};

template <class Real, class T>
struct Argument<Real, T, std::enable_if_t<std::is_floating_point_v<T>>> {
  using Type = Real;
};

template <class Real, int N>
struct Argument<Real, Dual<Real, N>> {
  using Type = Dual<Real, N>;
};

const Program& program_of(const Formula& compiled);
/// With its constants as the kernel has rounded them.
template <class Real>
Program program_of(const FormulaKernel<Real>& kernel) {
  return kernel.program_.program();
}
/// It points into `compiled`.
Code<double> code_of(const Formula& compiled);

/// Throws std::invalid_argument, naming `call` and both counts, unless they are equal.
void require_variables(const char* call, std::size_t variables, std::size_t given, const char* what);

}  // namespace tercet::detail::formula
