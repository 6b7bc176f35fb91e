/// \file
/// Running error analysis of a formula: its value at a point, with a bound on what rounding has done to it.
/// For the host, and free of Kokkos.
#pragma once

#include <tercet/detail/formula/compiler.hpp>
#include <tercet/detail/quadrature/precision.hpp>

namespace tercet::detail::quadrature {

struct Computed {
  double value = 0;
  double error = 0;  ///< To first order, and with every jump left where it is. It may be infinite.
  /// Whether it is NaN for another reason than overflow or 0/0, such as the root of -1.
  bool is_outside_domain = false;
};

Computed compute(const formula::Program& program, double x, Precision precision);

}  // namespace tercet::detail::quadrature
