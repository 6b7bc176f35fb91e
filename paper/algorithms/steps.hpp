/// \file
/// What a pass does to each value of a chunk, and the walk of one thread that applies it.
#pragma once

#include <Kokkos_Core.hpp>
#include <tercet/detail/portable.hpp>
#include <tercet/index.hpp>

namespace paper {

using tercet::Index;

// A step returns what replaces `value`. Its state is two separate numbers, so that those of neighbouring
// chunks can share vectors.

struct PlainSum {
  static constexpr bool sums = true;

  template <class T>
  TERCET_FUNCTION static T apply(T value, T& total, T& /*excess*/) {
    return total += value;
  }
};

/// `excess` is what rounding has added to `total`. It is taken off the next value.
struct KahanSum {
  static constexpr bool sums = true;

  template <class T>
  TERCET_FUNCTION static T apply(T value, T& total, T& excess) {
    const T term = value - excess;
    const T sum = total + term;
    excess = (sum - total) - term;
    return total = sum;
  }
};

struct AddCarry {
  static constexpr bool sums = false;

  template <class T>
  TERCET_FUNCTION static T apply(T value, T& carry, T& /*excess*/) {
    return value + carry;
  }
};

/// Applies `Step` to x[0], x[step], ... x[(count - 1) step], in that order.
///
/// A GPU thread does not run ahead of a store, so it asks for `Batch` values before it sums any.
template <class Step, int Batch = 1, class T>
TERCET_FUNCTION void walk(T* x, Index step, Index count, T& total, T& excess) {
  Index k = 0;
  if constexpr (Batch > 1) {
    for (; k + Batch <= count; k += Batch) {
      Kokkos::Array<T, Batch> values{};
      TERCET_UNROLL
      for (int m = 0; m < Batch; ++m) values[m] = x[(k + m) * step];
      TERCET_UNROLL
      for (int m = 0; m < Batch; ++m) x[(k + m) * step] = Step::apply(values[m], total, excess);
    }
  }
  for (; k < count; ++k) x[k * step] = Step::apply(x[k * step], total, excess);
}

/// Replaces x[0] to x[count - 1] by their running sums, from the first if `direction` is 1, else from the
/// last.
template <class Sum, class T>
void running_sum(T* x, Index count, int direction) {
  T total = 0;
  T excess = 0;
  if (count > 0) walk<Sum>(direction > 0 ? x : x + count - 1, direction, count, total, excess);
}

}  // namespace paper
