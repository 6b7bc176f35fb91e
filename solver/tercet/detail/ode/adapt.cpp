#include <tercet/detail/ode/adapt.hpp>
#include <tercet/detail/ode/audit.hpp>
#include <tercet/detail/ode/estimate.hpp>
#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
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
    return std::move(attempt_);
  }

 private:
  /// Solves and corrects on the present mesh.
  std::optional<Ending> solve() {
    const Goal one_step{infinity, 1, true, demand_.diffusion};
    const Goal goal{demand_.tolerance / 10, demand_.newton_steps, false, demand_.diffusion};
    Iteration iteration = engine_.iterate(low_, problem_.is_linear ? one_step : goal);
    Piecewise before;
    if (iteration) {
      attempt_.u = before = low_.on(low_.edges, high_degree);
      iteration = engine_.iterate(attempt_.u, one_step);
    } else {
      attempt_.u = low_;
    }
    if (iteration.cause == Cause::not_converged) return Ending::diverged;
    if (!iteration) return iteration.cause == Cause::singular ? Ending::singular : Ending::not_finite;

    attempt_.floats = iteration.floats;
    if (iteration.floats) {
      before.subtract_mean();
      attempt_.u.subtract_mean();
    }
    errors_ = compare(problem_, before, attempt_.u, demand_.tolerance, iteration.floats);
    worst_ = *std::max_element(errors_.local.begin(), errors_.local.end());
    attempt_.error = errors_.of_u;
    attempt_.imbalance = iteration.imbalance / (1 + errors_.steepest);
    return {};
  }

  /// Ends the attempt if it has succeeded, or if a finer mesh would not help.
  std::optional<Ending> judge() {
    if (errors_.of_u > no_digits && low_.intervals() > demand_.patience) return Ending::diverged;
    if (worst_ > 1) return {};
    attempt_.sensitivity = engine_.sensitivity();
    attempt_.error += attempt_.sensitivity;
    if (!(attempt_.sensitivity <= std::min(demand_.tolerance, most_sensitivity))) return limit_of_rounding();

    // Each interval is resolved by itself, but the problem may magnify their errors.
    stalls_ = excess() < least_excess_ / 2 ? 0 : stalls_ + 1;
    least_excess_ = std::min(least_excess_, excess());
    const bool is_stuck = worst_ == 0 || stalls_ > 3;
    if (excess() > 1 && !is_stuck) return {};

    const auto fault = audit(engine_, problem_, attempt_.u, demand_.tolerance, demand_.diffusion,
                             demand_.check_points, errors_.local);
    attempt_.place = fault.value_or(attempt_.place);
    if (fault) return Ending::not_finite;
    const double hidden = audit_lifts(engine_, problem_, attempt_.u, demand_.tolerance, errors_.local);
    attempt_.error = std::max(attempt_.error, hidden * demand_.tolerance);
    worst_ = *std::max_element(errors_.local.begin(), errors_.local.end());
    if (worst_ <= 1) return attempt_.error <= demand_.tolerance ? Ending::solved : limit_of_rounding();
    least_excess_ = infinity;
    return {};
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
  Attempt attempt_;
  Errors errors_;
  double worst_ = 0;  ///< Of the local errors.
  double least_excess_ = infinity;
  int stalls_ = 0;
};

}  // namespace

Attempt adapt(Engine& engine, const Problem& problem, Piecewise start, const Demand& demand) {
  return Adaptation(engine, problem, std::move(start), demand).run();
}

}  // namespace tercet::detail::ode
