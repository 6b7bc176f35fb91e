/// \file
/// Vector kernels that add up adjacent values. Free of Kokkos.
///
/// Every instruction set keeps the same running sums and joins them in the same order, so all give the same
/// bits. They are compiled into the library, where a user's -ffast-math cannot undo a compensation.
#pragma once

#include <tercet/detail/compensated.hpp>
#include <tercet/index.hpp>

namespace tercet::detail::cpu {

/// For float and double.
template <class Real>
struct Sums {
  Real (*plain)(const Real* values, Index count);
  Compensated<Real> (*compensated)(const Real* values, Index count);
};

template <class Real, int Bytes>
Sums<Real> sums_of_width();

/// Those for this CPU.
template <class Real>
const Sums<Real>& best_sums();

}  // namespace tercet::detail::cpu
