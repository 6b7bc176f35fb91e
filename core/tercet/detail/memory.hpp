/// \file
/// The library's own allocations.
#pragma once

#include <cstddef>
#include <memory>

namespace tercet::detail {

/// Bytes that are not initialised, and are freed with the last copy of this.
struct Allocation {
  std::shared_ptr<void> start;
  std::size_t bytes = 0;
};

/// Host memory that starts at a cache line. It is not Kokkos's, since freeing that waits for every execution
/// space: for a GPU that the call has no business with, or for the very kernel that made the call. Throws
/// std::bad_alloc.
void* allocate_aligned(std::size_t bytes);
void free_aligned(void* start) noexcept;

/// The same, which Kokkos Tools see as an allocation in HostSpace.
Allocation allocate_on_host(const char* label, std::size_t bytes);

/// These two are compiled for the GPU's execution space.
template <class Device>
Allocation allocate_on_device(const char* label, const Device& device, std::size_t bytes);

template <class Device>
Allocation allocate_pinned(const char* label, std::size_t bytes);

}  // namespace tercet::detail
