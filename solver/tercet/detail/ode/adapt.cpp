#include <tercet/detail/ode/adapt.hpp>
#include <tercet/detail/ode/audit.hpp>
#include <tercet/detail/ode/estimate.hpp>
#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/lifts.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

namespace tercet::detail::ode {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// A solution with a larger error says little even of where its layers are.
constexpr double no_digits = 1e-2;
/// Beyond this, the scheme may understate by far how sensitive the problem is.
constexpr double most_sensitivity = 1e-4;

/// Splits the intervals whose errors are above `target`, the worst first while there are nodes to spare.
std::vector<double> refined(Engine& engine, const std::vector<double>& edges,
                            const std::vector<double>& local, double worst, double target, Index max_nodes) {
  // Errors far below the worst may be its echoes, and wait.
  const double threshold = std::max(target, 1e-4 * worst);
  const auto wanted =
      std::count_if(local.begin(), local.end(), [&](double error) { return error >= threshold; });
  Index spare = ((max_nodes - 1) / high_degree) - static_cast<Index>(local.size());
  if (spare <= 0) return edges;

  std::vector<int> parts(local.size(), 1);
  for (const Index i : engine.worst(local, std::min<Index>(wanted, spare))) {
    const double needed = std::ceil(std::pow(local[i] / target, 1.0 / low_degree));
    parts[i] = static_cast<int>(std::min(std::clamp(needed, 2.0, 4.0), static_cast<double>(spare + 1)));
    spare -= parts[i] - 1;
  }
  return split(edges, parts);
}

/// Those of `before` + `correction`, which are not rounded to one value first.
std::vector<double> slopes_of(const Piecewise& before, const std::vector<double>& correction) {
  const auto& functions = basis<high_degree>();
  std::vector<double> slopes(before.intervals() * (high_degree + 1));
  for (Index i = 0; i < before.intervals(); ++i) {
    for (const double* from : {before.values(i), correction.data() + (i * high_degree)}) {
      Basis<high_degree>::Values values{};
      Basis<high_degree>::Values part{};
      std::copy_n(from, high_degree + 1, values);
      functions.differentiate(functions.slope, values, 1 / before.width(i), part);
      for (int j = 0; j <= high_degree; ++j) slopes[(i * (high_degree + 1)) + j] += part[j];
    }
  }
  return slopes;
}

class Adaptation {
 public:
  Adaptation(Engine& engine, const Problem& problem, Piecewise start, const Demand& demand)
      : engine_(engine), problem_(problem), demand_(demand), low_(std::move(start)) {}

  Attempt run() {
    std::optional<Ending> ending;
    if (points_of(low_.intervals(), high_degree) > demand_.max_nodes) ending = Ending::node_limit;
    for (int round = 0; !ending && round < 500; ++round) {
      ending = solve();
      if (!ending) ending = judge();
      if (!ending) ending = refine();
    }
    attempt_.ending = ending.value_or(Ending::diverged);
    if (attempt_.u.edges.empty()) attempt_.u = std::move(low_);
    if (attempt_) attempt_.slopes = slopes_of(before_, correction_);
    return std::move(attempt_);
  }

 private:
  Iteration solve_low() {
    if (problem_.is_linear) return engine_.iterate(low_, one_step());
    Goal goal{demand_.tolerance / 10, demand_.newton_steps, false, demand_.diffusion};
    const Iteration iteration = engine_.iterate(low_, goal);
    // Where all of u is tiny, so are steps that lead nowhere.
    const double size = low_.size();
    if (!iteration || size > 1e-3 || iteration.size <= goal.tolerance * size) return iteration;
    goal.tolerance = std::max(goal.tolerance * size, 1e-15);
    goal.noise = std::max(goal.noise * size, 1e-15);
    return engine_.iterate(low_, goal);
  }

  [[nodiscard]] Goal one_step() const { return {infinity, 1, true, demand_.diffusion}; }

  /// Solves and corrects on the present mesh.
  std::optional<Ending> solve() {
    Iteration iteration = solve_low();
    imbalances_[0] = iteration.imbalance;
    if (iteration) {
      attempt_.u = before_ = low_.on(low_.edges, high_degree);
      iteration = engine_.iterate(attempt_.u, one_step());
    } else {
      attempt_.u = low_;
    }
    if (iteration.cause == Cause::not_converged) return Ending::diverged;
    if (!iteration) return iteration.cause == Cause::singular ? Ending::singular : Ending::not_finite;

    imbalances_[1] = iteration.imbalance;
    attempt_.floats = iteration.floats;
    Piecewise centred;
    if (iteration.floats) {
      centred = before_;
      centred.subtract_mean();
      attempt_.u.subtract_mean();
    }
    errors_ = compare(problem_, iteration.floats ? centred : before_, attempt_.u, demand_.tolerance,
                      iteration.floats);
    worst_ = *std::max_element(errors_.local.begin(), errors_.local.end());
    attempt_.error = errors_.of_u;

    return {};
  }

