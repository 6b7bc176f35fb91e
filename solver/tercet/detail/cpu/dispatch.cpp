#include <tercet/detail/cpu/kernels.hpp>
#include <tercet/detail/cpu/panels.hpp>
#include <tercet/detail/cpu/runs.hpp>
#include <tercet/detail/general/dominant.hpp>
#include <tercet/detail/general/pivoted.hpp>
#include <tercet/detail/tree/centring.hpp>
#include <tercet/detail/tree/elimination.hpp>
#include <tercet/detail/tree/second_order.hpp>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace tercet::detail::cpu {
namespace {

int allowed_vector_bytes() {
  const char* setting = std::getenv("TERCET_ISA");  // NOLINT(concurrency-mt-unsafe): Tercet never sets it.
  const std::string name = setting == nullptr ? "" : setting;
  if (name.empty() || name == "avx512") return 64;
  if (name == "avx2") return 32;
  if (name == "baseline") return 16;
  throw std::invalid_argument("tercet: TERCET_ISA is \"" + name + "\"; expected baseline, avx2 or avx512");
}

/// `pick(bytes)` for the widest vectors that this CPU runs and the environment allows.
template <class Pick>
auto pick_widest(const Pick& pick) {
  [[maybe_unused]] const int allowed = allowed_vector_bytes();
#ifdef TERCET_X86_KERNELS
  __builtin_cpu_init();
  if (allowed >= 64 && __builtin_cpu_supports("avx512f")) return pick(std::integral_constant<int, 64>{});
  if (allowed >= 32 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return pick(std::integral_constant<int, 32>{});
  }
#endif
  return pick(std::integral_constant<int, 16>{});
}

}  // namespace

template <class Scalar>
Kernels<Scalar> best_kernels() {
  return pick_widest([](auto bytes) { return kernels_of_width<Scalar, bytes>(); });
}

template <class Scheme>
PanelKernel<Scheme> best_panel_kernel() {
  return pick_widest([](auto bytes) -> PanelKernel<Scheme> { return solve_panel<Scheme, bytes>; });
}

template <template <class> class Scheme, class Real, int Parts>
RunKernel<Real> best_run_kernel() {
  return pick_widest([](auto bytes) { return run_kernel_of_width<Scheme, Real, Parts, bytes>(); });
}

bool gains_by_streaming() {
#ifdef TERCET_X86_KERNELS
  // This stands for Ice Lake, Zen 4 and later. Skylake has AVX-512 too, but loses.
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx512vbmi2");
#else
  return false;
#endif
}

template Kernels<float> best_kernels();
template Kernels<double> best_kernels();

#define TERCET_INSTANTIATE(...) template PanelKernel<__VA_ARGS__> best_panel_kernel<__VA_ARGS__>();
TERCET_FOR_EACH_SCHEME(TERCET_INSTANTIATE)

#define TERCET_INSTANTIATE_RUNS(Scheme, Real, Parts) \
  template RunKernel<Real> best_run_kernel<Scheme, Real, Parts>();
TERCET_FOR_EACH_RUN_KERNEL(TERCET_INSTANTIATE_RUNS)

}  // namespace tercet::detail::cpu
