// Fills the gaps in a series with the last reading before them: a scan whose operation does not commute.
#include <tercet/scan.hpp>

#include <iostream>

struct LastReading {
  using value_type = int;
  static constexpr int missing = 0;
  KOKKOS_FUNCTION static int identity() { return missing; }
  KOKKOS_FUNCTION int operator()(int left, int right) const { return right == missing ? left : right; }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const Kokkos::View<int*> series("series", 8);
  Kokkos::deep_copy(Kokkos::subview(series, 1), 17);
  Kokkos::deep_copy(Kokkos::subview(series, 5), 4);

  tercet::inclusive_scan(exec, series, series, LastReading{});

  const auto filled = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, series);
  for (int i = 0; i < 8; ++i) std::cout << filled(i) << (i < 7 ? ' ' : '\n');
  return filled(4) == 17 && filled(7) == 4 ? 0 : 1;
}
