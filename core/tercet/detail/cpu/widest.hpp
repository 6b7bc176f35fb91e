/// \file
/// Chooses among the kernels that the build compiles once for each instruction set. Only for the library's
/// own sources, for which the build defines TERCET_X86_KERNELS. Free of Kokkos.
#pragma once

#include <cstdint>
#include <type_traits>

namespace tercet::detail::cpu {

/// What a TERCET_ISA that names no instruction set does. A choice inside a parallel region cannot throw.
enum class UnknownName : std::uint8_t { throws, is_baseline };

/// The bytes of the widest vectors that this CPU runs and the variable TERCET_ISA allows.
int widest_vector_bytes(UnknownName unknown);

/// `pick(bytes)` for those vectors, with `bytes` a std::integral_constant.
template <class Pick>
auto pick_widest(const Pick& pick, UnknownName unknown = UnknownName::throws) {
  [[maybe_unused]] const int bytes = widest_vector_bytes(unknown);
#ifdef TERCET_X86_KERNELS
  if (bytes == 64) return pick(std::integral_constant<int, 64>{});
  if (bytes == 32) return pick(std::integral_constant<int, 32>{});
#endif
  return pick(std::integral_constant<int, 16>{});
}

}  // namespace tercet::detail::cpu
