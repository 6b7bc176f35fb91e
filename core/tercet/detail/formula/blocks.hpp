/// \file
/// Runs a program at many points on a CPU. Each instruction sweeps a block of points with vectors, so reading
/// it costs next to nothing. Free of Kokkos.
#pragma once

#include <tercet/detail/formula/program.hpp>
#include <tercet/index.hpp>

namespace tercet::detail::formula {

/// Variable k of point i is `variables[k][(first + i) * strides[k]]`, and its result is `out[i *
/// out_stride]`.
template <class Real>
struct Points {
  const Real* const* variables = nullptr;
  Real* out = nullptr;
  Index count = 0;
  Index first = 0;
  const Index* strides = nullptr;  ///< Null if they are all 1.
  Index out_stride = 1;

  TERCET_FUNCTION Index stride(int variable) const { return strides == nullptr ? 1 : strides[variable]; }
};

/// For float and double. The results may take the place of a variable. None depends on the other points.
template <class Real>
void evaluate_blocks(const Code<Real>& code, const Points<Real>& points);

/// The same with vectors of `Bytes`.
template <class Real, int Bytes>
void evaluate_blocks_of_width(const Code<Real>& code, const Points<Real>& points);

/// `value_of`, for the vector kernels, which may inline nothing from the standard library.
template <class Real>
Real scalar_value(Operation operation, Real a, Real b);

}  // namespace tercet::detail::formula
