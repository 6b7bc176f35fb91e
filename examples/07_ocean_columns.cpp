// Implicit vertical mixing of heat and salt in ocean columns of different depth, inside the model's own
// kernel.
#include <tercet/tercet.hpp>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Policy = Kokkos::TeamPolicy<>;

  constexpr int columns = 500;
  constexpr int levels = 60;
  constexpr int tracers = 2;
  const Kokkos::View<double***> content("content", columns, levels, tracers);  // thickness × concentration
  Kokkos::deep_copy(content, 1.0);

  const auto bytes = tercet::team::scratch_bytes<double>(levels, tracers);
  int bad_columns = 0;
  Kokkos::parallel_reduce(
      "mix", Policy(columns, Kokkos::AUTO).set_scratch_size(0, Kokkos::PerTeam(bytes)),
      KOKKOS_LAMBDA(const Policy::member_type& team, int& bad) {
        const int depth = team.league_rank() % (levels + 1);  // 0 on land
        const auto column = Kokkos::subview(content, team.league_rank(), Kokkos::ALL, Kokkos::ALL);

        // Convection mixes the top ten levels 10¹² times as strongly as the rest.
        const auto thickness = [](int k) { return 1 + (0.5 * k); };
        const auto to_above = [](int k) { return k < 10 ? -1e12 : -1.0; };
        const auto to_below = [=](int k) { return to_above(k + 1); };
        const auto mixing = tercet::Tridiagonal(to_above, tercet::RowSums(thickness), to_below);
        const tercet::Status status = tercet::team::solve(team, mixing.with_rows(0, depth), column);

        // `column` now holds concentrations. Mixing must have conserved each tracer.
        Kokkos::single(Kokkos::PerTeam(team), [&] {
          double total = 0;
          for (int k = 0; k < depth; ++k) total += thickness(k) * (column(k, 0) + column(k, 1));
          if (!status || fabs(total - (tracers * depth)) > 1e-14 * depth) ++bad;
        });
      },
      bad_columns);

  std::cout << columns - bad_columns << " of " << columns << " columns conserve their tracers\n";
  return bad_columns == 0 ? 0 : 1;
}
