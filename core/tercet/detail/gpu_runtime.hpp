/// \file
/// What Kokkos cannot be asked about a GPU, and the vendor's runtime can.
#pragma once

#include <tercet/detail/compat.hpp>

#include <cstddef>
#include <type_traits>

/// A name of the runtime of CUDA or HIP, which differ only in its prefix.
#ifdef KOKKOS_ENABLE_CUDA
#define TERCET_GPU(name) cuda##name
#elif defined(KOKKOS_ENABLE_HIP)
#define TERCET_GPU(name) hip##name
#endif

namespace tercet::detail {

/// Asks a GPU to bring the sector at `address` to its level 2 cache, where the back end has a way to.
KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

/// Whether Kokkos has a GPU back end, and would find no GPU that this process can use.
inline bool lacks_gpu() {
#ifdef TERCET_GPU
  int count = 0;
  return TERCET_GPU(GetDeviceCount)(&count) != TERCET_GPU(Success) || count == 0;
#else
  return false;
#endif
}

/// Which of a process's GPUs `exec` runs on.
template <class Exec>
int device_number([[maybe_unused]] const Exec& exec) {
#ifdef TERCET_GPU
  if constexpr (!is_host<Exec>) return exec.TERCET_GPU(_device)();
#endif
  return 0;
}

/// The free memory of the GPU of `exec`. Where there is no way to ask, and for a CPU, it is taken to be 2
/// GiB.
template <class Exec>
std::size_t free_bytes([[maybe_unused]] const Exec& exec) {
#ifdef TERCET_GPU
  // The runtime answers for the calling thread's current device.
  if (int current = 0; !is_host<Exec> && TERCET_GPU(GetDevice)(&current) == TERCET_GPU(Success)) {
    std::size_t free = 0;
    std::size_t total = 0;
    const bool is_known = TERCET_GPU(SetDevice)(device_number(exec)) == TERCET_GPU(Success) &&
                          TERCET_GPU(MemGetInfo)(&free, &total) == TERCET_GPU(Success);
    static_cast<void>(TERCET_GPU(SetDevice)(current));
    if (is_known) return free;
  }
#endif
  return std::size_t{2} << 30U;
}

/// Whether `address` is in pinned host memory that the GPU of `exec` sees at the same address, however it was
/// allocated.
template <class Exec>
bool is_mapped_to_device([[maybe_unused]] const Exec& exec, [[maybe_unused]] const void* address) {
#ifdef KOKKOS_ENABLE_CUDA
  cudaPointerAttributes attributes{};
  return cudaPointerGetAttributes(&attributes, address) == cudaSuccess &&
         attributes.type == cudaMemoryTypeHost && attributes.devicePointer == address;
#elif defined(KOKKOS_ENABLE_HIP)
  void* on_device = nullptr;
  if (hipHostGetDevicePointer(&on_device, const_cast<void*>(address), 0) == hipSuccess)
    return on_device == address;
  static_cast<void>(hipGetLastError());  // Kokkos would take it for its own.
  return false;
#elif defined(KOKKOS_ENABLE_SYCL)
  return sycl::get_pointer_type(address, exec.sycl_queue().get_context()) == sycl::usm::alloc::host;
#else
  return false;
#endif
}

/// Whether the kernels of `exec` may use `address`. True where the back end has no way to ask.
template <class Exec>
bool can_reach([[maybe_unused]] const Exec& exec, [[maybe_unused]] const void* address) {
#ifdef KOKKOS_ENABLE_CUDA
  cudaPointerAttributes attributes{};
  if (has_inherited_kokkos() || cudaPointerGetAttributes(&attributes, address) != cudaSuccess) return true;
  if (is_host<Exec>) return attributes.type != cudaMemoryTypeDevice;
  if (attributes.type != cudaMemoryTypeUnregistered) return true;
  int reads_any_page = 0;
  cudaDeviceGetAttribute(&reads_any_page, cudaDevAttrPageableMemoryAccess, device_number(exec));
  return reads_any_page != 0;
#else
  return true;
#endif
}

/// Queues on a GPU's copy engine a copy of `count` runs of `bytes` at even steps. False if the back end
/// cannot.
template <class Exec>
bool queue_pitched_copy([[maybe_unused]] const Exec& exec, [[maybe_unused]] void* to,
                        [[maybe_unused]] std::size_t to_step, [[maybe_unused]] const void* from,
                        [[maybe_unused]] std::size_t from_step, [[maybe_unused]] std::size_t bytes,
                        [[maybe_unused]] std::size_t count) {
#ifdef TERCET_GPU
  const auto is_pitch = [&](std::size_t step) { return bytes <= step && step >> 31U == 0; };
  return is_pitch(to_step) && is_pitch(from_step) &&
         TERCET_GPU(Memcpy2DAsync)(to, to_step, from, from_step, bytes, count, TERCET_GPU(MemcpyDefault),
                                   exec.TERCET_GPU(_stream)()) == TERCET_GPU(Success);
#else
  return false;
#endif
}

}  // namespace tercet::detail

#undef TERCET_GPU
