#include <tercet/detail/bvp/adaptation/audit.hpp>
#include <tercet/detail/bvp/adaptation/coefficients.hpp>
#include <tercet/detail/bvp/adaptation/end_limits.hpp>
#include <tercet/detail/bvp/adaptation/start.hpp>
#include <tercet/detail/bvp/search/continuation.hpp>
#include <tercet/detail/bvp/search/resonance.hpp>
#include <tercet/detail/bvp/search/search.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace tercet::detail::ode {
namespace {

double zero(double /*x*/) { return 0; }

class Search {
 public:
  Search(Engine& engine, const Problem& problem, const tercet::bvp::Options& options, const Demand& demand)
      : engine_(engine), problem_(problem), options_(options), demand_(demand) {}

  Finding run() {
    Guess guess = zero;
    if (!problem_.is_linear) guess = options_.guess ? options_.guess : straight_line(problem_);
    std::vector<double> breaks = jumps_of_flux(engine_, problem_, guess, demand_.check_points);
    const auto add = [&](const std::vector<double>& more) {
      breaks.insert(breaks.end(), more.begin(), more.end());
    };
    add(options_.breaks);
    add(problem_.jumps);
    finding_.jumps = inner_breaks(problem_, breaks);
    add(problem_.kinks);
    std::vector<double> edges = first_edges(problem_, inner_breaks(problem_, breaks));
    if (problem_.is_linear) resolve_coefficients(engine_, problem_, demand_.max_nodes / high_degree, edges);

    finding_.guess = fitted(problem_, edges, guess);
    finding_.attempt = attempt_from(finding_.guess);
    if (!problem_.is_linear && !is_final(finding_.attempt) && !is_hopeless(finding_.attempt))
      try_harder(guess, edges);
    Attempt& attempt = finding_.attempt;
    if (problem_.is_linear && attempt.ending == Ending::singular)
      attempt =
          examine_resonance(engine_, problem_, finding_.guess, demand_, options_.tolerance).value_or(attempt);
    if (attempt.ending == Ending::not_finite && std::isnan(attempt.place)) {
      std::vector<double> unused(attempt.u.intervals());
      attempt.place = audit(engine_, problem_, attempt.u.on(attempt.u.edges, high_degree),
                            {{1}, 1, options_.check_points}, unused)
                          .value_or(attempt.place);
    }
    return std::move(finding_);
  }

 private:
  /// Whether a solution was found, even if not to the tolerance.
  static bool is_final(const Attempt& attempt) {
    return attempt.has_solution() || attempt.ending == Ending::node_limit;
  }

  /// Whether the problem is to blame, and not the guess.
  static bool is_hopeless(const Attempt& attempt) {
    return attempt.ending == Ending::degenerate || attempt.ending == Ending::cancelled ||
           (attempt.ending == Ending::singular && attempt.floats);
  }

  Attempt attempt_from(const Piecewise& start) {
    Demand demand = demand_;
    demand.is_result = true;
    if (!problem_.is_linear) demand.patience = 256 + (4 * start.intervals());
    // A loose tolerance saves little, and two solutions that are both far off can agree that closely.
    demand.tolerance = std::min(demand_.tolerance, 1e-6);
    Attempt attempt = adapt(engine_, problem_, start, demand);
    if (!attempt && is_final(attempt) && demand.tolerance < demand_.tolerance) {
      demand.tolerance = demand_.tolerance;
      // A coarser mesh could hide what the first attempt has found: that it alone holds a layer in place.
      const bool goes_on = !problem_.is_linear && attempt.ending == Ending::rounding_limit;
      attempt = adapt(engine_, problem_, goes_on ? attempt.u.on(attempt.u.edges, low_degree) : start, demand);
    }
    if (is_final(attempt) || (problem_.is_linear && attempt.ending == Ending::singular)) {
      if (const std::optional<double> end =
              contradicted_end(engine_, problem_, attempt.u, attempt.tolerance.bound)) {
        attempt.ending = Ending::degenerate;
        attempt.place = *end;
      }
    }
    const double doubt = attempt.has_solution() ? 0 : 100 * attempt.error;
    if (is_final(attempt) && attempt.imbalance > options_.tolerance + doubt)
      attempt.ending = Ending::unbalanced;
    return attempt;
  }

