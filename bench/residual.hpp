/// \file
/// The checks that what was timed is a solution. They share no code with the solvers.
#pragma once

#include <limits>
#include <vector>

#include "arrays.hpp"
#include "grid.hpp"
#include "system.hpp"

namespace bench {

/// The most backward error that counts as right for Tercet.
template <class Scalar>
inline constexpr double tolerance = 256 * std::numeric_limits<Real<Scalar>>::epsilon();

/// Backward errors: the largest part of an entry of the residual, over ‖A‖ and the same of x. They are not
/// finite if x is not, or if it is all zeros.
template <class Space, class Scalar>
struct BackwardError {
  static double of(const System<Scalar>& system, const Grid& grid, const Scalar* b, const Scalar* x);

  /// Where A x is already known.
  static double of_product(const Scalar* product, double norm, Index count, const Scalar* b, const Scalar* x);
};

/// x[i] = b[i] + a1 x[i-1] + a2 x[i-2] + ..., from zeros.
struct Filter {
  std::vector<double> coefficients;  ///< At most 8.
  bool is_backward = false;
  const double* variable = nullptr;  ///< If set, these multiply the first coefficient. None is above 1.
};

template <class Space>
double backward_error(const Filter& filter, const Grid& grid, const double* b, const double* x);

}  // namespace bench
