/// \file
/// The passes, shaped for a CPU: a thread takes several chunks at once, whose sums do not wait for each
/// other.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

#include "chunks.hpp"
#include "steps.hpp"

namespace paper {

template <class Exec>
struct CpuPasses {
  /// Applies `Step` along every chunk. A sum writes its total to `ends`; a carry is read from there.
  template <class Step, class T>
  static void walk_chunks(const Exec& exec, Chunks chunks, int direction, T* x, T* ends) {
    if (chunks.width > 1) {
      walk_strips<Step>(exec, chunks, direction, x, ends);
    } else if (chunks.count % 4 == 0) {
      walk_columns<Step, 4>(exec, chunks, direction, x, ends);
    } else {
      walk_columns<Step, 1>(exec, chunks, direction, x, ends);
    }
  }

  /// Adds its carry to each chunk of column-wise storage.
  template <class T>
  static void add_to_columns(const Exec& exec, Chunks chunks, T* x, const T* carries) {
    for_each("paper::add_to_columns", exec, chunks.count, [=](Index chunk) {
      T* const column = x + chunk * chunks.rows;
      const T carry = carries[chunk];
      for (Index k = 0; k < chunks.rows; ++k) column[k] += carry;
    });
  }

  /// Replaces the ends by their running sums.
  template <class Sum, class T>
  static void join(const Exec& exec, Index count, int direction, T* ends) {
    exec.fence();
    running_sum<Sum>(ends, count, direction);
  }

  /// Transposes `matrices` consecutive row-major matrices of `height` by `width`. Rows that are a power of
  /// two apart evict each other from the caches, so each block is first copied to a padded buffer.
  template <class T>
  static void transpose(const Exec& exec, Index matrices, Index height, Index width, const T* from, T* to) {
    const Index down = (height + side<T> - 1) / side<T>;
    const Index across = (width + side<T> - 1) / side<T>;
    for_each("paper::transpose", exec, matrices * across * down, [=](Index block) {
      const Index base = block / (across * down) * height * width;
      const Index top = block % down * side<T>;
      const Index left = block / down % across * side<T>;
      const Index rows = std::min(height - top, side<T>);
      const Index columns = std::min(width - left, side<T>);
      std::array<T, side<T> * pitch<T>> held;  // NOLINT(*-member-init): what is read is written first.
      for (Index i = 0; i < rows; ++i) {
        const T* const row = from + base + (top + i) * width + left;
        if (i + 4 < rows) prefetch(row + 4 * width, columns);
        for (Index j = 0; j < columns; ++j) held[i * pitch<T> + j] = row[j];
      }
      for (Index j = 0; j < columns; ++j) {
        T* const row = to + base + (left + j) * height + top;
        if (j + 2 < columns) prefetch(row + 2 * height, rows);
        for (Index i = 0; i < rows; ++i) row[i] = held[i * pitch<T> + j];
      }
    });
  }

 private:
  /// The values in a cache line.
  template <class T>
  static constexpr Index line = 64 / sizeof(T);

  /// Of a block that is transposed, and of its rows in the buffer.
  template <class T>
  static constexpr Index side = 16 * line<T>;
  template <class T>
  static constexpr Index pitch = side<T> + line<T>;

  /// The most chunks in a strip. Their sums stay in the level 1 cache.
  template <class T>
  static constexpr Index widest = 128 * line<T>;

  template <class Body>
  static void for_each(const char* label, const Exec& exec, Index count, const Body& body) {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, count), body);
  }

  /// The hardware does not foresee a jump from one short run of values to the next.
  template <class T>
  [[gnu::always_inline]] static void prefetch(const T* first, Index count) {
    for (Index k = 0; k < count; k += line<T>) __builtin_prefetch(first + k);
  }

  /// Chunks that lie side by side: a thread takes a strip of them, and sweeps its rows with vectors.
  template <class Step, class T>
  static void walk_strips(const Exec& exec, Chunks chunks, int direction, T* x, T* ends) {
    const Index lines_each = (chunks.count - 1) / (exec.concurrency() * line<T>)+1;
    const Index strip = std::min({chunks.width, lines_each * line<T>, widest<T>});
    const Index strips_per_tile = (chunks.width + strip - 1) / strip;
    const Index rows_ahead = std::max<Index>(widest<T> / 4 / strip, 1);
    const Index step = direction * chunks.width;
    for_each("paper::walk_strips", exec, chunks.count / chunks.width * strips_per_tile, [=](Index item) {
      const Index lane = item % strips_per_tile * strip;
      const Index chunk = item / strips_per_tile * chunks.width + lane;
      const Index lanes = std::min(strip, chunks.width - lane);
      std::array<T, widest<T>> total;   // NOLINT(*-member-init): only `lanes` values are used.
      std::array<T, widest<T>> excess;  // NOLINT(*-member-init)
      for (Index j = 0; j < lanes; ++j) total[j] = Step::sums ? T{0} : ends[chunk + j];
      std::fill_n(excess.begin(), lanes, T{0});
      T* const first = x + chunks.start(chunk, direction);
      for (Index k = 0; k < chunks.rows; ++k) {
        T* const row = first + k * step;
        if (k + rows_ahead < chunks.rows) prefetch(row + rows_ahead * step, std::min(lanes, widest<T> / 8));
        for (Index j = 0; j < lanes; ++j) row[j] = Step::apply(row[j], total[j], excess[j]);
      }
      if (Step::sums) std::copy_n(total.begin(), lanes, ends + chunk);
    });
  }

  /// Chunks that lie one after another: a thread interleaves `Lanes` of them, to hide the latency of a sum.
  template <class Step, int Lanes, class T>
  static void walk_columns(const Exec& exec, Chunks chunks, int direction, T* x, T* ends) {
    for_each("paper::walk_columns", exec, chunks.count / Lanes, [=](Index group) {
      std::array<T, Lanes> total{};
      std::array<T, Lanes> excess{};
      if (!Step::sums) std::copy_n(ends + group * Lanes, Lanes, total.begin());
      T* const first = x + chunks.start(group * Lanes, direction);
      for (Index k = 0; k < chunks.rows; ++k) {
        T* const row = first + k * direction;
        std::array<T, Lanes> values{};
        for (int j = 0; j < Lanes; ++j) values[j] = row[j * chunks.rows];
        for (int j = 0; j < Lanes; ++j) row[j * chunks.rows] = Step::apply(values[j], total[j], excess[j]);
      }
      if (Step::sums) std::copy_n(total.begin(), Lanes, ends + group * Lanes);
    });
  }
};

}  // namespace paper
