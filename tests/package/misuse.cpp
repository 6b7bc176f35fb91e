/// \file
/// Calls that must not compile. The comment after each is the message that the compiler must give.
#include <tercet/tercet.hpp>

void misuse(const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<double*>& x) {
  const tercet::Toeplitz a(1, 4, 1);
  tercet::Plan plan(exec, a, x);
  plan.solve(Kokkos::View<float*>());               // expected Views of the scalar type
  plan.solve(Kokkos::View<double**>());             // expected a View of rank 1
  plan.solve(Kokkos::View<const double*>());        // expected a View of non-const values
  tercet::Plan(exec, a, Kokkos::View<int*>());      // expected a View of float or double
  tercet::Plan(exec, 4.0, x);                       // expected a tercet::Toeplitz or a tercet::Recurrence
  tercet::inclusive_scan(exec, x, x, std::plus());  // expected a monoid
}
