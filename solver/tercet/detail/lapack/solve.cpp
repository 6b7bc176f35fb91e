#include <tercet/detail/aligned_array.hpp>
#include <tercet/detail/lapack/elimination.hpp>
#include <tercet/detail/lapack/solve.hpp>
#include <tercet/detail/scalars.hpp>
#include <tercet/detail/solver.hpp>
#include <tercet/detail/tuning.hpp>

#include <cstdint>
#include <exception>
#include <optional>
#include <vector>

namespace tercet::detail::lapack {
namespace {

// Measured with `scripts/bench lapack`.
/// From this many entries of `b` on, a plan repays its making, which takes longest in a build for a GPU.
constexpr Index planned_entries = 2048;
/// From this many rows on, it is faster than eliminating the columns one by one.
constexpr Index planned_rows = 512;
/// From this many columns on, it gains by factoring the matrix once, and needs only an eighth of those rows.
constexpr Index factored_columns = 256;
/// While the rows are at most this many times the square of the columns, it pays to factor on one thread and
/// share out the columns. More threads would favour a plan, but the bits must not depend on their number.
constexpr Index rows_for_sharing = 256;

/// A diagonal that starts `offset` entries from `first`. A plan factors those of rank 1.
template <class T>
HeldView band(const T* first, Index offset, const Shape& shape) {
  const auto address = reinterpret_cast<std::uintptr_t>(first) + (offset * sizeof(T));
  const Shape shared{1, {shape.extents[0], 1, 1, 1}};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie before the array.
  const auto* start = reinterpret_cast<const void*>(address);
  return {{start, sizeof(T), shape.extents[1] < factored_columns ? shape : shared, {1, 0}}, nullptr};
}

/// Empty, with `b` untouched, if there is no plan to be had, or only one that pivots anew for many columns,
/// or if it refuses the matrix, on which LAPACK's pivots have the last word.
template <class Bands>
std::optional<Index> solve_by_plan(const HostQueue& threads, const Bands& matrix,
                                   const typename Bands::Scalar* upper, const Right<Bands>& b) {
  using Scalar = ScalarOf<PartOf<typename Bands::Scalar>, parts_of<typename Bands::Scalar> == 2>;
  const AlignedArray aligned({b.data, sizeof(Scalar), {2, {matrix.rows, b.count, 1, 1}}, {1, b.pitch}});
  const ArrayDescriptor& x = aligned.place();
  const Batch batch("tercet::Plan", x, 0);

  // A matrix has its end entries read, which these arrays lack. The transpose of its transpose does not.
  TridiagonalDescription description;
  description.transposed = true;
  description.diagonals[0].view = band(upper, -1, x.shape);
  description.diagonals[1].view = band(matrix.diagonal, 0, x.shape);
  description.diagonals[2].view = band(matrix.lower, 0, x.shape);

  SolverPointer solver;
  try {
    solver = make_solver<Scalar>(threads, description, batch, for_nearly_singular);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  if (b.count >= factored_columns && solver->method() == Method::pivoting) return std::nullopt;
  solver->solve_views(batch, x, x);
  aligned.write_back();
  const Status status = solver->status();
  if (status) return 0;
  if (status.cause == Cause::non_finite_solution) return matrix.rows + 1;
  return std::nullopt;
}

template <class Scalar>
std::optional<Index> solve_by_plan(const HostQueue& threads, const GeneralBands<Scalar>& matrix,
                                   const Columns<Scalar>& b) {
  return solve_by_plan(threads, matrix, matrix.upper, b);
}

template <class Scalar>
std::optional<Index> solve_by_plan(const HostQueue& threads, const DefiniteBands<Scalar>& matrix,
                                   const Columns<Scalar>& b) {
  if constexpr (parts_of<Scalar> == 2) {
    std::vector<Scalar> upper(matrix.lower, matrix.lower + matrix.rows - 1);
    for (Scalar& entry : upper) entry = conjugate(entry);
    return solve_by_plan(threads, matrix, upper.data(), b);
  } else {
    return solve_by_plan(threads, matrix, matrix.lower, b);
  }
}

/// Whether a plan may keep more digits than `eliminate`, or else is the faster.
template <class Bands>
bool prefers_plan(const Bands& matrix, Index columns, bool is_dominant) {
  const bool is_long = (matrix.rows - 1) / rows_for_sharing >= columns * columns;
  if (is_dominant) return is_long || !is_strongly_dominant(matrix);
  // A plan's factors keep digits without dominance too, if they stay small.
  return columns >= factored_columns || is_nearly_dominant(matrix);
}

template <class Bands>
Index solve_on(const HostQueue& threads, const Bands& matrix, const Right<Bands>& b) {
  const bool is_dominant = is_clearly_regular(matrix);
  if (prefers_plan(matrix, b.count, is_dominant) && !drifts_toward_a_point(matrix)) {
    // A plan has other pivots, and rounding can keep them from zero where LAPACK's are not.
    if (!is_dominant && first_bad_pivot(matrix) > 0) return fault_of(matrix);
    if (const auto info = solve_by_plan(threads, matrix, b)) return *info;
  }
  const bool is_small = matrix.rows * b.count <= tuning::host_inline_rows;
  return eliminate(matrix, b, [&](Index groups, const auto& solve_group) {
    threads.run("tercet::substitute", groups, is_small ? groups : 1, solve_group);
  });
}

}  // namespace

template <class Bands>
Index solve(const Bands& matrix, const Right<Bands>& b, FindThreads find_threads) {
  const bool is_large = matrix.rows * b.count >= planned_entries &&
                        matrix.rows >= (b.count < factored_columns ? planned_rows : planned_rows / 8);
  if (is_large) {
    if (const auto threads = find_threads()) return solve_on(*threads, matrix, b);
  }
  return eliminate(matrix, b, {});
}

#define TERCET_INSTANTIATE(Bands) template decltype(solve<Bands>) solve<Bands>;
TERCET_FOR_EACH_BANDS(TERCET_INSTANTIATE)

}  // namespace tercet::detail::lapack
