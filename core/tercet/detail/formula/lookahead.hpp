/// \file
/// Only for the files that are compiled once per instruction set.
#pragma once

#include <tercet/detail/cpu/simd.hpp>
#include <tercet/detail/formula/blocks.hpp>

namespace tercet::detail::formula {

/// Prefetches a little of the next block with each operation on this one. Else the first operations would
/// wait for memory, and memory would idle during the rest.
template <class Real, int Bytes = cpu::vector_bytes>
class Lookahead {
 public:
  /// Does nothing for a few blocks, which are likely to be in a cache.
  Lookahead(const Code<Real>& code, const Points<Real>& points, int block)
      : count_(points.count), block_(block) {
    if (count_ <= Index{4} * block) return;
    if (points.out_stride == 1) add(points.out);
    int operations = 1;
    for (int k = 0; k < code.count; ++k) {
      const Instruction instruction = code.instructions[k];
      if (instruction.operation > Operation::conditional) ++operations;
      if (instruction.source == Source::variable && points.stride(instruction.index) == 1) {
        add(points.variables[instruction.index] + points.first);
      }
    }
    constexpr int line = cpu::cache_line / sizeof(Real);
    step_ = ((block / line / operations) + 1) * line;
  }

  /// The next block starts at `point`.
  void aim(Index point) {
    next_ = point;
    end_ = point + block_ + step_ <= count_ ? point + block_ : point;
  }

  void advance() {
    if (next_ >= end_) return;
    for (int k = 0; k < array_count_; ++k) cpu::Simd<Real>::prefetch(arrays_[k] + next_, step_);
    next_ += step_;
  }

 private:
  static constexpr int most_arrays = 6;

  void add(const Real* array) {
    for (int k = 0; k < array_count_; ++k) {
      if (arrays_[k] == array) return;
    }
    if (array_count_ < most_arrays) arrays_[array_count_++] = array;
  }

  const Real* arrays_[most_arrays] = {};  // NOLINT(modernize-avoid-c-arrays): see simd.hpp.
  int array_count_ = 0;
  int step_ = 0;
  Index count_;
  Index block_;
  Index next_ = 0;
  Index end_ = 0;
};

}  // namespace tercet::detail::formula
