/// \file
/// The shape of a batch, and the Views of one.
#pragma once

#include <Kokkos_Core.hpp>
#include <tercet/index.hpp>

#include <array>
#include <cstdint>

namespace bench {

using tercet::Index;

/// The lines along `axis` of an array in LayoutRight, whose last axis is the contiguous one.
struct Grid {
  int rank;
  std::array<Index, 3> extents;  ///< 1 beyond the rank.
  int axis;

  static Grid line(Index rows) { return {1, {rows, 1, 1}, 0}; }
  static Grid contiguous(Index rows, Index lines) { return {2, {lines, rows, 1}, 1}; }
  static Grid interleaved(Index rows, Index lines) { return {2, {rows, lines, 1}, 0}; }
  static Grid cube(Index side, int along) { return {3, {side, side, side}, along}; }

  [[nodiscard]] Index size() const { return extents[0] * extents[1] * extents[2]; }
  [[nodiscard]] Index rows() const { return extents[axis]; }
  [[nodiscard]] Index lines() const { return size() / rows(); }

  /// The distance between neighbouring rows, and so the number of lines that lie side by side.
  [[nodiscard]] Index stride() const {
    Index product = 1;
    for (int k = axis + 1; k < rank; ++k) product *= extents[k];
    return product;
  }
};

/// The memory of a batch, as real numbers.
template <class Exec, class Real>
using Flat = Kokkos::View<Real*, typename Exec::memory_space>;

template <class Exec, class Data>
using Shaped = Kokkos::View<Data, Kokkos::LayoutRight, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

/// Returns `use(views...)`, with each of `arrays` seen as a View in the shape of `grid`.
template <class Exec, class Use, class... Scalars>
auto with_shape(const Grid& grid, const Use& use, Scalars*... arrays) {
  const auto& n = grid.extents;
  if (grid.rank == 1) return use(Shaped<Exec, Scalars*>(arrays, n[0])...);
  if (grid.rank == 2) return use(Shaped<Exec, Scalars**>(arrays, n[0], n[1])...);
  return use(Shaped<Exec, Scalars***>(arrays, n[0], n[1], n[2])...);
}

/// A hash whose high bits pass for random.
KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t key) {
  std::uint64_t bits = (key + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  return (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
}

}  // namespace bench
