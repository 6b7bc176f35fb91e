/// \file
/// The peers on a CPU.
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include "lapack.hpp"
#include "line_blocks.hpp"
#include "peers.hpp"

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

using tercet::detail::given;

/// Stops OpenBLAS from using a pool of threads of its own. One built on OpenMP already adds none inside a
/// parallel region, and to limit it would limit Kokkos too.
void keep_lapack_on_calling_thread() {
#ifdef BENCH_WITH_OPENBLAS
  constexpr int own_pool = 1;
  if (openblas_get_parallel() == own_pool) openblas_set_num_threads(1);
#endif
}

void expect_zero(const char* call, int info) {
  if (info != 0) throw std::runtime_error(std::string(call) + " returned " + std::to_string(info));
}

/// L D Lᴴ, from ?pttrf, of a constant matrix that is real and positive definite.
template <class Scalar>
struct DefiniteFactors {
  DefiniteFactors(const System<Scalar>& system, Index rows)
      : n(static_cast<int>(rows)), d(Host(), rows), e(Host(), rows) {
    const auto real = [](Scalar value) { return static_cast<Real<Scalar>>(given(value).real()); };
    std::fill_n(d.data(), n, real(system.diagonal));
    std::fill_n(e.data(), n, system.off_diagonal);
    d.data()[0] = real(system.first_diagonal);
    int info = 0;
    Lapack<Scalar>::pttrf(&n, d.data(), e.data(), &info);
    expect_zero("pttrf", info);
  }

  void solve(Scalar* x, int lines, int pitch) const {
    int info = 0;
    if constexpr (is_complex<Scalar>) {
      Lapack<Scalar>::pttrs("L", &n, &lines, d.data(), e.data(), x, &pitch, &info, 1);
    } else {
      Lapack<Scalar>::pttrs(&n, &lines, d.data(), e.data(), x, &pitch, &info);
    }
  }

  int n;
  Array<Real<Scalar>> d;
  Array<Scalar> e;
};

/// P L U, from ?gttrf, of any constant matrix.
template <class Scalar>
struct PivotedFactors {
  PivotedFactors(const System<Scalar>& system, Index rows)
      : n(static_cast<int>(rows)), a(Host(), rows), second(Host(), rows), pivots(Host(), rows) {
    std::fill_n(a.lower.data(), n, system.off_diagonal);
    std::fill_n(a.middle.data(), n, system.diagonal);
    std::fill_n(a.upper.data(), n, system.off_diagonal);
    a.middle.data()[0] = system.first_diagonal;
    int info = 0;
    Lapack<Scalar>::gttrf(&n, a.lower.data(), a.middle.data(), a.upper.data(), second.data(), pivots.data(),
                          &info);
    expect_zero("gttrf", info);
  }

  void solve(Scalar* x, int lines, int pitch) const {
    int info = 0;
    Lapack<Scalar>::gttrs("N", &n, &lines, a.lower.data(), a.middle.data(), a.upper.data(), second.data(),
                          pivots.data(), x, &pitch, &info, 1);
  }

  int n;
  Diagonals<Scalar> a;
  Array<Scalar> second;
  Array<int> pivots;
};

/// ?pttrs or ?gttrs. A call that fails shows in the residual.
template <class Scalar, class Factors>
class Factored final : public Peer<Scalar> {
 public:
  Factored(const System<Scalar>& system, const Grid& grid, Index threads)
      : factors_(system, grid.rows()), blocks_(grid, threads, 1, 64) {}

  void solve(Scalar* x, int /*slot*/) override {
    blocks_.for_each("bench::factored", [&](const auto& block) {
      Scalar* lines = blocks_.gather(block, x, 0);
      factors_.solve(lines, static_cast<int>(block.count), static_cast<int>(blocks_.pitch()));
      blocks_.scatter(block, x, lines);
    });
  }

 private:
  Factors factors_;
  LineBlocks<Scalar> blocks_;
};

/// ?gtsv overwrites its diagonals, so unless they pass through buffers it is given copies.
template <class Scalar>
class Gtsv final : public Peer<Scalar> {
 public:
  Gtsv(const System<Scalar>& system, const Grid& grid, Index threads, int slots)
      : system_(system),
        grid_(grid),
        blocks_(grid, threads, 4, 16),
        copies_(Host(), (blocks_.are_contiguous() ? slots : 1) * pitch_of(grid.size())) {
    write(1);
  }

  void restore(int slots) override {
    if (blocks_.are_contiguous()) write(slots);
  }

