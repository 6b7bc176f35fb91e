#include <tercet/detail/bvp/adaptation/cancellation.hpp>
#include <tercet/detail/bvp/adaptation/cells.hpp>
#include <tercet/detail/bvp/adaptation/coefficients.hpp>
#include <tercet/detail/bvp/adaptation/correction.hpp>
#include <tercet/detail/bvp/discretisation/interval.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <vector>

namespace tercet::detail::ode {
namespace {

/// Sets point `k` to the middle of interval `i`.
void place_in_middle(const Piecewise& u, Index i, double curvature, const Points& points, Index k) {
  const Jet jet = u.polynomial(i)(0.5);
  points.x()[k] = u.edges[i] + (u.width(i) / 2);
  points.argument(by_u)[k] = jet.value;
  points.argument(by_slope)[k] = jet.slope / u.width(i);
  points.argument(by_curvature)[k] = curvature;
}

/// Whether rounding leaves each condition its response to a change of u that is well within the tolerance.
bool conditions_resolve(const Problem& problem, const Piecewise& u, const Tolerance& tolerance) {
  for (int side = 0; side < 2 && !problem.is_periodic; ++side) {
    const Index i = side * (u.intervals() - 1);
    const Jet end = u.polynomial(i)(side);
    const auto at = [&](double value) {
      return condition_at(problem.conditions.at(side), value, end.slope / u.width(i));
    };
    const double step = std::min(tolerance.bound / 10, 1e-12) * (tolerance.scale + std::abs(end.value));
    const Number first = at(end.value);
    const double expected = step * first.derivatives[by_u];
    if (std::abs(at(end.value + step).value - first.value - expected) > std::abs(expected) / 2) return false;
  }
  return true;
}

/// For each interval, a formula's rounding error where that has taken seven digits or more, and else zero.
/// Its terms cancel at the solution as they should, so this looks well beside that.
std::vector<double> errors_beside(const Program& formula, const Problem& problem, const Piecewise& u) {
  const double length = problem.b - problem.a;
  const double curvature = u.size() / length / length;
  HostPoints memory(1);
  const Points point = memory.get();
  std::vector<double> errors(u.intervals());
  for (Index i = 0; i < u.intervals(); ++i) {
    place_in_middle(u, i, curvature, point, 0);
    point.argument(by_u)[0] *= 0.7;
    point.argument(by_slope)[0] *= 0.4;
    const formula::Rounded bound = rounded_at(formula, point, 0);
    const double least = 1e-9 * std::abs(bound.value);
    if (!(bound.error > least)) continue;
    // With their signs, random errors cancel as they do in the solution.
    const quadrature::ComputedValue at = computed_at(formula, point, 0);
    const double error = std::clamp(at.correction + at.uncertainty, -at.error, at.error);
    if (at.actual_error() > least && std::isfinite(error)) errors[i] = error;
  }
  return errors;
}

/// For each interval, the rounding error that swamps the part of u in the equation.
std::vector<double> errors_in_u(Engine& engine, const Problem& problem, const Piecewise& u,
                                const std::vector<Coefficients>& all) {
  constexpr double share = 1e-3;
  HostPoints memory(2 * u.intervals());
  const Points points = memory.get();
  for (Index i = 0; i < u.intervals(); ++i) {
    for (const Index k : {2 * i, (2 * i) + 1}) place_in_middle(u, i, all[i].source, points, k);
    points.argument(by_u)[(2 * i) + 1] *= 1 + share;
  }
  engine.sample(problem.equation, points);

  std::vector<double> errors(u.intervals());
  for (Index i = 0; i < u.intervals(); ++i) {
    const Number first = points.result(2 * i);
    const Number second = points.result((2 * i) + 1);
    const double step = points.argument(by_u)[(2 * i) + 1] - points.argument(by_u)[2 * i];
    // The bound may be far too high. The error shows if a change of u does not do what the derivative says.
    const double miss =
        second.value - first.value - (step * (first.derivatives[by_u] + second.derivatives[by_u]) / 2);
    errors[i] = std::min(std::abs(miss) / share, rounded_at(problem.formulas[0], points, 2 * i).error);
  }
  return errors;
}

/// Whether `holds` is true of any formula for u = 0, at any node of `u`.
template <class Holds>
bool any_at_zero(const Problem& problem, const Piecewise& u, const Holds& holds) {
  std::array<double, Points::words> point{};
  for (Index k = 0; k < u.intervals() * (low_degree + 1); ++k) {
    point[0] = Interval::of(u.mesh(), problem.is_periodic, k / (low_degree + 1))
                   .x(basis<low_degree>(), static_cast<int>(k % (low_degree + 1)));
    for (const Program& program : problem.formulas) {
      if (holds(computed_at(program, {point.data(), 1}, 0))) return true;
    }
  }
  return false;
}

/// How far such `errors` move u. Below `limit` it is a crude bound.
double effect_of(const std::vector<double>& errors, Engine& engine, const Problem& problem,
                 const Piecewise& u, const std::vector<Coefficients>& all, double diffusion, double limit) {
  std::vector<double> loads(u.intervals());
  double crude = 0;
  for (Index i = 0; i < u.intervals(); ++i) {
    const double load = errors[i] * u.width(i) / std::abs(all[i].weight);
    if (!(std::abs(load) > 0)) continue;
    loads[i] = load / diffusion / stiffness_of(all[i]);
    crude += std::abs(load) * (problem.b - problem.a) / std::abs(all[i].conductivity);
  }
  if (crude <= limit) return crude;
  const double error = u.size() * engine.response(loads, u.size());
  return std::isfinite(error) ? error : 0;
}

}  // namespace

double cancellation_error(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                          double limit) {
  if (problem.formulas.empty() || problem.is_linear) return 0;
  const std::vector<Coefficients> all = coefficients_near(engine, problem, u);
  return effect_of(errors_in_u(engine, problem, u, all), engine, problem, u, all, diffusion, limit);
}

double share_lost_in_terms(Engine& engine, const Problem& problem, const Piecewise& u, double diffusion,
                           double limit) {
  if (problem.formulas.empty()) return 0;
  const double size = u.size();
  if (size == 0)
    return any_at_zero(problem, u, std::mem_fn(&quadrature::ComputedValue::hides_a_value)) ? 1 : 0;
  const std::vector<double> errors = errors_beside(problem.formulas[0], problem, u);
  std::vector<double> of_flux(u.intervals());
  if (problem.formulas.size() > 1) of_flux = errors_beside(problem.formulas[1], problem, u);
  const std::vector<double> none(u.intervals());
  if (errors == none && of_flux == none) return 0;

  const std::vector<Coefficients> all = coefficients_near(engine, problem, u);
  double rise = 0;  // The error of u from those of the flux.
  double largest_rise = 0;
  for (Index i = 0; i < u.intervals(); ++i) {
    if (of_flux[i] != 0) rise += of_flux[i] * u.width(i) / std::abs(all[i].conductivity);
    largest_rise = std::max(largest_rise, std::abs(rise));
  }
  return (effect_of(errors, engine, problem, u, all, diffusion, limit * size) + largest_rise) / size;
}

double sensitivity_of_formulas(Engine& engine, const Problem& problem, const Piecewise& u,
                               const Tolerance& tolerance, double diffusion) {
  if (problem.formulas.empty() || !conditions_resolve(problem, u, tolerance)) return HUGE_VAL;
  const std::vector<Coefficients> all = coefficients_near(engine, problem, u);
  HostPoints memory(1);
  const Points point = memory.get();
  std::vector<double> loads(u.intervals());
  double rise = 0;  // The error of u from those of the flux.
  for (Index i = 0; i < u.intervals(); ++i) {
    // Against strong convection, a coupling is so small that it has lost its digits.
    if (!(std::abs(all[i].drift) < 5)) return HUGE_VAL;
    place_in_middle(u, i, all[i].source, point, 0);
    const auto error_of = [&](std::size_t formula) {
      return u.width(i) * rounded_at(problem.formulas[formula], point, 0).error;
    };
    loads[i] = error_of(0) / std::abs(all[i].weight) / diffusion;
    if (problem.formulas.size() > 1) rise += error_of(1) / std::abs(all[i].conductivity);
  }
  // One more step is all rounding errors, so it has the direction that is magnified most.
  Piecewise again = u;
  if (!correct(engine, again, diffusion)) return HUGE_VAL;
  const double of_scheme = engine.sensitivity(tolerance.scale, Rounding::of_scheme);
  return of_scheme + engine.response(loads, tolerance.scale) + (rise / tolerance.scale);
}

bool is_zero_but_for_rounding(const Problem& problem, const Piecewise& u) {
  for (const Condition& condition : problem.conditions) {
    if (condition && condition_at(condition, 0, 0).value != 0) return false;
  }
  return !problem.formulas.empty() && !any_at_zero(problem, u, [](const quadrature::ComputedValue& at) {
    return std::abs(at.value) > at.error || at.hides_a_value();
  });
}

}  // namespace tercet::detail::ode
