#pragma once

#include <Kokkos_Core.hpp>

#include <algorithm>
#include <vector>

#include "arrays.hpp"
#include "grid.hpp"
#include "problems.hpp"

namespace bench {

/// Calls `work(thread)` for each thread, with no fork if there is one.
template <class Work>
void on_threads(const char* label, Index threads, const Work& work) {
  if (threads == 1) {
    work(0);
  } else {
    Kokkos::parallel_for(label, paper::all_rows(Host(), threads), work);
  }
}

/// Gives each thread an equal share of the lines. LAPACK needs contiguous lines, so others pass through
/// buffers that stay in cache, a block of neighbours at a time.
template <class Scalar>
class LineBlocks {
 public:
  struct Block {
    Index start;  ///< Of its first line in the arrays.
    Index count;
    Index thread;
  };

  /// Each thread has `buffers` buffers of `width` lines.
  LineBlocks(const Grid& grid, Index threads, Index buffers, Index width)
      : rows_(grid.rows()),
        lines_(grid.lines()),
        stride_(grid.stride()),
        threads_(threads),
        buffers_(buffers),
        width_(std::min(width, stride_)),
        room_(are_contiguous() ? 0 : threads_ * buffers * width_ * pitch()) {}

  [[nodiscard]] bool are_contiguous() const { return stride_ == 1; }

  /// Between the lines of a block, as LAPACK sees them. A buffer is padded, so that they fall in different
  /// cache sets.
  [[nodiscard]] Index pitch() const { return are_contiguous() ? rows_ : rows_ + cache_line; }

  template <class Solve>
  void for_each(const char* label, const Solve& solve) const {
    on_threads(label, threads_, [&](Index thread) {
      const Index end = lines_ * (thread + 1) / threads_;
      for (Index line = lines_ * thread / threads_; line < end;) {
        const Index place = line % stride_;
        const Index count = are_contiguous() ? end - line : std::min({end - line, stride_ - place, width_});
        solve(Block{(line - place) * rows_ + place, count, thread});
        line += count;
      }
    });
  }

  /// The block's lines of `array`, `pitch()` apart: where they lie, or else in the buffer with that number.
  Scalar* gather(const Block& block, Scalar* array, Index buffer) {
    if (are_contiguous()) return array + block.start;
    Scalar* lines = room_.data() + (block.thread * buffers_ + buffer) * width_ * pitch();
    for_each_entry(block, array, lines, [](const Scalar& entry, Scalar& held) { held = entry; });
    return lines;
  }

  void scatter(const Block& block, Scalar* array, Scalar* lines) const {
    if (are_contiguous()) return;
    for_each_entry(block, array, lines, [](Scalar& entry, const Scalar& held) { entry = held; });
  }

 private:
  static constexpr Index cache_line = 64 / sizeof(Scalar);
  static constexpr Index rows_ahead = 4;  ///< How far to prefetch: hardware does not follow long strides.

  /// Pairs the entries of a block, in the order of memory, with their places in a buffer.
  template <class Move>
  void for_each_entry(const Block& block, Scalar* array, Scalar* lines, const Move& move) const {
    Scalar* first = array + block.start;  // NOLINT(misc-const-correctness): some moves write.
    const Index step = pitch();
    for (Index row = 0; row < rows_; ++row) {
      const Scalar* ahead = first + std::min(row + rows_ahead, rows_ - 1) * stride_;
      for (Index k = 0; k < block.count; k += cache_line) __builtin_prefetch(ahead + k);
      for (Index k = 0; k < block.count; ++k) move(first[row * stride_ + k], lines[k * step + row]);
    }
  }

  Index rows_;
  Index lines_;
  Index stride_;
  Index threads_;
  Index buffers_;
  Index width_;
  std::vector<Scalar> room_;
};

}  // namespace bench
