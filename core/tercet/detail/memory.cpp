#include <tercet/detail/memory.hpp>

#include <tercet/detail/compat.hpp>
#include <tercet/detail/process.hpp>

#include <cstdint>
#include <new>
#include <string>

namespace tercet::detail {
namespace {

constexpr std::align_val_t cache_line{64};

/// The parent of a `fork` is left to free what it has allocated.
template <class Memory, class Properties>
Allocation allocate_view(const Properties& properties, std::size_t bytes) {
  using View = Kokkos::View<char*, Memory>;
  require_own_kokkos("GPU");
  const std::shared_ptr<View> view(new View(properties, bytes), [](const View* own) {
    if (!has_inherited_kokkos()) delete own;
  });
  return {{view, view->data()}, bytes};
}

}  // namespace

void* allocate_aligned(std::size_t bytes) {
  // Rounding a larger size up to the alignment could wrap round.
  if (bytes <= PTRDIFF_MAX) {
    if (void* const start = ::operator new(bytes, cache_line, std::nothrow)) return start;
  }
  throw std::bad_alloc();
}

void free_aligned(void* start) noexcept { ::operator delete(start, cache_line); }

Allocation allocate_on_host(const char* label, std::size_t bytes) {
  namespace tools = Kokkos::Tools;
  void* const start = allocate_aligned(bytes);
  const auto space = [] { return tools::make_space_handle(Kokkos::HostSpace::name()); };
  if (tools::profileLibraryLoaded()) tools::allocateData(space(), label, start, bytes);
  const auto release = [=](void* own) {
    if (tools::profileLibraryLoaded()) tools::deallocateData(space(), label, own, bytes);
    free_aligned(own);
  };
  return {{start, release}, bytes};
}

template <class Device>
Allocation allocate_on_device(const char* label, const Device& device, std::size_t bytes) {
  return allocate_view<typename Device::memory_space>(
      Kokkos::view_alloc(device, Kokkos::WithoutInitializing, std::string(label)), bytes);
}

template <class Device>
Allocation allocate_pinned(const char* label, std::size_t bytes) {
  return allocate_view<typename SharedMemory<Device>::memory_space>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), bytes);
}

#define TERCET_INSTANTIATE(Device)                                          \
  template decltype(allocate_on_device<Device>) allocate_on_device<Device>; \
  template decltype(allocate_pinned<Device>) allocate_pinned<Device>;
TERCET_WITH_DEVICE(TERCET_INSTANTIATE)

}  // namespace tercet::detail
