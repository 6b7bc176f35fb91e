#include "residual.hpp"

#include <Kokkos_Core.hpp>

#include <cmath>

#include "problems.hpp"

namespace bench {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Infinite for NaN, so that a maximum keeps it.
KOKKOS_INLINE_FUNCTION double size_of(double value) {
  const double size = value < 0 ? -value : value;
  return size < infinity ? size : infinity;
}

template <class Part>
KOKKOS_INLINE_FUNCTION double size_of(const Kokkos::complex<Part>& value) {
  const double real = size_of(value.real());
  const double imaginary = size_of(value.imag());
  return real < imaginary ? imaginary : real;
}

/// Takes the largest size of `entry(index, row)` over a run of indices, with two divisions for the run.
template <class Entry>
struct Largest {
  Entry entry;
  Index count;
  Index rows;
  Index stride;
  Index run;

  KOKKOS_FUNCTION void operator()(Index part, double& largest) const {
    const Index begin = part * run;
    const Index end = begin + run < count ? begin + run : count;
    Index place = begin % stride;
    Index row = begin / stride % rows;
    double most = largest;
    for (Index i = begin; i < end; ++i) {
      const double size = size_of(entry(i, row));
      most = size > most ? size : most;
      if (++place < stride) continue;
      place = 0;
      if (++row == rows) row = 0;
    }
    largest = most;
  }
};

template <class Space, class Entry>
double largest(const Grid& grid, const Entry& entry) {
  const Index run = is_host<Space> ? 4096 : 2;
  double result = 0;
  Kokkos::parallel_reduce("bench::largest", paper::all_rows(Space(), (grid.size() + run - 1) / run),
                          Largest<Entry>{entry, grid.size(), grid.rows(), grid.stride(), run},
                          Kokkos::Max<double>(result));
  return result;
}

/// x - y, or x alone if y is null.
template <class Part>
struct Difference {
  const Part* x;
  const Part* y;

  KOKKOS_FUNCTION Part operator()(Index i, Index /*row*/) const { return y != nullptr ? x[i] - y[i] : x[i]; }
};

template <class Space, class Scalar>
double largest_difference(Index count, const Scalar* x, const Scalar* y = nullptr) {
  using Part = Real<Scalar>;
  return largest<Space>(Grid::line(count * parts_in<Scalar>),
                        Difference<Part>{reinterpret_cast<const Part*>(x), reinterpret_cast<const Part*>(y)});
}

template <class Scalar>
struct MatrixResidual {
  System<Scalar> a;
  const Scalar* b;
  const Scalar* x;
  Index last;
  Index stride;

  KOKKOS_FUNCTION Scalar operator()(Index i, Index row) const {
    Scalar sum = a.middle_at(i, row == 0) * x[i];
    if (row > 0 || a.is_periodic) sum += a.lower_at(i) * x[row > 0 ? i - stride : i + last * stride];
    if (row < last || a.is_periodic) sum += a.upper_at(i) * x[row < last ? i + stride : i - last * stride];
    return b[i] - sum;
  }
};

struct FilterResidual {
  Kokkos::Array<double, 8> coefficients;
  int order;
  const double* variable;
  const double* b;
  const double* x;
  Index first;  ///< The row that a line starts from.
  Index step;   ///< From a row to the one that follows it.

  KOKKOS_FUNCTION double operator()(Index i, Index row) const {
    const Index before = step > 0 ? row : first - row;
    double sum = b[i] - x[i];
    for (int k = 0; k < order && k < before; ++k)
      sum += coefficients[k] * (k == 0 && variable != nullptr ? variable[i] : 1) * x[i - (k + 1) * step];
    return sum;
  }
};

}  // namespace

template <class Space, class Scalar>
double BackwardError<Space, Scalar>::of(const System<Scalar>& system, const Grid& grid, const Scalar* b,
                                        const Scalar* x) {
  const double residual =
      largest<Space>(grid, MatrixResidual<Scalar>{system, b, x, grid.rows() - 1, grid.stride()});
  return residual / system.norm / largest_difference<Space>(grid.size(), x);
}

template <class Space, class Scalar>
double BackwardError<Space, Scalar>::of_product(const Scalar* product, double norm, Index count,
                                                const Scalar* b, const Scalar* x) {
  return largest_difference<Space>(count, b, product) / norm / largest_difference<Space>(count, x);
}

template <class Space>
double backward_error(const Filter& filter, const Grid& grid, const double* b, const double* x) {
  FilterResidual residual{{}, 0, filter.variable, b, x, 0, grid.stride()};
  double norm = 1;
  for (const double coefficient : filter.coefficients) {
    residual.coefficients[residual.order++] = coefficient;
    norm += std::abs(coefficient);
  }
  if (filter.is_backward) {
    residual.first = grid.rows() - 1;
    residual.step = -grid.stride();
  }
  return largest<Space>(grid, residual) / norm / largest_difference<Space>(grid.size(), x);
}

template double backward_error<Host>(const Filter&, const Grid&, const double*, const double*);
#ifdef KOKKOS_ENABLE_CUDA
template double backward_error<Kokkos::Cuda>(const Filter&, const Grid&, const double*, const double*);
#endif

#define BENCH_INSTANTIATE(Space, Scalar) template struct BackwardError<Space, Scalar>;
BENCH_INSTANTIATE_ALL

}  // namespace bench
