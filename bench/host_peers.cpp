/// \file
/// The peers for a batch on a CPU.
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <memory>
#include <vector>

#include "batch_peers.hpp"
#include "grid.hpp"
#include "peers.hpp"
#include "problems.hpp"

#ifdef BENCH_WITH_KOKKOS_KERNELS
#include <KokkosBatched_Pttrs.hpp>
#endif

#ifdef BENCH_WITH_OPENBLAS
extern "C" {
int openblas_get_parallel();
void openblas_set_num_threads(int count);
}
#endif

namespace bench {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;

/// Stops OpenBLAS from using a pool of threads of its own. One built on OpenMP already adds none inside a
/// parallel region, and to limit it would limit Kokkos too.
void keep_lapack_on_calling_thread() {
#ifdef BENCH_WITH_OPENBLAS
  constexpr int own_pool = 1;
  if (openblas_get_parallel() == own_pool) openblas_set_num_threads(1);
#endif
}

/// Gives each thread an equal share of the lines. LAPACK needs contiguous lines, so others pass through
/// buffers that stay in cache, a block of neighbours at a time.
class LineBlocks {
 public:
  struct Block {
    Index start;  ///< Of its first line in the arrays.
    Index count;
    Index thread;
  };

  /// Each thread has `buffers` buffers of `width` lines.
  LineBlocks(const Host& exec, const Grid& grid, Index buffers, Index width)
      : exec_(exec),
        rows_(grid.rows()),
        lines_(grid.lines()),
        stride_(grid.stride()),
        threads_(exec.concurrency()),
        buffers_(buffers),
        width_(width),
        room_(are_contiguous() ? 0 : threads_ * buffers * width * pitch()) {
    keep_lapack_on_calling_thread();
  }

  [[nodiscard]] bool are_contiguous() const { return stride_ == 1; }

  /// Between the lines of a block, as LAPACK sees them. A buffer is padded, so that they fall in different
  /// cache sets.
  [[nodiscard]] Index pitch() const { return are_contiguous() ? rows_ : rows_ + cache_line; }