  /// Continuation from the first guess at which the equation is finite, and guesses that are ever further
  /// off. Those find the far side of a fold.
  void try_harder(const Guess& guess, const std::vector<double>& edges) {
    if (options_.guess && try_other_heights(guess, edges)) return;
    finding_.has_left_guess = static_cast<bool>(options_.guess);
    // A saturating reaction, for one, is steepest at 0, so that steps from there do not overshoot.
    std::vector<Guess> plain;
    if (finding_.guess.size() > 0) plain.emplace_back(zero);
    if (options_.guess) plain.push_back(straight_line(problem_));
    for (const Guess& other : plain) {
      if (Attempt attempt = attempt_from(fitted(problem_, edges, other))) {
        finding_.attempt = std::move(attempt);
        return;
      }
    }
    bool has_continued = finding_.attempt.ending != Ending::not_finite;
    if (has_continued) try_continuation(finding_.guess);
    const double unit =
        std::max(2 * finding_.guess.size(), balancing_size(engine_, problem_, finding_.attempt.u.edges));
    for (const double height : {0.5, -0.5, 4.0, -4.0, 32.0, -32.0, 1e3, -1e3, 1e6, -1e6}) {
      if (is_final(finding_.attempt)) return;
      finding_.has_left_guess = true;
      const Piecewise start = fitted(problem_, edges, with_hump(problem_, guess, height * unit));
      Attempt attempt = attempt_from(start);
      if (attempt) {
        finding_.attempt = std::move(attempt);
      } else if (!has_continued && attempt.ending != Ending::not_finite) {
        has_continued = true;
        try_continuation(start);
      }
    }
  }

  /// A user knows the shape of a branch better than its height.
  bool try_other_heights(const Guess& guess, const std::vector<double>& edges) {
    const Guess line = straight_line(problem_);
    const Piecewise base = fitted(problem_, edges, line);
    for (const double factor : {1.4, 0.7, 2.0}) {
      const Piecewise start =
          fitted(problem_, edges, [&](double x) { return line(x) + (factor * (guess(x) - line(x))); });
      Attempt attempt = attempt_from(start);
      if (!attempt) continue;
      const auto distance = [&](const Piecewise& from) {
        return attempt.u.distance_to(from.on(attempt.u.edges, high_degree));
      };
      if (distance(start) >= distance(base)) continue;
      finding_.attempt = std::move(attempt);
      return true;
    }
    return false;
  }

  void try_continuation(const Piecewise& start) {
    // It is mostly enough to know where the layers are. But a rough path can step over a pole and not see it.
    Attempt attempt;
    for (const double tolerance : {1e-3, 1e-8}) {
      attempt =
          continue_from(engine_, problem_, start, tolerance, demand_.max_nodes, finding_.continuation_steps);
      if (!attempt) break;
      attempt = attempt_from(attempt.u.on(attempt.u.edges, low_degree));
      if (is_final(attempt)) break;
    }
    // An imbalance says more than that Newton's method diverged.
    if (attempt.ending != Ending::diverged || finding_.attempt.ending != Ending::unbalanced)
      finding_.attempt = std::move(attempt);
  }

  Engine& engine_;
  const Problem& problem_;
  const tercet::bvp::Options& options_;
  Demand demand_;
  Finding finding_;
};

}  // namespace

Finding search(Engine& engine, const Problem& problem, const tercet::bvp::Options& options, double tolerance,
               Index max_nodes) {
  return Search(engine, problem, options, {tolerance, max_nodes, problem.has_x ? options.check_points : 0})
      .run();
}

}  // namespace tercet::detail::ode
