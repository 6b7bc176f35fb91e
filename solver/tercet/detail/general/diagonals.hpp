/// \file
/// What kernels see of a matrix with variable coefficients. Free of Kokkos.
#pragma once

#include <tercet/detail/general/scheme.hpp>
#include <tercet/detail/kinds.hpp>
#include <tercet/detail/lines.hpp>

namespace tercet::detail {

/// A value for each row of each line, as real numbers. Strides of zero make rows or lines share theirs.
template <class Real>
struct Strip {
  Lines<const Real> reals;
  int parts = 1;  ///< 2 if an imaginary part follows each real one.
  int lag = 0;    ///< Row i takes the value of row i + lag, round the ends.

  template <class Value>
  TERCET_FUNCTION Value read(const Real* place) const {
    return value_of<Value>(place[0], parts_of<Value> == 2 && parts == 2 ? place[1] : Real{});
  }
};

/// `lines` of complex numbers, or of real ones, as lines of real numbers.
template <class Real, class T>
Lines<Real> as_reals(const Lines<T>& lines, int parts = sizeof(T) / sizeof(Real)) {
  const SlotMap& map = lines.offset;
  return {reinterpret_cast<Real*>(lines.data),
          lines.stride * parts,
          {map.inner_extent, map.middle_extent, map.inner_step * parts, map.middle_step * parts,
           map.outer_step * parts}};
}

/// The rows [begin, end).
struct Extent {
  Index begin;
  Index end;
};

template <class Real>
struct Diagonals {
  Strip<Real> lower;
  Strip<Real> centre;
  Strip<Real> upper;
  Index rows = 0;
  int special = 0;  ///< If not 0, the strips hold one value for each of `Kinds{rows, special, special}`.
  bool are_sums = false;
  bool is_periodic = false;
  const Complex<Real>* shifts = nullptr;  ///< By slot, or null.
  const Extent* extents = nullptr;        ///< By slot, or null.

  /// Where a strip of the matrix holds `row`.
  TERCET_FUNCTION Index place_of(const Strip<Real>& strip, Index row) const {
    if (special != 0) return Kinds{rows, special, special}.of(row);
    const Index place = row + strip.lag;
    if (place < 0) return rows - 1;
    return place < rows ? place : 0;
  }

  /// Whether the places of the rows [begin, end) are at even steps.
  TERCET_FUNCTION bool is_even(const Strip<Real>& strip, Index begin, Index end) const {
    return begin + strip.lag >= special && end + strip.lag <= rows - special;
  }

  /// The step in real numbers between rows that `is_even`.
  TERCET_FUNCTION Index step_of(const Strip<Real>& strip) const {
    return special != 0 ? 0 : strip.reals.stride;
  }

  /// The rows that a line has.
  TERCET_FUNCTION Extent extent(Index slot) const {
    return extents == nullptr ? Extent{0, rows} : extents[slot];
  }

  /// The rows that have couplings to each other. With corners, those go on beyond the ends.
  TERCET_FUNCTION Extent coupled(Index slot) const {
    return is_periodic ? Extent{-1, rows + 1} : extent(slot);
  }

  template <class Value>
  TERCET_FUNCTION Centres<Value> centres(Index slot) const {
    if (shifts == nullptr) return {are_sums, false, Value{}};
    return {are_sums, true, value_of<Value>(shifts[slot].re, shifts[slot].im)};
  }

  template <class Value>
  TERCET_FUNCTION Value entry(const Strip<Real>& strip, Index slot, Index row) const {
    return strip.template read<Value>(&strip.reals[slot][place_of(strip, row)]);
  }

  /// A row within the extent of its line, with a right side of zero.
  template <class Value>
  TERCET_FUNCTION Row<Value> row(Index slot, Index index) const {
    const Extent range = coupled(slot);
    return {index > range.begin ? entry<Value>(lower, slot, index) : Value{},
            entry<Value>(centre, slot, index),
            index + 1 < range.end ? entry<Value>(upper, slot, index) : Value{}, Value{}};
  }

  /// The same for column `index`: the upper entry of the row before, and the lower entry of the next.
  template <class Value>
  TERCET_FUNCTION Row<Value> column(Index slot, Index index) const {
    const Extent range = coupled(slot);
    return {index > range.begin ? entry<Value>(upper, slot, before(index)) : Value{},
            entry<Value>(centre, slot, index),
            index + 1 < range.end ? entry<Value>(lower, slot, after(index)) : Value{}, Value{}};
  }

  TERCET_FUNCTION Index before(Index row) const { return (row > 0 ? row : rows) - 1; }
  TERCET_FUNCTION Index after(Index row) const { return row + 1 < rows ? row + 1 : 0; }
};

}  // namespace tercet::detail
