// Two species that diffuse along many rods and turn into each other, at a rate that differs from rod to rod.
#include <tercet/block.hpp>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  constexpr int rods = 100;
  constexpr int n = 63;
  const double wave = std::acos(-1.0) / (n + 1);
  const double r = 5;                                             // diffusivity × time step / cell width²
  const Kokkos::View<double***> neighbour("neighbour", n, 2, 2);  // shared by all rods
  const Kokkos::View<double****> diagonal("diagonal", rods, n, 2, 2);
  const Kokkos::View<double***> u("u", rods, n, 2);
  Kokkos::parallel_for(
      "backward Euler", Kokkos::MDRangePolicy<Kokkos::Rank<2>>(exec, {0, 0}, {rods, n}),
      KOKKOS_LAMBDA(int rod, int i) {
        const double k = 0.001 * rod;  // reaction rate × time step
        for (int s = 0; s < 2; ++s) {
          if (rod == 0) neighbour(i, s, s) = -r;
          diagonal(rod, i, s, s) = 1 + (2 * r) + k;
          diagonal(rod, i, s, 1 - s) = -k;
        }
        u(rod, i, 0) = std::sin(wave * (i + 1));
      });

  constexpr int steps = 10;
  tercet::block::Plan plan(exec, tercet::block::Tridiagonal(neighbour, diagonal, neighbour), u);
  for (int step = 0; step < steps; ++step) plan.solve(u);
  if (const tercet::Status status = plan.status(); !status) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }

  // The sum of the species only diffuses, and their difference also decays.
  double made = 0;
  Kokkos::deep_copy(made, Kokkos::subview(u, 50, n / 2, 1));
  const double damping = 1 + (4 * r * std::pow(std::sin(wave / 2), 2));
  const double expected = (std::pow(damping, -steps) - std::pow(damping + (2 * 0.05), -steps)) / 2;
  std::cout << "the second species reaches " << made << " in rod 50, off by " << made - expected << '\n';
  return std::abs(made - expected) < 1e-13 ? 0 : 1;
}
