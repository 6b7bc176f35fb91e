// Implicit time steps for the heat equation in an insulated rod: one plan, many solves.
#include <tercet/tercet.hpp>

#include <cmath>
#include <iostream>
#include <utility>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  constexpr int cells = 1'000'000;
  const Kokkos::View<double*> temperature("temperature", cells);
  Kokkos::deep_copy(exec, Kokkos::subview(temperature, std::pair(0, cells / 2)), 1.0);

  const double r = 1e6;  // time step / cell width², far beyond the explicit limit of 1/2
  const auto step = tercet::Toeplitz(-r, 1 + (2 * r), -r).with_first_row(1 + r, -r).with_last_row(-r, 1 + r);

  tercet::Plan plan(exec, step, temperature);
  for (int k = 0; k < 100; ++k) plan.solve(temperature);  // queued; nothing waits
  if (const tercet::Status status = plan.status(); !status) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }

  const double mean = tercet::reduce(exec, temperature) / cells;
  std::cout << "the mean temperature has drifted by " << mean - 0.5 << '\n';
  return std::abs(mean - 0.5) < 1e-13 ? 0 : 1;
}
