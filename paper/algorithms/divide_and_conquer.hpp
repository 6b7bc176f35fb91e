/// \file
/// The divide-and-conquer algorithm of Stpiczyński and Potiopa, as inferred from later work: see
/// ../README.md.
#pragma once

#include <tercet/detail/compat.hpp>

#include <cstdint>

#include "chunks.hpp"
#include "variant.hpp"

namespace paper {

/// The hardware for which the passes are shaped. Both shapes give the same bits.
enum class Shape : std::uint8_t {
  native,  ///< That of the execution space.
  gpu,     ///< A GPU, even on a space of the host, where that is how they are tested.
};

/// Solves the paper's matrix for lines of one length. Compiled for float and double, on Kokkos's default
/// space and its default space of the host. Every pointer is to `n` values in the memory of `Exec`.
template <class Exec, class T>
class DivideAndConquer {
 public:
  /// Throws std::invalid_argument unless `chunks` divides `n` and, if tiled, is a multiple of `tile_width`.
  DivideAndConquer(const Exec& exec, const Variant& variant, Index n, Index chunks,
                   Shape shape = Shape::native);

  /// Copies the right side `b` to `stored`, in the variant's storage. Does not wait.
  void store(const T* b, T* stored) const;

  /// Overwrites `stored`, and returns where the solution is, in the natural order: in `stored` for
  /// column-wise storage, and otherwise in `spare`. Need not wait.
  T* solve(T* stored, T* spare) const;

 private:
  using Pinned = typename tercet::detail::SharedMemory<Exec>::memory_space;

  template <class Passes, class Sum>
  void sweep(int direction, T* x) const;

  template <class Action>
  void with_passes(const Action& action) const;

  Exec exec_;
  Variant variant_;
  Chunks chunks_;
  Shape shape_;
  /// A sum for each chunk, between two zeros: the carries into the first chunk and the last.
  Kokkos::View<T*, typename Exec::memory_space> ends_;
  Kokkos::View<T*, Pinned> host_ends_;
};

}  // namespace paper
