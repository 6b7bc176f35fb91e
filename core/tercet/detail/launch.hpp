/// \file
/// Launching kernels and moving small things to and from them.
#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/index.hpp>

#include <cstddef>
#include <string>
#include <vector>

namespace tercet::detail {

KOKKOS_INLINE_FUNCTION constexpr Index ceil_div(Index count, Index size) { return (count + size - 1) / size; }

template <class T>
KOKKOS_INLINE_FUNCTION constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

/// Queues `body(i)` for i in [0, count). Waking CPU threads costs microseconds, so on a host space the
/// calling thread does up to `inline_count` items itself.
template <class Exec, class Body>
void for_each(const char* label, const Exec& exec, Index count, Index inline_count, const Body& body) {
  if constexpr (is_blocking_host<Exec>) {
    if (count <= inline_count) {
      for (Index i = 0; i < count; ++i) body(i);
      return;
    }
  }
  Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, count), body);
}

/// An array that the kernels of `Exec` can use.
template <class T, class Exec>
using Buffer = Kokkos::View<T*, typename Exec::memory_space>;

template <class T>
using HostSpan = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// Room for `count` values, not initialised.
template <class T, class Exec>
Buffer<T, Exec> allocate(const char* label, const Exec& exec, Index count) {
  if (count == 0) return {};
  return Buffer<T, Exec>(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, std::string(label)),
                         static_cast<std::size_t>(count));
}

template <class... Buffers>
std::size_t bytes_of(const Buffers&... buffers) {
  return ((buffers.size() * sizeof(typename Buffers::value_type)) + ...);
}

/// A copy of `values` for kernels. Waits for `exec`.
template <class T, class Exec>
Buffer<T, Exec> upload(const char* label, const Exec& exec, const std::vector<T>& values) {
  if (values.empty()) return {};
  auto buffer = allocate<T>(label, exec, static_cast<Index>(values.size()));
  Kokkos::deep_copy(exec, buffer, HostSpan<const T>(values.data(), values.size()));
  fence(exec, label);
  return buffer;
}

/// The value at `source`, which kernels wrote. Waits for `exec`.
template <class T, class Exec>
T download(const char* label, const Exec& exec, const T* source) {
  if constexpr (is_blocking_host<Exec>) {
    return *source;
  } else {
    using Source = Kokkos::View<const T*, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
    T value{};
    Kokkos::deep_copy(exec, HostSpan<T>(&value, 1), Source(source, 1));
    fence(exec, label);
    return value;
  }
}

}  // namespace tercet::detail
