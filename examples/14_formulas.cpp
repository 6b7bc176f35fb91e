// Takes a formula at run time, evaluates it over a View, and finds its roots by Newton's method in a kernel.
#include <tercet/evaluate.hpp>
#include <tercet/formula.hpp>
#include <tercet/reduce.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  try {
    const tercet::Formula mistyped("E - ecc sin(E)", {"E"}, {{"ecc", 0.3}});
  } catch (const tercet::FormulaError& error) {
    std::cout << "column " << error.column() << ": " << error.reason() << '\n';
  }

  // Kepler's equation gives the angle E of a planet on its orbit at the time M.
  const tercet::Formula kepler("E - ecc*sin(E) - M", {"E", "M"}, {{"ecc", 0.3}});
  const auto f = kepler.kernel<double>();
  const double period = tercet::Formula("2*pi").value();

  const int n = 10'000;
  const Kokkos::View<double*> times("times", n);
  const Kokkos::View<double*> angles("angles", n);
  Kokkos::parallel_for(
      "newton", n, KOKKOS_LAMBDA(int i) {
        times(i) = period * i / n;
        double angle = times(i);
        for (int step = 0; step < 6; ++step) {
          const auto residual = f(tercet::Dual<double>::variable(angle), times(i));
          angle -= residual.value / residual.derivatives[0];
        }
        angles(i) = angle;
      });

  const Kokkos::View<double*> residuals("residuals", n);
  tercet::evaluate(exec, kepler, residuals, angles, times);
  const double worst = tercet::reduce(exec, residuals, tercet::NormInf<double>{});
  std::cout << "the largest residual is " << worst << '\n';
  return worst < 1e-14 ? 0 : 1;
}
