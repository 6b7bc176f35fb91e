#include <tercet/detail/cpu/kernels.hpp>
#include <tercet/detail/cpu/panels.hpp>
#include <tercet/detail/cpu/runs.hpp>
#include <tercet/detail/cpu/widest.hpp>
#include <tercet/detail/general/dominant.hpp>
#include <tercet/detail/general/pivoted.hpp>
#include <tercet/detail/tree/centring.hpp>
#include <tercet/detail/tree/elimination.hpp>
#include <tercet/detail/tree/second_order.hpp>

namespace tercet::detail::cpu {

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
  // Ice Lake, Zen 3 and later. Skylake loses.
  __builtin_cpu_init();
  return __builtin_cpu_supports("vaes");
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
