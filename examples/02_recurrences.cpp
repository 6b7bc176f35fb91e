// The present value of a stream of payments at every date: v[i] = payment[i] + discount v[i+1].
#include <tercet/tercet.hpp>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const Kokkos::View<double*> payments("payments", 100'000);
  const Kokkos::View<double*> values("values", payments.size());
  Kokkos::deep_copy(exec, payments, 1.0);

  const tercet::Status status = tercet::solve(exec, tercet::Recurrence(0.99).backward(), payments, values);
  if (!status) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }

  double today = 0;
  Kokkos::deep_copy(today, Kokkos::subview(values, 0));
  std::cout << "the stream is worth " << today << " today\n";
  return std::abs(today - 100) < 1e-10 ? 0 : 1;
}
