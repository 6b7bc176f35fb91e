#include <tercet/detail/bvp/adaptation/adapt.hpp>
#include <tercet/detail/bvp/adaptation/audit.hpp>
#include <tercet/detail/bvp/adaptation/cancellation.hpp>
#include <tercet/detail/bvp/adaptation/correction.hpp>
#include <tercet/detail/bvp/adaptation/end_residuals.hpp>
#include <tercet/detail/bvp/adaptation/estimate.hpp>
#include <tercet/detail/bvp/adaptation/features.hpp>
#include <tercet/detail/bvp/adaptation/start.hpp>
#include <tercet/detail/bvp/discretisation/interval.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>

namespace tercet::detail::ode {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
/// A solution with a larger error says little even of where its layers are.
constexpr double no_digits = 1e-2;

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

/// Which measure the tolerance is in. It is relative at first, so that units decide nothing. Once that is met
/// it becomes mixed, and if that cannot be met, the relative one decides after all.
class Measure {
 public:
  explicit Measure(bool may_mix) : may_mix_(may_mix) {}

  [[nodiscard]] bool is_mixed() const { return is_mixed_; }

  /// Given a solution that meets `relative`. Returns whether the measure has changed.
  bool tighten(const Piecewise& u, const Tolerance& relative) {
    if (!may_mix_ || is_mixed_ || !(std::max(relative.scale, relative.slope_scale) > 1)) return false;
    fallback_ = u;
    return is_mixed_ = true;
  }

  /// For a new feature, which may change the solution altogether.
  void start_over() {
    if (is_mixed_ && ++restarts_ < 8) is_mixed_ = false;
  }

  /// Makes it relative for good. Returns the last solution that met that, if it was ever mixed.
  std::optional<Piecewise> fall_back() {
    may_mix_ = is_mixed_ = false;
    return std::exchange(fallback_, {});
  }

 private:
  bool may_mix_;
  bool is_mixed_ = false;
  int restarts_ = 0;
  std::optional<Piecewise> fallback_;
};

class Adaptation {
 public:
  Adaptation(Engine& engine, const Problem& problem, Piecewise start, const Demand& demand)
      : engine_(engine),
        problem_(problem),
        demand_(demand),
        low_(std::move(start)),
        measure_(demand.is_result) {}

  Attempt run() {
    attempt_.ending = converge();
    if (std::optional<Piecewise> fallback = measure_.fall_back(); fallback && !attempt_) {
      low_ = std::move(*fallback);
      attempt_.ending = converge();
    }
    if (attempt_.u.edges.empty()) attempt_.u = std::move(low_);
    if (attempt_) attempt_.slopes = corrected_slopes(before_, correction_);
    return std::move(attempt_);
  }

 private:
  /// How the errors have gone from round to round.
  struct History {
    double least_excess = infinity;
    int rounds = 0;
    int stalls = 0;
    // What the last audit blamed, the least that any found, and how many in a row have gone beyond both.
    Index blamed = 0;
    double roughness = infinity;
    int spreads = 0;
  };

  Ending converge() {
    history_ = {};
    needed_.clear();
    if (points_of(low_.intervals(), high_degree) > demand_.max_nodes) return Ending::node_limit;
    std::optional<Ending> ending;
    for (int round = 0; !ending && round < 500; ++round) {
      ending = solve();
      if (!ending) ending = judge();
      if (!ending) ending = refine();
      if (!ending && measure_.is_mixed() && ++history_.rounds > 24) ending = Ending::rounding_limit;
    }
    return ending.value_or(Ending::diverged);
  }

  [[nodiscard]] double length() const { return problem_.b - problem_.a; }

  /// Ends an attempt whose formula loses more digits than the tolerance allows. No mesh would help there, and
  /// Newton's method only stalls.
  std::optional<Ending> check_cancellation(const Iteration& iteration) {
    const bool has_stalled =
        iteration.cause == Cause::not_converged && iteration.norms.of_step < no_digits * iteration.norms.of_u;
    if (!has_stalled && (!iteration || std::exchange(has_checked_cancellation_, true))) return {};
    const double size = low_.size();
    if (size == 0) return {};
    const double limit = 10 * std::max(demand_.tolerance, 1e-9) * size;
    const double error = cancellation_error(engine_, problem_, low_, demand_.diffusion, limit);
    // A nonlinear problem may have other solutions besides zero.
    if ((problem_.is_linear || error > no_digits * size) && is_zero_but_for_rounding(problem_, low_)) {
      least_scale_ = 100 * size / demand_.tolerance;
      return {};
    }
    if (!(error > limit)) return {};
    attempt_.u = low_.on(low_.edges, high_degree);
    attempt_.tolerance = Tolerance::relative(demand_.tolerance, size, length());
    attempt_.error = error / size;
    return limit_of_rounding();
  }

