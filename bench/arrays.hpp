/// \file
/// The arrays of the cases. Mapping a gigabyte takes far longer than solving it, so each memory space has
/// one block, of which they are parts.
#pragma once

#include <Kokkos_Core.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/scalars.hpp>

#include <cstddef>
#include <memory>
#include <type_traits>

#include "grid.hpp"

/// Expands BENCH_INSTANTIATE(Space, Scalar), which the file defines, for each scalar type.
#define BENCH_INSTANTIATE_SCALARS(Space)           \
  BENCH_INSTANTIATE(Space, float)                  \
  BENCH_INSTANTIATE(Space, double)                 \
  BENCH_INSTANTIATE(Space, Kokkos::complex<float>) \
  BENCH_INSTANTIATE(Space, Kokkos::complex<double>)

/// The same for each space.
#ifdef KOKKOS_ENABLE_CUDA
#define BENCH_INSTANTIATE_ALL BENCH_INSTANTIATE_SCALARS(Host) BENCH_INSTANTIATE_SCALARS(Kokkos::Cuda)
#else
#define BENCH_INSTANTIATE_ALL BENCH_INSTANTIATE_SCALARS(Host)
#endif

namespace bench {

using tercet::detail::is_complex;
using tercet::detail::is_host;
using tercet::detail::Real;
using Host = Kokkos::DefaultHostExecutionSpace;

/// The space that prepares and checks the arrays that `Exec` solves.
template <class Exec>
using SpaceOf = std::conditional_t<is_host<Exec>, Host, Exec>;

/// The real numbers in a scalar.
template <class Scalar>
inline constexpr Index parts_in = is_complex<Scalar> ? 2 : 1;

/// A part of the block of `Space`, which starts a whole number of pages into it. Throws `Unfit` if there is
/// no room. The block has TERCET_BENCH_GIB gibibytes, or else half of the host's memory or 70% of the
/// device's.
template <class Space>
std::shared_ptr<char> take_bytes(std::size_t count);

/// Numbers that start uninitialised. Copies share them.
template <class T>
class Array {
 public:
  Array() = default;

  /// `count` numbers that start `offset` numbers past an aligned address.
  template <class Space>
  Array(const Space& /*space*/, Index count, Index offset = 0)
      : bytes_(take_bytes<Space>((count + offset) * sizeof(T))), offset_(offset) {}

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.get()) + offset_; }

 private:
  std::shared_ptr<char> bytes_;
  Index offset_ = 0;
};

/// The diagonals of a matrix with variable coefficients.
template <class Scalar>
struct Diagonals {
  Diagonals() = default;

  template <class Space>
  Diagonals(const Space& space, Index count, Index offset = 0)
      : lower(space, count, offset), middle(space, count, offset), upper(space, count, offset) {}

  Array<Scalar> lower;
  Array<Scalar> middle;
  Array<Scalar> upper;
};

/// The distance between copies of an array of `count` numbers, which keeps each as aligned as the first.
inline Index pitch_of(Index count) { return (count + 63) / 64 * 64; }

/// Ways to write arrays. On the host the calling thread writes short ones, so that they stay in its cache.
template <class Space, class Scalar>
struct Fill {
  /// Makes each real part a hash of its index and `seed`, spread evenly between `low` and `high`.
  static void noise(Scalar* values, Index count, double low, double high, Index seed = 0);

  /// Writes `copies` copies of an array, `pitch_of(count)` apart.
  static void copies(const Scalar* from, Scalar* to, Index count, int copies = 1);
};

}  // namespace bench
