// Implicit vertical mixing in ocean columns of different depths, on layers that thicken downward. The matrix
// is given by its couplings and row sums, so heat is conserved however strong the mixing is.
#include <tercet/tercet.hpp>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  constexpr int columns = 1000;
  constexpr int layers = 60;
  const Kokkos::View<double*> thickness("thickness", layers);  // All columns share it.
  const Kokkos::View<int*> depth("depth", columns);            // In layers; 0 is land.
  const Kokkos::View<double**> above("above", columns, layers);
  const Kokkos::View<double**> below("below", columns, layers);
  const Kokkos::View<double**> heat("heat", columns, layers);
  const Kokkos::View<double**> temperature("temperature", columns, layers);
  const Kokkos::RangePolicy<> each_column(exec, 0, columns);
  Kokkos::parallel_for(
      "layers", Kokkos::RangePolicy<>(exec, 0, layers),
      KOKKOS_LAMBDA(int k) { thickness(k) = 1 + (0.1 * k * k); });
  Kokkos::parallel_for(
      "columns", each_column, KOKKOS_LAMBDA(int column) {
        depth(column) = column % (layers + 1);
        const double mixing = std::pow(10.0, column % 13);  // The time step times the diffusivity
        for (int k = 0; k < depth(column); ++k) {
          heat(column, k) = thickness(k) * (20 - (0.3 * k));
          if (k > 0)
            above(column, k) = below(column, k - 1) = -2 * mixing / (thickness(k - 1) + thickness(k));
        }
      });

  const auto step =
      tercet::Tridiagonal(above, tercet::RowSums(thickness), below).dominant().with_rows(0, depth);
  if (const tercet::Status status = tercet::solve(exec, step, heat, temperature, tercet::Axis{1}); !status) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }

  const Kokkos::View<double*> drift("drift", columns);
  Kokkos::parallel_for(
      "budgets", each_column, KOKKOS_LAMBDA(int column) {
        double before = 0;
        double after = 0;
        for (int k = 0; k < depth(column); ++k) {
          before += heat(column, k);
          after += thickness(k) * temperature(column, k);
        }
        drift(column) = before > 0 ? std::abs((after / before) - 1) : 0;
      });
  const double mean_drift = tercet::reduce(exec, drift) / columns;
  std::cout << "the heat of a column changes by " << mean_drift << " of itself on average\n";
  return mean_drift < 1e-14 ? 0 : 1;
}
