#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/detail/general/scheme.hpp>

#include <cstdint>

namespace tercet::detail {

/// Where the scratch of `team` starts. Kokkos's aligned variant would hide that it is shared memory.
template <class Team>
KOKKOS_FORCEINLINE_FUNCTION char* scratch_of(const Team& team) {
  auto* scratch = static_cast<char*>(team.team_shmem().get_shmem(16));
  return scratch + (-reinterpret_cast<std::uintptr_t>(scratch) % 16);
}

/// `width` trees of `count` knots each, in a team's scratch. At each level the first threads take the nodes
/// of all the trees, so that whole warps work or rest.
template <class Scheme>
class TeamForest {
 public:
  struct Place {
    Knot<Scheme>* knots;
    int width;
    int column;

    /// A gap after each 16 keeps strides of a power of two off one bank.
    KOKKOS_FORCEINLINE_FUNCTION Knot<Scheme>& operator()(int k) const {
      const int index = (k * width) + column;
      return knots[index + (index >> 4)];
    }
  };

  /// For `scratch_of` and the knots of a team with a thread for each.
  static int bytes(int threads) { return 16 + ((threads + (threads / 16)) * int{sizeof(Knot<Scheme>)}); }

  KOKKOS_FORCEINLINE_FUNCTION TeamForest(char* scratch, int width, int count, int thread)
      : knots_(reinterpret_cast<Knot<Scheme>*>(scratch)),
        width_(width),
        count_(count),
        node_(static_cast<int>(static_cast<unsigned>(thread) / width)),
        column_(thread - (node_ * width)) {}

  KOKKOS_FORCEINLINE_FUNCTION Knots<Scheme, Place> tree(int column) const {
    return {{knots_, width_, column}, count_};
  }

  /// Waits for the leaves, and leaves the root of tree k to thread k. That thread must have written a sole
  /// leaf.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void climb(const Team& team) const {
    for (int half = 1; half < count_; half *= 2) {
      team.team_barrier();
      if (((2 * node_) + 1) * half < count_) tree(column_).join(2 * node_ * half, half);
    }
  }

  /// Takes the ends of tree k from thread k, and ends with a barrier.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void descend(const Team& team) const {
    int half = 1;
    while (2 * half < count_) half *= 2;
    for (; half > 0; half /= 2) {
      if (((2 * node_) + 1) * half < count_) tree(column_).split(2 * node_ * half, half);
      team.team_barrier();
    }
  }

 private:
  Knot<Scheme>* knots_;
  int width_;
  int count_;
  int node_;
  int column_;
};

}  // namespace tercet::detail
