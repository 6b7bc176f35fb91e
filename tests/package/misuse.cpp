/// \file
/// Calls that must not compile. MISUSE picks one, because some compilers report only the first.
#include <tercet/tercet.hpp>

void misuse(const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<double*>& x) {
  const tercet::Toeplitz a(1, 4, 1);
  tercet::Plan plan(exec, a, x);
#if MISUSE == 0
  plan.solve(Kokkos::View<float*>());
#elif MISUSE == 1
  plan.solve(Kokkos::View<double*****>());
#elif MISUSE == 2
  tercet::Plan integers(exec, a, Kokkos::View<int*>());
#elif MISUSE == 3
  tercet::Plan number(exec, 4.0, x);
#elif MISUSE == 4
  plan.solve(Kokkos::View<const double*>());
#elif MISUSE == 5
  tercet::inclusive_scan(exec, x, x, a);
#elif MISUSE == 6
  tercet::Plan complex(exec, a.periodic(Kokkos::complex<double>(0, 1), Kokkos::complex<double>(0, -1)), x);
#elif MISUSE == 7
  auto solution = tercet::bvp::solve(exec, a, tercet::bvp::Periodic{0, 1});
#elif MISUSE == 8
  auto solution = tercet::bvp::solve(exec, tercet::bvp::Linear{1, 0, "x", 0}, tercet::bvp::Periodic{0, 1});
#elif MISUSE == 9
  auto status = tercet::bvp::sweep(exec, tercet::bvp::Linear{1, 0, -1, 1}, tercet::bvp::Periodic{0, 1},
                                   Kokkos::View<double**>(), Kokkos::View<tercet::bvp::Outcome*>());
#endif
}
