/// \file
/// Other solvers for a line or a batch. Each solves in place, has done beforehand all that its interface
/// allows, and leaves out the corners of a periodic matrix, which none can take.
#pragma once

#include <Kokkos_Core.hpp>

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "arrays.hpp"
#include "grid.hpp"
#include "system.hpp"

namespace bench {

template <class Scalar>
class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer(Peer&&) = delete;
  Peer& operator=(const Peer&) = delete;
  Peer& operator=(Peer&&) = delete;
  virtual ~Peer() = default;

  /// Puts back what that many solves overwrite, other than their right sides.
  virtual void restore(int /*slots*/) {}
  virtual void solve(Scalar* x, int slot) = 0;
};

/// A peer that is yet to be made.
template <class Scalar>
struct Candidate {
  std::string name;
  std::string family;  ///< The name that it shares with peers that count as one; or else its own.
  Grid layout{};       ///< Where it takes the lines, and a variable matrix, to be.
  std::function<std::unique_ptr<Peer<Scalar>>()> make;  ///< Throws `Unfit` if the problem is too large.
};

template <class Kind, class Scalar, class... Arguments>
Candidate<Scalar> candidate(const std::string& name, const System<Scalar>& system, const Grid& layout,
                            const Arguments&... arguments) {
  return {name, name, layout, [=] { return std::make_unique<Kind>(system, layout, arguments...); }};
}

/// LAPACK's ?pttrs or ?gttrs, already factored, for constant coefficients, and Kokkos Kernels' SerialPttrs if
/// the build found it; ?gtsv for variable ones. A small batch has each on one thread and on all.
template <class Scalar>
std::vector<Candidate<Scalar>> peers_for(const Host& space, const System<Scalar>& system, const Grid& grid,
                                         int slots);

#ifdef KOKKOS_ENABLE_CUDA
/// Those of cuSPARSE's solvers that apply, each with as many lines and rows as `grid` but in its own layout.
template <class Scalar>
std::vector<Candidate<Scalar>> peers_for(const Kokkos::Cuda& space, const System<Scalar>& system,
                                         const Grid& grid, int slots);
#endif

}  // namespace bench
