#include <tercet/detail/ode/coefficients.hpp>
#include <tercet/detail/ode/estimate.hpp>
#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/lifts.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace tercet::detail::ode {
namespace {

/// For each interval, by how much a unit error of the flux in it can move u: the resistance from there to the
/// nearest end at which u is given, or else that from end to end, which is the last entry.
std::vector<double> reaches_of(const Problem& problem, const Piecewise& u,
                               const std::vector<Coefficients>& all) {
  const Index n = u.intervals();
  const auto resistance = [&](Index i) {
    return all[i].conductivity != 0 ? u.width(i) / std::abs(all[i].conductivity) : 0;
  };
  double whole = 0;
  for (Index i = 0; i < n; ++i) whole += resistance(i);
  std::vector<double> reaches(n + 1, whole);
  for (int side = 0; side < 2; ++side) {
    if (!gives_value(problem, side, u.unknowns[side * (u.nodes() - 1)])) continue;
    double so_far = 0;
    for (Index k = 0; k < n; ++k) {
      const Index i = side == 0 ? k : n - 1 - k;
      reaches[i] = std::min(reaches[i], so_far += resistance(i));
    }
  }
  return reaches;
}

}  // namespace

Roughness check_lifts(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                      std::vector<double>& local) {
  const std::vector<Coefficients> all = coefficients_near(engine, problem, u);
  const std::vector<double> reaches = reaches_of(problem, u, all);
  const double length = problem.b - problem.a;
  Roughness roughness;
  for (Index i = 0; i < u.intervals(); ++i) {
    const double* lifts = u.unknowns.data() + u.nodes() + (2 * i);
    const double width = u.width(i);
    const double size = std::max(std::abs(u.values(i)[0]), std::abs(u.values(i)[high_degree]));
    const double stiffness = std::abs(all[i].drift) + std::abs(all[i].reaction);
    // The error of the flux that the interval passes on. A singular end has no lift, and the other shows
    // less.
    const bool is_singular = (i == 0 && lifts[0] == 0) || (i + 1 == u.intervals() && lifts[1] == 0);
    const double passed = (is_singular ? 1 : 0.125) * width *
                          std::max(std::abs(lifts[0]), std::abs(lifts[1])) / (1 + stiffness);
    // Beside an end at 0 there would be no limit to the splitting, and u' may have none either.
    if (!can_split(u.edges[i], u.edges[i + 1]) || width < 1e-24 * length) {
      // A reaction that shows on so short an interval is a pole, through which u has passed.
      const bool is_inner = u.edges[i] - problem.a > 1e-9 * length && problem.b - u.edges[i] > 1e-9 * length;
      const bool has_pole = is_inner && std::abs(all[i].reaction) > 1e-11 && passed > 0;
      roughness.lasting = std::max(roughness.lasting, has_pole ? 1 : passed * reaches[i] / (1 + size));
      continue;
    }
    const double slope = std::abs(u.values(i)[high_degree] - u.values(i)[0]) / width;
    // The rounding of u reaches the lifts through the reaction, and else only when it is rounded again.
    const double noise =
        DBL_EPSILON * ((4 * size * std::abs(all[i].reaction) / (1 + stiffness)) + (100 * noise_of(size)));
    // An equation that is not linear in u' squares the rounding of that.
    const double slope_noise = noise_of(size) / (8 * width);
    const double bend = problem.is_linear ? 0 : std::min(1.0, 1e3 * std::abs(all[i].drift)) / (1 + slope);
    const double allowed_slope = (tolerance * slope) + (noise / width) + (bend * slope_noise * slope_noise);
    const double allowed = (std::abs(all[i].conductivity) * allowed_slope) +
                           (tolerance * std::min(length, 1 + size) / reaches.back());
    local[i] = std::max(local[i], passed / allowed);
    roughness.curable = std::max(roughness.curable, tolerance * passed / allowed);
  }
  return roughness;
}

}  // namespace tercet::detail::ode
