#pragma once

#include <tercet/detail/engine/stage.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/schemes/dominant.hpp>

namespace tercet::detail {

/// Whether any of `samples` rows of line `slot` is not dominant.
template <class Scalar>
KOKKOS_FUNCTION bool sample_needs_pivoting(const Diagonals<PartOf<Scalar>>& matrix, Index slot, int samples) {
  const MatrixLine<Plain<Scalar>> line(matrix, slot);
  const Extent extent = line.extent();
  const Index step = ceil_div(extent.end - extent.begin, samples);
  for (Index i = extent.begin; i < extent.end; i += step) {
    const auto row = line.entries(i);
    if (shortfall_of(row.lower, row.centre, row.upper) > 0) return true;
  }
  return false;
}

/// Routes each line by a few of its rows, for a solve that cannot wait for a `Probe`.
template <class Scalar>
struct RouteBySample {
  Diagonals<PartOf<Scalar>> matrix;
  Verdicts verdicts;

  KOKKOS_FUNCTION void operator()(Index slot) const {
    verdicts.record(slot, sample_needs_pivoting<Scalar>(matrix, slot, 3) ? Route::pivoting : Route::regular);
  }
};

/// Samples the rows of a batch, to spare one that needs pivoting throughout the attempt to do without.
template <class Exec, class Scalar>
class Probe {
  static constexpr const char* label = "tercet::probe";

 public:
  explicit Probe(const Exec& exec) : exec_(exec), mark_(allocate_zeros<int>(label, exec, 1)) {}

  /// Whether each of `lines` lines is seen to have a row that is not dominant. Waits.
  bool all_need_pivoting(const Diagonals<PartOf<Scalar>>& matrix, Index lines) {
    // Most often the first line settles it.
    return !finds_dominant(matrix, 1) && (lines == 1 || !finds_dominant(matrix, lines));
  }

  struct Kernel {
    Diagonals<PartOf<Scalar>> matrix;
    int* mark;
    int turn;

    KOKKOS_FUNCTION void operator()(Index slot) const {
      if (!sample_needs_pivoting<Scalar>(matrix, slot, 32))
        static_cast<void>(Kokkos::atomic_exchange(mark, turn));
    }
  };

 private:
  bool finds_dominant(const Diagonals<PartOf<Scalar>>& matrix, Index lines) {
    turn_ = turn_ % 0x40000000 + 1;
    for_each(label, exec_, lines, 64, Kernel{matrix, mark_.data(), turn_});
    return download(label, exec_, mark_.data()) == turn_;
  }

  Exec exec_;
  Buffer<int, Exec> mark_;
  int turn_ = 0;
};

}  // namespace tercet::detail
