/// \file
/// LAPACK and Eigen on the paper's matrix, for float and double. Free of Kokkos, so no GPU compiler sees
/// Eigen.
#pragma once

#include <functional>
#include <string>

namespace paper {

/// Overwrites a right side with the solution, on one thread. The matrix is factored already.
template <class T>
using Factored = std::function<void(T*)>;

/// ?pttrs. Its factors are kept in `room`, which has 2n values.
template <class T>
Factored<T> factor_with_lapack(int n, T* room);

/// SimplicialLDLT, in the natural order, which makes no fill.
template <class T>
Factored<T> factor_with_eigen(int n);

/// A bound on the memory that `factor_with_eigen` allocates.
inline constexpr double eigen_bytes_per_row = 128;

std::string lapack_version();
std::string eigen_version();

}  // namespace paper
