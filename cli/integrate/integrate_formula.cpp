#include "integrate/integrate_formula.hpp"

#include <tercet/quadrature.hpp>

#include "spaces.hpp"

namespace cli {
namespace {

template <class Venue, class Method>
IntegralReport integrate_by(const Venue& venue, const tercet::Formula& formula, Limits limits,
                            const Method& method) {
  using Scalar = typename Venue::Scalar;
  const Kokkos::Timer timer;
  const tercet::Integral<Scalar> integral =
      tercet::integrate(venue.exec, formula.kernel<Scalar>(), static_cast<Scalar>(limits.a),
                        static_cast<Scalar>(limits.b), method);
  const tercet::Status status{integral.status.cause};
  return {venue.outcome(status.cause, status ? "integrated" : to_string(status), timer), integral.value,
          integral.error_estimate, integral.evaluations, integral.location};
}

}  // namespace

IntegralReport integrate_formula(const tercet::Formula& formula, Limits limits, const Quadrature& quadrature,
                                 Space space, Precision precision) {
  return run_on(space, precision, [&](const auto& venue) {
    return std::visit([&](const auto& method) { return integrate_by(venue, formula, limits, method); },
                      quadrature);
  });
}

}  // namespace cli