  /// Solves and corrects on the present mesh.
  std::optional<Ending> solve() {
    Iteration iteration = solve_low_degree(
        engine_, problem_, low_, {demand_.tolerance / 10, demand_.newton_steps, false, demand_.diffusion});
    imbalances_[0] = iteration.imbalance;
    if (const std::optional<Ending> ending = check_cancellation(iteration)) return ending;
    if (iteration) {
      attempt_.u = before_ = low_.on(low_.edges, high_degree);
      iteration = correct(engine_, attempt_.u, demand_.diffusion);
    } else {
      attempt_.u = low_;
    }
    attempt_.floats = iteration.floats;
    if (iteration.cause == Cause::not_converged) return Ending::diverged;
    if (!iteration) return iteration.cause == Cause::singular ? Ending::singular : Ending::not_finite;

    imbalances_[1] = iteration.imbalance;
    if (iteration.floats) attempt_.u.subtract(attempt_.u.mean());
    estimate();
    const bool is_met = worst_ <= 1 && excess() <= 1;
    if (is_met && measure_.tighten(low_, attempt_.tolerance)) {
      history_ = {};
      estimate();
    }
    return {};
  }

  void estimate() {
    attempt_.tolerance =
        Tolerance::relative(demand_.tolerance, std::max(attempt_.u.size(), least_scale_), length());
    if (measure_.is_mixed()) attempt_.tolerance = attempt_.tolerance.mixed();
    Piecewise centred;
    if (attempt_.floats) {
      centred = before_;
      centred.subtract(centred.mean());
    }
    errors_ = compare(problem_, attempt_.floats ? centred : before_, attempt_.u, attempt_.tolerance,
                      attempt_.floats);
    worst_ = *std::max_element(errors_.local.begin(), errors_.local.end());
    attempt_.error = errors_.of_u + errors_.at_zeros;
  }

  /// Ends the attempt if it has succeeded, or if a finer mesh would not help.
  std::optional<Ending> judge() {
    if (measure_.is_mixed() && errors_.at_zeros > demand_.tolerance) return Ending::rounding_limit;
    if (errors_.of_u > no_digits && low_.intervals() > demand_.patience) return Ending::diverged;
    // Rounding errors that are magnified without bound look like features, on any mesh.
    if (worst_ > 1 && errors_.of_u > no_digits && low_.intervals() > 4096 &&
        engine_.sensitivity(attempt_.tolerance.scale, Rounding::of_scheme_and_source) > 1)
      return Ending::singular;
    if (worst_ > 1) return {};
    correction_ = engine_.latest_step();
    attempt_.sensitivity = engine_.sensitivity(attempt_.tolerance.scale, Rounding::of_scheme_and_source);
    if (attempt_.sensitivity > std::min(demand_.tolerance, most_sensitivity) / 10) {
      attempt_.sensitivity = std::fmin(
          attempt_.sensitivity,
          sensitivity_of_formulas(engine_, problem_, attempt_.u, attempt_.tolerance, demand_.diffusion));
    }
    attempt_.error += attempt_.sensitivity;
    magnification_ = attempt_.sensitivity / DBL_EPSILON;
    note_imbalance(0);
    if (is_too_sensitive()) return is_ill_determined() ? Ending::singular : limit_of_rounding();

    // Each interval is resolved by itself, but the problem may magnify their errors.
    history_.stalls = excess() < history_.least_excess / 2 ? 0 : history_.stalls + 1;
    history_.least_excess = std::min(history_.least_excess, excess());
    const bool is_stuck = worst_ == 0 || history_.stalls > 3;
    if (excess() > 1 && !is_stuck) return {};
    if (excess() > 1 && measure_.is_mixed()) return Ending::rounding_limit;
    return verify();
  }

