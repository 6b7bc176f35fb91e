#include <tercet/detail/ode/audit.hpp>
#include <tercet/detail/ode/coefficients.hpp>
#include <tercet/detail/ode/search.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tercet::detail::ode {
namespace {

class Search {
 public:
  Search(Engine& engine, const Problem& problem, const tercet::bvp::Options& options, const Demand& demand)
      : engine_(engine), problem_(problem), options_(options), demand_(demand) {}

  Finding run() {
    Guess guess = [](double /*x*/) { return 0.0; };
    if (!problem_.is_linear) guess = options_.guess ? options_.guess : straight_line(problem_);
    std::vector<double> breaks = jumps_of_flux(engine_, problem_, guess, options_.check_points);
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
    if (!problem_.is_linear && !is_final(finding_.attempt)) try_harder(guess, edges);
    Attempt& attempt = finding_.attempt;
    if (problem_.is_linear && attempt.ending == Ending::singular) examine_resonance();
    if (attempt.ending == Ending::not_finite && std::isnan(attempt.place)) {
      std::vector<double> unused(attempt.u.intervals());
      attempt.place = audit(engine_, problem_, attempt.u.on(attempt.u.edges, high_degree), 1, 1,
                            options_.check_points, unused)
                          .value_or(attempt.place);
    }
    return std::move(finding_);
  }

 private:
  /// Whether a solution was found, even if not to the tolerance.
  static bool is_final(const Attempt& attempt) {
    return attempt || attempt.ending == Ending::rounding_limit || attempt.ending == Ending::node_limit;
  }

  Attempt attempt_from(const Piecewise& start) {
    Demand demand = demand_;
    if (!problem_.is_linear) demand.patience = 256 + (4 * start.intervals());
    // A loose tolerance saves little, and two solutions that are both far off can agree that closely.
    demand.tolerance = std::min(demand_.tolerance, 1e-6);
    Attempt attempt = adapt(engine_, problem_, start, demand);
    if (!attempt && is_final(attempt) && demand.tolerance < demand_.tolerance) {
      demand.tolerance = demand_.tolerance;
      attempt = adapt(engine_, problem_, start, demand);
    }
    const bool is_resolved = attempt || attempt.ending == Ending::rounding_limit;
    if (is_resolved && attempt.imbalance > std::max(options_.tolerance, attempt.error))
      attempt.ending = Ending::unbalanced;
    return attempt;
  }

  /// Continuation from the first guess at which the equation is finite, and guesses that are ever further
  /// off. Those find the far side of a fold.
  void try_harder(const Guess& guess, const std::vector<double>& edges) {
    finding_.has_left_guess = true;
    bool has_continued = finding_.attempt.ending != Ending::not_finite;
    if (has_continued) take(continue_from(finding_.guess));
    const double unit = 1 + finding_.guess.size();
    for (const double height : {0.5, -0.5, 4.0, -4.0, 32.0, -32.0, 1e3, -1e3, 1e6, -1e6}) {
      if (is_final(finding_.attempt)) return;
      const Piecewise start = fitted(problem_, edges, with_hump(problem_, guess, height * unit));
      Attempt attempt = attempt_from(start);
      if (attempt) {
        take(std::move(attempt));
      } else if (!has_continued && attempt.ending != Ending::not_finite) {
        has_continued = true;
        take(continue_from(start));
      }
    }
  }

  /// Multiplying u'' by a little more or less than 1 detunes a resonance. The two solutions are then either
  /// huge and opposite, or on both sides of a solution.
  void examine_resonance() {
    Demand demand = demand_;
    demand.tolerance = std::clamp(demand_.tolerance, 1e-9, 1e-6);
    constexpr double detuning = 1e-5;
    demand.diffusion = 1 + detuning;
    const Attempt above = adapt(engine_, problem_, finding_.guess, demand);
    if (!above && above.ending != Ending::rounding_limit) return;
    demand.diffusion = 1 - detuning;
    Attempt below = adapt(engine_, problem_, above.u.on(above.u.edges, low_degree), demand);
    if (!below && below.ending != Ending::rounding_limit) return;

    const Piecewise other = above.u.on(below.u.edges, high_degree);
    const double size = below.u.size();
    double spread = 0;
    for (Index k = 0; k < other.nodes(); ++k) {
      spread = std::max(spread, std::abs(other.unknowns[k] - below.u.unknowns[k]) / 2);
      below.u.unknowns[k] = (below.u.unknowns[k] + other.unknowns[k]) / 2;
    }
    if (spread > size / 2 && spread * detuning > 1e-14) {
      finding_.attempt.ending = Ending::resonant;
      return;
    }
    spread /= 1 + size;
    below.error = std::max(above.error, below.error) + (spread * std::max(spread, detuning));
    below.is_one_of_many = true;
    // Without a source, the solutions of interest are the others.
    if (above && below && below.error <= options_.tolerance && size > options_.tolerance)
      finding_.attempt = std::move(below);
  }

  /// Any other failure says more than that Newton's method diverged.
  void take(Attempt attempt) {
    if (attempt.ending != Ending::diverged || finding_.attempt.ending != Ending::unbalanced)
      finding_.attempt = std::move(attempt);
  }

  Attempt continue_from(Piecewise u) {
    // On the way, it is enough to know where the layers are.
    constexpr double rough = 1e-3;
    Continuation path;
    Attempt attempt;

    for (int tries = 0; path.state() == Continuation::State::running && tries < 1000; ++tries) {
      const int steps = path.has_started() ? Goal::steps_from_nearby : Goal::steps_from_afar;
      attempt = adapt(engine_, problem_, u,
                      {rough, demand_.max_nodes, 0, path.factor(), steps, 16 + (2 * u.intervals())});
      path.next(static_cast<bool>(attempt));
      if (!attempt) continue;
      ++finding_.continuation_steps;

      u = attempt.u.on(attempt.u.edges, low_degree);
    }
    if (path.state() == Continuation::State::arrived) return attempt_from(u);

    // Rounding stalls it too, but not at a solution that has all its digits.
    const bool is_fold = path.state() == Continuation::State::stalled && attempt.ending == Ending::diverged &&
                         adapt(engine_, problem_, u, {1e-9, demand_.max_nodes, 0, 1.01 * path.reached()});
    if (is_fold) attempt.place = path.reached();
    if (attempt.ending != Ending::node_limit)
      attempt.ending = is_fold ? Ending::turned_back : Ending::diverged;
    attempt.error = std::numeric_limits<double>::quiet_NaN();
    return attempt;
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
  return Search(engine, problem, options, {tolerance, max_nodes, options.check_points}).run();
}

}  // namespace tercet::detail::ode
