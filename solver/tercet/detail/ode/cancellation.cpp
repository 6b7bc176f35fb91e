#include <tercet/detail/ode/cancellation.hpp>
#include <tercet/detail/ode/cells.hpp>
#include <tercet/detail/ode/coefficients.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <vector>

namespace tercet::detail::ode {

double cancellation_error(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                          double limit) {
  if (problem.formulas.empty()) return 0;
  const std::vector<Coefficients> all = coefficients_near(engine, problem, u);
  std::vector<double> loads(u.intervals() + 1);
  double crude = 0;
  for (Index i = 0; i < u.intervals(); ++i) {
    const Coefficients& near = all[i];
    const double width = u.width(i);
    const Jet jet = u.polynomial(i)(0.5);
    std::array<double, Points::words> point{u.edges[i] + (width / 2), jet.value, jet.slope / width,
                                            near.source};
    const double error = rounding_of(problem.formulas[0], {point.data(), 1}, 0) / std::abs(near.weight);
    // What the rounding of x explains is random, and averages out.
    const double load = (error * width) - (64 * DBL_EPSILON * std::abs(point[0] * near.source));
    if (!(load > 0)) continue;
    loads[std::max<Index>(i, 1)] += load / diffusion / (1 + std::abs(near.drift) + std::abs(near.reaction));
    crude += load * (problem.b - problem.a) / std::abs(near.conductivity);
  }
  if (crude <= limit) return crude;
  const double size = u.size();
  const double error = size * engine.response(loads, size);
  return std::isfinite(error) ? error : 0;
}

}  // namespace tercet::detail::ode
