/// \file
/// Calls of the block solver that must not compile. MISUSE picks one.
#include <tercet/block.hpp>

void misuse(const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<double***>& blocks,
            const Kokkos::View<double**>& x) {
  tercet::block::Plan plan(exec, tercet::block::Tridiagonal(blocks, blocks, blocks), x);
#if MISUSE == 0
  plan.update(blocks);
#elif MISUSE == 1
  plan.update(tercet::block::Tridiagonal(blocks, x, blocks));
#elif MISUSE == 2
  plan.update(tercet::block::Tridiagonal(blocks, blocks, Kokkos::View<float***>()));
#elif MISUSE == 3
  plan.solve(Kokkos::View<double*>());
#endif
}
