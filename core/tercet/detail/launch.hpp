/// \file
/// Launching kernels and moving small things to and from them.
#pragma once

#include <tercet/detail/bounds.hpp>
#include <tercet/detail/compat.hpp>
#include <tercet/detail/host_queue.hpp>
#include <tercet/detail/memory.hpp>
#include <tercet/index.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

namespace tercet::detail {

/// Queues `body(i)` for i in [0, count). For `inline_count`, see `HostQueue::run`.
template <class Exec, class Body>
void for_each(const char* label, const Exec& exec, Index count, [[maybe_unused]] Index inline_count,
              const Body& body) {
  if constexpr (std::is_same_v<Exec, HostQueue>) {
    exec.run(label, count, inline_count, body);
  } else if constexpr (is_host<Exec>) {
    HostQueue::of(exec).run(label, count, inline_count, body);
  } else {
    require_own_kokkos("GPU");
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(exec, 0, count), body);
  }
}

/// An array that the kernels of `Exec` can use.
template <class T, class Exec>
struct Buffer {
  Allocation memory;

  /// Null if the array is empty.
  [[nodiscard]] T* data() const { return static_cast<T*>(memory.start.get()); }
  [[nodiscard]] std::size_t size() const { return memory.bytes / sizeof(T); }
};

template <class Exec>
Allocation allocate_bytes(const char* label, [[maybe_unused]] const Exec& exec, std::size_t count) {
  if (count == 0) return {};
  if constexpr (is_host<Exec>) {
    return allocate_on_host(label, count);
  } else {
    return allocate_on_device(label, exec, count);
  }
}

/// Queues a copy of `count` bytes between memory spaces.
template <class To, class From, class Exec>
void queue_bytes(const Exec& exec, void* target, const void* source, std::size_t count) {
  require_own_kokkos("GPU");
  Kokkos::deep_copy(
      exec, Kokkos::View<char*, To, Kokkos::MemoryUnmanaged>(static_cast<char*>(target), count),
      Kokkos::View<const char*, From, Kokkos::MemoryUnmanaged>(static_cast<const char*>(source), count));
}

/// Copies `count` bytes between memory spaces. Waits for `exec`.
template <class To, class From, class Exec>
void copy_bytes(const char* label, const Exec& exec, void* target, const void* source, std::size_t count) {
  if (count == 0) return;
  using Host = Kokkos::HostSpace;
  if constexpr (is_blocking_host<Exec> && bool(Kokkos::SpaceAccessibility<Host, To>::accessible) &&
                bool(Kokkos::SpaceAccessibility<Host, From>::accessible)) {
    std::memcpy(target, source, count);
  } else {
    queue_bytes<To, From>(exec, target, source, count);
    fence(exec, label);
  }
}

/// Room for `count` values, not initialised.
template <class T, class Exec>
Buffer<T, Exec> allocate(const char* label, const Exec& exec, Index count) {
  return {allocate_bytes(label, exec, count * sizeof(T))};
}

/// An array that both the host and the kernels of `Exec` can use, with a fence between their turns. A GPU
/// reaches it across its link, so it is for the few numbers that cross anyway.
template <class T, class Exec>
using SharedBuffer = Buffer<T, SharedMemory<Exec>>;

template <class T, class Exec>
SharedBuffer<T, Exec> allocate_shared(const char* label, Index count) {
  if (count == 0) return {};
  if constexpr (is_host<Exec>) {
    return {allocate_on_host(label, count * sizeof(T))};
  } else {
    return {allocate_pinned<Exec>(label, count * sizeof(T))};
  }
}

template <class T>
struct Clear {
  T* values;
  KOKKOS_FUNCTION void operator()(Index i) const { values[i] = T{}; }
};

/// Room for `count` values, which are zero for the kernels that `exec` runs next.
template <class T, class Exec>
Buffer<T, Exec> allocate_zeros(const char* label, const Exec& exec, Index count) {
  const auto buffer = allocate<T>(label, exec, count);
  for_each(label, exec, count, 4096, Clear<T>{buffer.data()});
  return buffer;
}

template <class... Buffers>
std::size_t bytes_of(const Buffers&... buffers) {
  return (buffers.memory.bytes + ...);
}

/// Copies `values` to the start of `buffer`. Waits for `exec`.
template <class T, class Exec>
void overwrite(const char* label, const Exec& exec, const Buffer<T, Exec>& buffer,
               const std::vector<T>& values) {
  copy_bytes<typename Exec::memory_space, Kokkos::HostSpace>(label, exec, buffer.data(), values.data(),
                                                             values.size() * sizeof(T));
}

/// A copy of `values` for kernels. Waits for `exec`.
template <class T, class Exec>
Buffer<T, Exec> upload(const char* label, const Exec& exec, const std::vector<T>& values) {
  auto buffer = allocate<T>(label, exec, static_cast<Index>(values.size()));
  overwrite(label, exec, buffer, values);
  return buffer;
}

/// The value at `source`, which kernels wrote. Waits for `exec`.
template <class T, class Exec>
T download(const char* label, const Exec& exec, const T* source) {
  T value{};
  copy_bytes<Kokkos::HostSpace, typename Exec::memory_space>(label, exec, &value, source, sizeof(T));
  return value;
}

/// The `count` values at `source`, which is in `Space`. Waits for `exec`.
template <class Space, class T, class Exec>
std::vector<T> download(const char* label, const Exec& exec, const T* source, std::size_t count) {
  std::vector<T> values(count);
  copy_bytes<Kokkos::HostSpace, Space>(label, exec, values.data(), source, count * sizeof(T));
  return values;
}

}  // namespace tercet::detail
