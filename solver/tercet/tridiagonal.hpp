#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/detail/description.hpp>
#include <tercet/matrix.hpp>

namespace tercet {

/// Stands in place of a `Tridiagonal`'s diagonal, which is then sum - lower - upper.
///
/// Where couplings are far larger than the sum of their row, forming the diagonal rounds that sum away. Given
/// apart, it keeps its digits:
///
///     // An implicit step of mixing, where below(i) = above(i-1) = -dt kappa / dz
///     const tercet::Tridiagonal A(below, tercet::RowSums(thickness), above);
///
/// Without corners, the first row has no lower entry and the last no upper, in its sum as elsewhere.
template <class Values>
struct RowSums {
  // NOLINTNEXTLINE(modernize-pass-by-value): device code has no std::move.
  KOKKOS_FUNCTION explicit RowSums(const Values& sums) : values(sums) {}

  Values values;
};

/// A matrix of which each line has only some rows. See `Tridiagonal::with_rows`.
template <class Matrix, class Begin, class End>
struct Ragged {
  Matrix matrix;
  Begin begin;
  End end;

  /// As `Tridiagonal::with_shift`.
  template <class View>
  [[nodiscard]] KOKKOS_FUNCTION Shifted<Ragged, View> with_shift(const View& shifts) const {
    return {*this, shifts};
  }
};

/// The matrix whose row i is  lower(i) x[i-1] + diagonal(i) x[i] + upper(i) x[i+1].  Each of the three is
///
/// - a number,
/// - a View of rank 1 with an entry for each row, which all lines share, or
/// - a View with the shape of the right side, in any layout.
///
/// Views have the precision of the right side, and may be real where that is complex. They are never written.
/// `lower(0)` and `upper(n-1)` may hold anything, unless the matrix is periodic.
template <class Lower, class Diagonal, class Upper>
class Tridiagonal {
 public:
  // NOLINTNEXTLINE(modernize-pass-by-value): device code has no std::move.
  KOKKOS_FUNCTION Tridiagonal(const Lower& lower, const Diagonal& diagonal, const Upper& upper)
      : lower_(lower), diagonal_(diagonal), upper_(upper) {}

  /// This matrix, with `lower(0)` in the top right corner and `upper(n-1)` in the bottom left. With one or
  /// two rows they add to the entries on which they fall.
  [[nodiscard]] KOKKOS_FUNCTION Tridiagonal periodic() const {
    Tridiagonal result = *this;
    result.is_periodic_ = true;
    return result;
  }

  /// This matrix, declared to have |diagonal| >= |lower| + |upper| in every row. A solve then makes no
  /// provision for pivoting, and gives a line that would need it the status `not_dominant`.
  [[nodiscard]] KOKKOS_FUNCTION Tridiagonal dominant() const {
    Tridiagonal result = *this;
    result.is_dominant_ = true;
    return result;
  }

  /// This matrix, cut to the rows from `begin` up to but not including `end`. Each is an integer, or a View
  /// of integers shaped like the shifts of `with_shift`. The other rows of the matrix and the right side may
  /// hold anything, and those of the solution are not written. The matrix must not be periodic.
  template <class Begin, class End>
  [[nodiscard]] KOKKOS_FUNCTION Ragged<Tridiagonal, Begin, End> with_rows(const Begin& begin,
                                                                          const End& end) const {
    return {*this, begin, end};
  }

  /// This matrix, with one entry of `shifts` added to the whole diagonal of each line. `shifts` has the shape
  /// of the right side without its axis, or else rank 1.
  template <class View>
  [[nodiscard]] KOKKOS_FUNCTION Shifted<Tridiagonal, View> with_shift(const View& shifts) const {
    return {*this, shifts};
  }

 private:
  friend struct detail::Describe;
  friend struct detail::InKernel;

  Lower lower_;
  Diagonal diagonal_;
  Upper upper_;
  bool is_periodic_ = false;
  bool is_dominant_ = false;
};

}  // namespace tercet
