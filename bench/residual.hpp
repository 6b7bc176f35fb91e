/// \file
/// The check that what was timed is a solution.
#pragma once

#include <Kokkos_Core.hpp>
#include <tercet/apply.hpp>

#include <limits>
#include <sstream>
#include <stdexcept>
#include <string>

#include "grid.hpp"
#include "problems.hpp"

namespace bench {

/// The largest |x(i) - weight y(i)|; infinite if one is NaN.
template <class Exec, class View>
double largest_difference(const Exec& exec, const View& x, double weight, const View& y) {
  const double infinity = std::numeric_limits<double>::infinity();
  double result = 0;
  Kokkos::parallel_reduce(
      "bench::largest_difference", paper::all_rows(exec, static_cast<Index>(x.size())),
      KOKKOS_LAMBDA(Index i, double& largest) {
        const double difference = x(i) - weight * y(i);
        const double size = difference < 0 ? -difference : difference;
        if (!(size <= largest)) largest = size < infinity ? size : infinity;
      },
      Kokkos::Max<double>(result));
  return result;
}

/// Writes y = A x.
template <class Scalar, class Exec, class Matrix, class View>
void multiply(const Exec& exec, const Matrix& matrix, const Grid& grid, const View& x, const View& y) {
  with_shape<Exec, Scalar>(
      grid, [&](const auto& in, const auto& out) { tercet::apply(exec, matrix, in, out, {grid.axis}); }, x,
      y);
}

template <class Matrix>
inline constexpr bool is_ragged = false;
template <class... Parts>
inline constexpr bool is_ragged<tercet::Ragged<Parts...>> = true;

/// Throws std::runtime_error, naming `solver`, unless A x = b to within 32 ε ‖A‖ ‖x‖ in the largest entry,
/// where ‖A‖ is taken to be 256: no matrix here has more.
template <class Scalar, class Exec, class Matrix, class View>
void expect_solution(const std::string& solver, const Exec& exec, const Matrix& matrix, const Grid& grid,
                     const View& b, const View& x) {
  using Real = typename View::value_type;
  const auto product = allocate<Real>(exec, static_cast<Index>(x.size()));
  if constexpr (is_ragged<Matrix>) Kokkos::deep_copy(exec, product, b);  // For the rows that no line has.
  multiply<Scalar>(exec, matrix, grid, x, product);
  const double residual = largest_difference(exec, b, 1, product);
  const double bound = 32.0 * 256 * std::numeric_limits<Real>::epsilon() * largest_difference(exec, x, 0, x);
  if (residual < bound) return;
  std::ostringstream message;
  message << solver << " is wrong: its residual " << residual << " is not under " << bound;
  throw std::runtime_error(message.str());
}

}  // namespace bench
