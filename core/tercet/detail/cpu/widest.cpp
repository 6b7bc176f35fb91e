#include <tercet/detail/cpu/widest.hpp>

#include <cstdlib>
#include <stdexcept>
#include <string>

namespace tercet::detail::cpu {
namespace {

int allowed_vector_bytes(UnknownName unknown) {
  const char* setting = std::getenv("TERCET_ISA");  // NOLINT(concurrency-mt-unsafe): Tercet never sets it.
  const std::string name = setting == nullptr ? "" : setting;
  if (name.empty() || name == "avx512") return 64;
  if (name == "avx2") return 32;
  if (name == "baseline" || unknown == UnknownName::is_baseline) return 16;
  throw std::invalid_argument("tercet: TERCET_ISA is \"" + name + "\"; expected baseline, avx2 or avx512");
}

}  // namespace

int widest_vector_bytes(UnknownName unknown) {
  [[maybe_unused]] const int allowed = allowed_vector_bytes(unknown);
#ifdef TERCET_X86_KERNELS
  __builtin_cpu_init();
  if (allowed >= 64 && __builtin_cpu_supports("avx512f")) return 64;
  if (allowed >= 32 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return 32;
#endif
  return 16;
}

}  // namespace tercet::detail::cpu