  template <class Solve>
  void for_each(const char* label, const Solve& solve) const {
    Kokkos::parallel_for(label, paper::all_rows(exec_, threads_), [&](Index thread) {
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
  double* gather(const Block& block, double* array, Index buffer) {
    if (are_contiguous()) return array + block.start;
    double* lines = room_.data() + (block.thread * buffers_ + buffer) * width_ * pitch();
    for_each_entry(block, array, lines, [](const double& entry, double& held) { held = entry; });
    return lines;
  }

  void scatter(const Block& block, double* array, double* lines) const {
    if (are_contiguous()) return;
    for_each_entry(block, array, lines, [](double& entry, const double& held) { entry = held; });
  }

 private:
  static constexpr Index cache_line = 8;  ///< In doubles.
  static constexpr Index rows_ahead = 4;  ///< How far to prefetch: hardware does not follow long strides.

  /// Pairs the entries of a block, in the order of memory, with their places in a buffer.
  template <class Move>
  void for_each_entry(const Block& block, double* array, double* lines, const Move& move) const {
    double* first = array + block.start;  // NOLINT(misc-const-correctness): some moves write.
    const Index step = pitch();
    for (Index row = 0; row < rows_; ++row) {
      const double* ahead = first + std::min(row + rows_ahead, rows_ - 1) * stride_;
      for (Index k = 0; k < block.count; k += cache_line) __builtin_prefetch(ahead + k);
      for (Index k = 0; k < block.count; ++k) move(first[row * stride_ + k], lines[k * step + row]);
    }
  }

  Host exec_;
  Index rows_;
  Index lines_;
  Index stride_;
  Index threads_;
  Index buffers_;
  Index width_;
  std::vector<double> room_;
};

class ThreadedPttrs final : public BatchPeer {
 public:
  ThreadedPttrs(const Host& exec, const Symmetric& matrix, const Grid& grid)
      : BatchPeer({Lapack::name, Lapack::name, 2, grid}),
        lapack_(exec, matrix, static_cast<int>(grid.rows())),
        blocks_(exec, grid, 1, 64) {}

  void solve(double* x) override {
    blocks_.for_each("bench::dpttrs", [&](const LineBlocks::Block& block) {
      double* lines = blocks_.gather(block, x, 0);
      lapack_.solve(lines, static_cast<int>(block.count), static_cast<int>(blocks_.pitch()));
      blocks_.scatter(block, x, lines);
    });
  }

 private:
  Lapack lapack_;
  LineBlocks blocks_;
};

/// dgtsv overwrites its diagonals, so unless they pass through buffers it is given copies.
class ThreadedGtsv final : public BatchPeer {
 public:
  ThreadedGtsv(const Host& exec, const Diagonals<Host>& matrix, const Grid& grid)
      : BatchPeer({"dgtsv", "dgtsv", 4, grid}),
        exec_(exec),
        blocks_(exec, grid, 4, 16),
        matrix_(matrix),
        given_(blocks_.are_contiguous() ? allocate_diagonals(exec, grid.size()) : matrix) {}

  void restore() override {
    if (!blocks_.are_contiguous()) return;
    Kokkos::deep_copy(exec_, given_.lower, matrix_.lower);
    Kokkos::deep_copy(exec_, given_.middle, matrix_.middle);
    Kokkos::deep_copy(exec_, given_.upper, matrix_.upper);
  }

  /// A line that dgtsv finds singular shows in the residual.
  void solve(double* x) override {
    const auto n = static_cast<int>(facts().layout.rows());
    const int one = 1;
    blocks_.for_each("bench::dgtsv", [&](const LineBlocks::Block& block) {
      double* lower = blocks_.gather(block, given_.lower.data(), 0);
      double* middle = blocks_.gather(block, given_.middle.data(), 1);
      double* upper = blocks_.gather(block, given_.upper.data(), 2);
      double* lines = blocks_.gather(block, x, 3);
      for (Index line = 0; line < block.count; ++line) {
        const Index start = line * blocks_.pitch();
        int info = 0;
        dgtsv_(&n, &one, lower + start + 1, middle + start, upper + start, lines + start, &n, &info);
      }
      blocks_.scatter(block, x, lines);
    });
  }

 private:
  Host exec_;
  LineBlocks blocks_;
  Diagonals<Host> matrix_;
  Diagonals<Host> given_;
};

#ifdef BENCH_WITH_KOKKOS_KERNELS
/// SerialPttrs on LAPACK's factors, a line per iteration of a parallel_for, each where it lies.
class KernelsPttrs final : public BatchPeer {
 public:
  KernelsPttrs(const Host& exec, const Symmetric& matrix, const Grid& grid)
      : BatchPeer({"SerialPttrs", "SerialPttrs", 1, grid}),
        exec_(exec),
        factors_(exec, matrix, static_cast<int>(grid.rows())) {}

  void solve(double* x) override {
    using Pttrs =
        KokkosBatched::SerialPttrs<KokkosBatched::Uplo::Lower, KokkosBatched::Algo::Pttrs::Unblocked>;
    const Grid& grid = facts().layout;
    const Index rows = grid.rows();
    const Index stride = grid.stride();
    const Shaped<Host, const double*> d(factors_.diagonal(), rows);
    const Shaped<Host, const double*> e(factors_.off_diagonal(), rows - 1);
    const auto lines = paper::all_rows(exec_, grid.lines());
    if (stride == 1) {
      Kokkos::parallel_for("bench::SerialPttrs", lines, [=](Index line) {
        Pttrs::invoke(d, e, Shaped<Host, double*>(x + line * rows, rows));
      });
    } else {
      const Shaped<Host, double***> field(x, grid.lines() / stride, rows, stride);
      Kokkos::parallel_for("bench::SerialPttrs", lines, [=](Index line) {
        Pttrs::invoke(d, e, Kokkos::subview(field, line / stride, Kokkos::ALL(), line % stride));
      });
    }
  }

 private:
  Host exec_;
  Lapack factors_;
};
#endif

}  // namespace

BatchPeers make_peers(const Host& exec, const Symmetric& matrix, const Grid& grid) {
  BatchPeers peers;
  peers.push_back(std::make_unique<ThreadedPttrs>(exec, matrix, grid));
#ifdef BENCH_WITH_KOKKOS_KERNELS
  peers.push_back(std::make_unique<KernelsPttrs>(exec, matrix, grid));
#endif
  return peers;
}

BatchPeers make_peers(const Host& exec, const Diagonals<Host>& matrix, const Grid& grid) {
  BatchPeers peers;
  peers.push_back(std::make_unique<ThreadedGtsv>(exec, matrix, grid));
  return peers;
}

}  // namespace bench
