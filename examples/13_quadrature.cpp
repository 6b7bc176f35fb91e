// The period of a pendulum at 100 amplitudes, in one call. Each integrand is infinite at its upper limit.
#include <tercet/quadrature.hpp>

#include <cmath>
#include <iostream>

namespace {

constexpr int count = 100;
constexpr double pi = 3.14159265358979323846;

struct TimePerAngle {
  Kokkos::View<double*> amplitudes;
  KOKKOS_FUNCTION double operator()(double angle, tercet::Index which) const {
    return 4 / std::sqrt(2 * (std::cos(angle) - std::cos(amplitudes(which))));
  }
};

// The exact period, by the arithmetic-geometric mean.
double period(double amplitude) {
  double a = 1;
  double b = std::cos(amplitude / 2);
  for (int step = 0; step < 8; ++step) {
    const double mean = (a + b) / 2;
    b = std::sqrt(a * b);
    a = mean;
  }
  return 2 * pi / a;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const Kokkos::View<double*> amplitudes("amplitudes", count);
  const auto angles = Kokkos::create_mirror_view(amplitudes);
  for (int i = 0; i < count; ++i) angles(i) = 0.5 + (0.02 * i);
  Kokkos::deep_copy(amplitudes, angles);

  const Kokkos::View<tercet::Integral<double>*> periods("periods", count);
  const tercet::Status status = tercet::integrate(exec, TimePerAngle{amplitudes}, 0, amplitudes, periods);
  if (!status) {
    std::cerr << to_string(status) << '\n';
    return 1;
  }

  const auto found = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, periods);
  int wrong = 0;
  for (int i = 0; i < count; ++i) wrong += std::abs(found(i).value - period(angles(i))) < 1e-9 ? 0 : 1;
  std::cout << "at " << angles(50) << " radians the period is " << found(50).value << " +- "
            << found(50).error_estimate << ", from " << found(50).evaluations << " evaluations\n";
  return wrong == 0 ? 0 : 1;
}
