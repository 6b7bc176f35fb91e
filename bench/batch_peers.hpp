/// \file
/// Other solvers for a batch of doubles, whose lines share a symmetric matrix or each have their own. Each
/// solves in place, and has done beforehand all that its interface allows.
#pragma once

#include <Kokkos_Core.hpp>

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "grid.hpp"
#include "matrices.hpp"

namespace bench {

class BatchPeer {
 public:
  struct Facts {
    std::string name;
    std::string rival;     ///< Peers with the same rival count as one, with the time of the fastest.
    double least_speedup;  ///< Tercet's target against that rival.
    Grid layout;           ///< Where this peer takes the lines to be.
  };

  explicit BatchPeer(Facts facts) : facts_(std::move(facts)) {}
  BatchPeer(const BatchPeer&) = delete;
  BatchPeer(BatchPeer&&) = delete;
  BatchPeer& operator=(const BatchPeer&) = delete;
  BatchPeer& operator=(BatchPeer&&) = delete;
  virtual ~BatchPeer() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }

  /// Puts back what a solve overwrites, other than the right side. Comes before each solve, and is not timed.
  virtual void restore() {}
  virtual void solve(double* x) = 0;

 private:
  Facts facts_;
};

using BatchPeers = std::vector<std::unique_ptr<BatchPeer>>;

/// LAPACK's dpttrs, and Kokkos Kernels' SerialPttrs if the build found it, on the lines of `grid`.
BatchPeers make_peers(const Kokkos::DefaultHostExecutionSpace& exec, const Symmetric& matrix,
                      const Grid& grid);

/// LAPACK's dgtsv on the lines of `grid`.
BatchPeers make_peers(const Kokkos::DefaultHostExecutionSpace& exec,
                      const Diagonals<Kokkos::DefaultHostExecutionSpace>& matrix, const Grid& grid);

#ifdef KOKKOS_ENABLE_CUDA
/// cuSPARSE's two batch solvers, each with as many lines and rows as `grid` but in its own layout.
BatchPeers make_peers(const Kokkos::Cuda& exec, const Symmetric& matrix, const Grid& grid);

/// cuSPARSE's gtsv2 for one line. For more, the two batch solvers, which do not pivot, and which take
/// `matrix` to be in their own layouts.
BatchPeers make_peers(const Kokkos::Cuda& exec, const Diagonals<Kokkos::Cuda>& matrix, const Grid& grid);
#endif

}  // namespace bench
