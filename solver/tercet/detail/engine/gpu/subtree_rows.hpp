#pragma once

#include <tercet/detail/engine/gpu/leaf_mover.hpp>
#include <tercet/detail/engine/stage.hpp>
#include <tercet/detail/engine/tiling.hpp>
#include <tercet/detail/schemes/cramer.hpp>

namespace tercet::detail {

/// The `Source` of a GPU thread's `Subtree`, which starts at row `start` of its line.
template <class Scalar>
struct SubtreeRows {
  using Value = Plain<Scalar>;

  const StageJob<Scalar>& job;
  const LeafMover<Scalar>& mover;
  Index slot;
  Index start;
  int turn;

  KOKKOS_FORCEINLINE_FUNCTION DiagonalForm<Value> form() const {
    return job.matrix.template form<Value>(slot);
  }

  KOKKOS_FUNCTION LineTraits traits() const { return job.matrix.traits; }

  /// Without corners, a short leaf is filled up with idle rows.
  KOKKOS_FUNCTION int eliminated(int count) const { return job.matrix.is_periodic ? count : leaf_size; }

  KOKKOS_FORCEINLINE_FUNCTION LeafRows<Value> load(int first, int count) const {
    LeafRows<Value> rows = mover.load(job.matrix, slot, start + first, count, turn);
    const Span span = Span::of(job.matrix.coupled(slot), start + first, leaf_size);
    if (span.begin > 0 || span.end < leaf_size) {
      const Value shift = form().shift;
      TERCET_UNROLL
      for (int k = 0; k < leaf_size; ++k) rows[k] = clipped(rows[k], k, span.begin, span.end, shift);
    } else {
      if (span.begin == 0) rows[0].lower = Value{};
      if (span.end == leaf_size) rows[leaf_size - 1].upper = Value{};
    }
    return rows;
  }

  KOKKOS_FORCEINLINE_FUNCTION auto read(int first, int count) const {
    return typename Cramer<Value>::template GivenLeaf<LeafRows<Value>>{load(first, count), form(), 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int first, const Fixed<Value, leaf_size>& x) const {
    const Span span = Span::of(job.matrix.extent(slot), start + first, leaf_size);
    mover.store(slot, start + first, span.begin, span.end, x);
    PartOf<Scalar> check = 0;
    TERCET_UNROLL
    for (int k = 0; k < leaf_size; ++k) check += zero_if_finite(x[k]);
    if (check != 0) job.task.error_flag.raise(slot);
  }
};

}  // namespace tercet::detail
