// A long rod whose temperatures live in host memory: the host and the device share each implicit step.
#include <tercet/tercet.hpp>

#include <cmath>
#include <iostream>
#include <utility>

// Pageable memory works too, but a GPU reads pinned memory several times as fast.
#ifdef KOKKOS_HAS_SHARED_HOST_PINNED_SPACE
using Memory = Kokkos::SharedHostPinnedSpace;
#else
using Memory = Kokkos::HostSpace;
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultHostExecutionSpace host;
  const Kokkos::DefaultExecutionSpace device;

  tercet::HybridOptions options;
  options.device_share = 0.4;  // Leave this out, and the split balances itself.
  const tercet::Hybrid both(host, device, options);

  constexpr int cells = 4'000'000;
  const Kokkos::View<double*, Memory> temperature("temperature", cells);
  Kokkos::deep_copy(Kokkos::subview(temperature, std::pair(0, cells / 2)), 1.0);

  const double r = 1e4;  // time step / cell width²
  const auto step = tercet::Toeplitz(-r, 1 + (2 * r), -r).with_first_row(1 + r, -r).with_last_row(-r, 1 + r);

  tercet::Plan plan(both, step, temperature);
  for (int k = 0; k < 5; ++k) plan.solve(temperature);  // each waits
  if (const tercet::Status status = plan.status(); !status) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }
  const tercet::HybridReport report = plan.report();
  std::cout << "the host solved " << report.host.values << " cells, and the device " << report.device.values
            << '\n';

  const double mean = tercet::reduce(both, temperature) / cells;
  std::cout << "the mean temperature has drifted by " << mean - 0.5 << '\n';
  return std::abs(mean - 0.5) < 1e-13 && report.device.values > 0 ? 0 : 1;
}
