// Flow at a Péclet number of a million against a cold wall: eps u'' = u', u(0) = 1, u(1) = 0. The mesh finds
// the layer by itself.
#include <tercet/bvp.hpp>

#include <cmath>
#include <iostream>

namespace bvp = tercet::bvp;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const double eps = 1e-6;

  const bvp::Linear equation{eps, -1, 0, 0};  // The factors on u'', u' and u, and the source.
  const bvp::Ends ends{0, 1, bvp::dirichlet(1), bvp::dirichlet(0)};
  const auto solution = bvp::solve(Kokkos::DefaultExecutionSpace(), equation, ends);
  if (!solution) {
    std::cerr << solution.message << '\n';
    return 1;
  }

  const auto u = solution.u.on_host();
  std::cout << "the slope at the wall is " << u.derivative(1) << ", from " << solution.nodes
            << " nodes with an estimated error of " << solution.error_estimate << '\n';
  const double x = 1 - eps;
  return std::abs(u(x) + std::expm1((x - 1) / eps)) < 1e-8 ? 0 : 1;
}