  /// A line that ?gtsv finds singular shows in the residual.
  void solve(Scalar* x, int slot) override {
    const auto n = static_cast<int>(grid_.rows());
    const int one = 1;
    const Index copy = blocks_.are_contiguous() ? slot * pitch_of(grid_.size()) : 0;
    blocks_.for_each("bench::gtsv", [&](const auto& block) {
      Scalar* lower = blocks_.gather(block, copies_.lower.data() + copy, 0);
      Scalar* middle = blocks_.gather(block, copies_.middle.data() + copy, 1);
      Scalar* upper = blocks_.gather(block, copies_.upper.data() + copy, 2);
      Scalar* lines = blocks_.gather(block, x, 3);
      for (Index line = 0; line < block.count; ++line) {
        const Index start = line * blocks_.pitch();
        int info = 0;
        Lapack<Scalar>::gtsv(&n, &one, lower + start + 1, middle + start, upper + start, lines + start, &n,
                             &info);
      }
      blocks_.scatter(block, x, lines);
    });
  }

 private:
  void write(int slots) {
    Fill<Host, Scalar>::copies(system_.lower, copies_.lower.data(), grid_.size(), slots);
    Fill<Host, Scalar>::copies(system_.middle, copies_.middle.data(), grid_.size(), slots);
    Fill<Host, Scalar>::copies(system_.upper, copies_.upper.data(), grid_.size(), slots);
  }

  System<Scalar> system_;
  Grid grid_;
  LineBlocks<Scalar> blocks_;
  Diagonals<Scalar> copies_;
};

#ifdef BENCH_WITH_KOKKOS_KERNELS
/// SerialPttrs on LAPACK's factors, on each line where it lies.
template <class Scalar>
class KernelsPttrs final : public Peer<Scalar> {
 public:
  KernelsPttrs(const System<Scalar>& system, const Grid& grid, Index threads)
      : grid_(grid), threads_(threads), factors_(system, grid.rows()) {}

  void solve(Scalar* x, int /*slot*/) override {
    using Pttrs =
        KokkosBatched::SerialPttrs<KokkosBatched::Uplo::Lower, KokkosBatched::Algo::Pttrs::Unblocked>;
    const Index rows = grid_.rows();
    const Index lines = grid_.lines();
    const Index stride = grid_.stride();
    const Shaped<Host, Real<Scalar>*> d(factors_.d.data(), rows);
    const Shaped<Host, Scalar*> e(factors_.e.data(), rows - 1);
    const Shaped<Host, Scalar***> field(x, lines / stride, rows, stride);
    on_threads("bench::SerialPttrs", threads_, [&](Index thread) {
      const Index end = lines * (thread + 1) / threads_;
      for (Index line = lines * thread / threads_; line < end; ++line) {
        if (stride == 1) {
          Pttrs::invoke(d, e, Shaped<Host, Scalar*>(x + line * rows, rows));
        } else {
          Pttrs::invoke(d, e, Kokkos::subview(field, line / stride, Kokkos::ALL(), line % stride));
        }
      }
    });
  }

 private:
  Grid grid_;
  Index threads_;
  DefiniteFactors<Scalar> factors_;
};
#endif

/// All the threads that have a line, and also one alone if the batch is so small that a fork may not pay.
std::vector<Index> thread_counts(const Host& space, const Grid& grid) {
  const Index most = std::min<Index>(space.concurrency(), grid.lines());
  if (most > 1 && grid.size() <= (1 << 20)) return {1, most};
  return {most};
}

}  // namespace

template <class Scalar>
std::vector<Candidate<Scalar>> peers_for(const Host& space, const System<Scalar>& system, const Grid& grid,
                                         int slots) {
  keep_lapack_on_calling_thread();
  const std::string prefix = Lapack<Scalar>::prefix;
  const bool is_real = given(system.off_diagonal).imag() == 0 && given(system.diagonal).imag() == 0;
  std::vector<Candidate<Scalar>> peers;
  for (const Index threads : thread_counts(space, grid)) {
    if (!system.is_constant()) {
      peers.push_back(candidate<Gtsv<Scalar>>(prefix + "gtsv", system, grid, threads, slots));
    } else if (!is_real) {
      peers.push_back(
          candidate<Factored<Scalar, PivotedFactors<Scalar>>>(prefix + "gttrs", system, grid, threads));
    } else {
      peers.push_back(
          candidate<Factored<Scalar, DefiniteFactors<Scalar>>>(prefix + "pttrs", system, grid, threads));
#ifdef BENCH_WITH_KOKKOS_KERNELS
      if (grid.lines() > 1 || grid.rows() <= (1 << 20))  // On a long line it is the same loop as LAPACK's.
        peers.push_back(candidate<KernelsPttrs<Scalar>>("SerialPttrs", system, grid, threads));
#endif
    }
  }
  return peers;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define BENCH_INSTANTIATE(Space, Scalar) \
  template std::vector<Candidate<Scalar>> peers_for(const Space&, const System<Scalar>&, const Grid&, int);
// NOLINTEND(bugprone-macro-parentheses)
BENCH_INSTANTIATE_SCALARS(Host)

}  // namespace bench
