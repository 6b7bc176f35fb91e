// Thermal runaway: u'' + lambda exp(u) = 0 with u = 0 at both ends, for 100 values of lambda in one call.
// Beyond lambda = 3.5138 there is no solution.
#include <tercet/bvp.hpp>

#include <iostream>

namespace bvp = tercet::bvp;
using bvp::Number;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int count = 100;
  constexpr double spacing = 0.04;

  const auto residual = KOKKOS_LAMBDA(double, Number u, Number, Number curvature, tercet::Index which) {
    return curvature + (spacing * static_cast<double>(which) * exp(u));
  };
  const bvp::Ends ends{0, 1, bvp::dirichlet(0), bvp::dirichlet(0)};
  const Kokkos::View<double**> u("u", count, 129);  // Zero, which is the guess.
  const Kokkos::View<bvp::Outcome*> outcomes("outcomes", count);
  const tercet::Status status =
      bvp::sweep(Kokkos::DefaultExecutionSpace(), bvp::Nonlinear{residual}, ends, u, outcomes);

  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u);
  std::cout << "at lambda = 1 the peak is " << host(25, 64) << "; at "
            << spacing * static_cast<double>(status.line) << " " << to_string(tercet::Status{status.cause})
            << '\n';
  const bool is_peak_right = host(25, 64) > 0.14053 && host(25, 64) < 0.14055;
  return is_peak_right && status.cause == tercet::Cause::no_solution && status.line == 88 &&
                 status.failed_lines == 12
             ? 0
             : 1;
}