  /// Ends the attempt if it has succeeded, or if a finer mesh would not help.
  std::optional<Ending> judge() {
    if (errors_.of_u > no_digits && low_.intervals() > demand_.patience) return Ending::diverged;
    // Rounding errors that are magnified without bound look like features, on any mesh.
    if (worst_ > 1 && errors_.of_u > no_digits && low_.intervals() > 4096 && engine_.sensitivity() > 1)
      return Ending::singular;
    if (worst_ > 1) return {};
    correction_ = engine_.latest_step();
    attempt_.sensitivity = engine_.sensitivity();
    attempt_.error += attempt_.sensitivity;
    note_imbalance(0);
    if (is_too_sensitive()) return limit_of_rounding();

    // Each interval is resolved by itself, but the problem may magnify their errors.
    stalls_ = excess() < least_excess_ / 2 ? 0 : stalls_ + 1;
    least_excess_ = std::min(least_excess_, excess());
    const bool is_stuck = worst_ == 0 || stalls_ > 3;
    if (excess() > 1 && !is_stuck) return {};

    const auto fault = audit(engine_, problem_, attempt_.u,
                             {demand_.tolerance, demand_.diffusion, demand_.check_points}, errors_.local);
    attempt_.place = fault.value_or(attempt_.place);
    if (fault) return Ending::not_finite;
    const Roughness roughness = check_lifts(engine_, problem_, attempt_.u, demand_.tolerance, errors_.local);
    attempt_.error = std::max(attempt_.error, roughness.curable) + roughness.lasting;
    attempt_.sensitivity += roughness.lasting;
    note_imbalance(roughness.curable + roughness.lasting);
    worst_ = *std::max_element(errors_.local.begin(), errors_.local.end());
    if (worst_ <= 1)
      return attempt_.error <= demand_.tolerance && !is_too_sensitive() ? Ending::solved
                                                                        : limit_of_rounding();
    least_excess_ = infinity;
    // A jump or a singular point keeps to a few intervals as they are split. Rounding errors spread.
    const auto blamed =
        std::count_if(errors_.local.begin(), errors_.local.end(), [](double error) { return error > 1; });
    spreads_ = blamed > blamed_ && roughness.curable > roughness_ ? spreads_ + 1 : 0;
    blamed_ = blamed;
    roughness_ = roughness.curable;
    if (spreads_ > 4 && roughness_ > demand_.tolerance) return limit_of_rounding();
    return {};
  }

  /// What the errors of the quadrature cannot explain.
  void note_imbalance(double roughness) {
    const double doubt = (10 * std::abs(imbalances_[1] - imbalances_[0])) +
                         (((10 * roughness) + 1e-14) / std::max(1.0, problem_.b - problem_.a));
    const double beyond = std::abs(imbalances_[1]) - doubt;
    attempt_.imbalance = beyond > 0 ? beyond / std::max(errors_.steepest, beyond) : 0;
  }

  [[nodiscard]] bool is_too_sensitive() const {
    return !(attempt_.sensitivity <= std::min(demand_.tolerance, most_sensitivity));
  }

  [[nodiscard]] double excess() const {
    return std::max(attempt_.error / demand_.tolerance, errors_.of_slope);
  }

  [[nodiscard]] Ending limit_of_rounding() const {
    const bool has_digits = attempt_.error < no_digits && attempt_.sensitivity <= most_sensitivity;
    return has_digits ? Ending::rounding_limit : Ending::singular;
  }

  std::optional<Ending> refine() {
    const double target = worst_ > 1 ? 0.5 : 0.5 * worst_ / excess();
    const std::vector<double> edges =
        refined(engine_, low_.edges, errors_.local, worst_, target, demand_.max_nodes);
    if (edges.size() == low_.edges.size()) return Ending::node_limit;
    if (problem_.is_linear) {
      low_ = Piecewise::of(edges, low_degree, [](Index /*interval*/, double /*t*/) { return 0.0; });
    } else {
      low_ = (errors_.of_u < no_digits ? attempt_.u : low_).on(edges, low_degree);
    }
    return {};
  }

  Engine& engine_;
  const Problem& problem_;
  const Demand& demand_;
  Piecewise low_;
  Piecewise before_;  ///< The same with `high_degree`.
  std::vector<double> correction_;
  std::array<double, 2> imbalances_{};  ///< With both degrees.
  Attempt attempt_;
  Errors errors_;
  double worst_ = 0;  ///< Of the local errors.
  double least_excess_ = infinity;
  int stalls_ = 0;
  // What the last audit found, and how many in a row have found more.
  Index blamed_ = 0;
  double roughness_ = 0;
  int spreads_ = 0;
};

}  // namespace

Attempt adapt(Engine& engine, const Problem& problem, Piecewise start, const Demand& demand) {
  return Adaptation(engine, problem, std::move(start), demand).run();
}

}  // namespace tercet::detail::ode
