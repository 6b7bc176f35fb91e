// Statistics of a table of readings: a mean for each station, the largest deviation, and a norm that a plain
// sum of squares would overflow.
#include <tercet/reduce.hpp>

#include <cmath>
#include <iostream>

using tercet::Index;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  constexpr int stations = 3;
  constexpr int hours = 100'000;

  // Station s swings about s, and station 1 has one spike.
  const Kokkos::View<double**> readings("readings", stations, hours);
  Kokkos::parallel_for(
      "measure", hours, KOKKOS_LAMBDA(int hour) {
        for (int s = 0; s < stations; ++s) readings(s, hour) = s + (hour % 2 == 0 ? 0.1 : -0.1);
        if (hour == 4242) readings(1, hour) += 50;
      });

  // Along an axis, with a transform on the way in.
  const Kokkos::View<double*, Kokkos::HostSpace> means("means", stations);
  const auto shares = tercet::transformed(readings, KOKKOS_LAMBDA(double x) { return x / hours; });
  tercet::reduce(exec, shares, means, tercet::Axis{1}, tercet::CompensatedSum<double>{});

  const double mean = means(1);
  const auto deviations = tercet::transformed(
      Kokkos::subview(readings, 1, Kokkos::ALL), KOKKOS_LAMBDA(double x) { return std::fabs(x - mean); });
  const tercet::Located<double> spike = tercet::reduce(exec, deviations, tercet::MaxLoc<double>{});

  // Items that are never stored.
  const auto huge = tercet::generated(10'000, KOKKOS_LAMBDA(Index i) { return i % 2 == 0 ? 1e300 : -1e300; });
  const double norm = tercet::reduce(exec, huge, tercet::Norm2<double>{});

  std::cout << "means " << means(0) << ' ' << means(1) << ' ' << means(2) << "; a spike of " << spike.value
            << " at hour " << spike.index << "; norm " << norm << '\n';
  return std::abs(means(2) - 2) < 1e-15 && spike.index == 4242 && std::abs((norm / 1e302) - 1) < 1e-14 ? 0
                                                                                                       : 1;
}
