/// \file
/// The shape of a batch, and the arrays that hold one.
#pragma once

#include <Kokkos_Core.hpp>
#include <tercet/index.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "problems.hpp"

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

/// Room for `count` numbers, not initialised. Mapping a gigabyte takes far longer than solving it, so arrays
/// are kept for later cases.
template <class Real, class Exec>
Flat<Exec, Real> allocate(const Exec& exec, Index count) {
  static std::vector<Flat<Exec, Real>> kept;
  if (kept.empty()) Kokkos::push_finalize_hook([] { kept.clear(); });
  auto idle =
      std::find_if(kept.begin(), kept.end(), [](const auto& array) { return array.use_count() == 1; });
  if (idle == kept.end()) idle = kept.emplace(idle);
  if (static_cast<Index>(idle->size()) < count) {
    *idle = {};
    *idle = Flat<Exec, Real>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "bench::array"), count);
  }
  return Kokkos::subview(*idle, Kokkos::pair<Index, Index>(0, count));
}

template <class Exec, class Data>
using Shaped = Kokkos::View<Data, Kokkos::LayoutRight, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;

/// Returns `use(views...)`, with each of `flats` seen as a View of `Scalar` in the shape of `grid`.
template <class Exec, class Scalar, class Use, class... Flats>
auto with_shape(const Grid& grid, const Use& use, const Flats&... flats) {
  const auto& n = grid.extents;
  if (grid.rank == 1) return use(Shaped<Exec, Scalar*>(reinterpret_cast<Scalar*>(flats.data()), n[0])...);
  if (grid.rank == 2)
    return use(Shaped<Exec, Scalar**>(reinterpret_cast<Scalar*>(flats.data()), n[0], n[1])...);
  return use(Shaped<Exec, Scalar***>(reinterpret_cast<Scalar*>(flats.data()), n[0], n[1], n[2])...);
}

/// A hash whose high bits pass for random.
KOKKOS_INLINE_FUNCTION std::uint64_t mix(std::uint64_t key) {
  std::uint64_t bits = (key + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  return (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
}

/// `count` numbers spread evenly between `low` and `high`. Each is a hash of its index and `seed`, which
/// costs far less to set up than a pool of generators.
template <class Real, class Exec>
Flat<Exec, Real> noise(const Exec& exec, Index count, double low, double high, Index seed = 0) {
  auto values = allocate<Real>(exec, count);
  Kokkos::parallel_for(
      "bench::noise", paper::all_rows(exec, count), KOKKOS_LAMBDA(Index i) {
        const std::uint64_t bits = mix(static_cast<std::uint64_t>((seed << 40U) + i));
        values(i) = static_cast<Real>(low + (high - low) * 0x1p-53 * static_cast<double>(bits >> 11U));
      });
  return values;
}

/// The diagonals of a matrix with variable coefficients.
template <class Exec, class Real = double>
struct Diagonals {
  Flat<Exec, Real> lower;
  Flat<Exec, Real> middle;
  Flat<Exec, Real> upper;
};

template <class Exec>
Diagonals<Exec> allocate_diagonals(const Exec& exec, Index count) {
  return {allocate<double>(exec, count), allocate<double>(exec, count), allocate<double>(exec, count)};
}

}  // namespace bench