  /// Evaluates the equation on the result, to find what both degrees have missed.
  std::optional<Ending> verify() {
    const ResidualCheck check{attempt_.tolerance, demand_.diffusion, demand_.check_points};
    const auto fault = audit(engine_, problem_, attempt_.u, check, errors_.local);
    attempt_.place = fault.value_or(attempt_.place);
    if (fault) return Ending::not_finite;
    const auto allowances = allowances_of(engine_, problem_, attempt_.u, attempt_.tolerance);
    const Roughness roughness =
        check_end_residuals(engine_, problem_, attempt_.u, allowances, attempt_.tolerance, errors_.local);
    Features features = find_features(engine_, problem_, attempt_.u, check, allowances, errors_.local);
    needed_ = std::move(features.edges);
    if (!needed_.empty()) measure_.start_over();
    const double lasting = std::max(roughness.lasting, features.lasting);
    attempt_.error = std::max(attempt_.error, roughness.curable) + lasting;
    attempt_.sensitivity += lasting;
    note_imbalance(roughness.curable + lasting);
    worst_ = *std::max_element(errors_.local.begin(), errors_.local.end());
    if (worst_ <= 1) {
      const double lost = share_lost();
      attempt_.error = std::max(attempt_.error, lost);
      if (lost > no_digits) return Ending::cancelled;
      const bool is_solved =
          attempt_.error <= demand_.tolerance && errors_.of_ends <= 1 && !is_too_sensitive();
      const Ending ending = is_solved ? Ending::solved : limit_of_rounding();
      return is_ill_determined() ? Ending::singular : ending;
    }
    history_.least_excess = infinity;
    // A jump or a singular point keeps to a few intervals as they are split. Rounding errors spread.
    const auto blamed =
        std::count_if(errors_.local.begin(), errors_.local.end(), [](double error) { return error > 1; });
    if (!needed_.empty()) history_.roughness = infinity;
    const bool spreads = blamed > history_.blamed && roughness.curable > 4 * history_.roughness;
    history_.spreads = spreads ? history_.spreads + 1 : 0;
    history_.blamed = blamed;
    history_.roughness = std::min(history_.roughness, roughness.curable);
    if (history_.spreads > 4 && roughness.curable > demand_.tolerance) return limit_of_rounding();
    return {};
  }

  /// By a formula that cancels. It does not matter on the way to a solution, or for one that is zero.
  double share_lost() {
    if ((!demand_.is_result && !problem_.is_linear) || least_scale_ > 0) return 0;
    return share_lost_in_terms(engine_, problem_, attempt_.u, demand_.diffusion, demand_.tolerance / 100);
  }

  /// What the errors of the quadrature cannot explain.
  void note_imbalance(double roughness) {
    const double doubt = (10 * std::abs(imbalances_[1] - imbalances_[0])) +
                         (((10 * roughness) + 1e-14) * attempt_.tolerance.scale / length());
    const double beyond = std::abs(imbalances_[1]) - doubt;
    attempt_.imbalance = beyond > 0 ? beyond / std::max(errors_.steepest, beyond) : 0;
  }

  [[nodiscard]] bool is_too_sensitive() const {
    return !(attempt_.sensitivity <= std::min(demand_.tolerance, most_sensitivity));
  }

  /// Whether the errors of u outweigh the least eigenvalue of a nonlinear problem. The correction is then no
  /// estimate.
  [[nodiscard]] bool is_ill_determined() const {
    return demand_.is_result && !problem_.is_linear && magnification_ * attempt_.error > 1e-3 &&
           !has_steady_response(engine_, attempt_.u, demand_.diffusion);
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
    std::vector<double> edges;
    if (needed_.empty()) {
      edges = refined(engine_, low_.edges, errors_.local, worst_, target, demand_.max_nodes);
    } else {
      std::merge(low_.edges.begin(), low_.edges.end(), needed_.begin(), needed_.end(),
                 std::back_inserter(edges));
      needed_.clear();
      if (points_of(static_cast<Index>(edges.size()) - 1, high_degree) > demand_.max_nodes)
        return Ending::node_limit;
    }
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
  double worst_ = 0;            ///< Of the local errors.
  double magnification_ = 0;    ///< Of rounding errors.
  std::vector<double> needed_;  ///< The edges of features that the mesh has missed.
  History history_;
  Measure measure_;
  bool has_checked_cancellation_ = false;
  double least_scale_ = 0;  ///< For a solution that is zero but for rounding errors.
};

}  // namespace

Attempt adapt(Engine& engine, const Problem& problem, Piecewise start, const Demand& demand) {
  return Adaptation(engine, problem, std::move(start), demand).run();
}

}  // namespace tercet::detail::ode
