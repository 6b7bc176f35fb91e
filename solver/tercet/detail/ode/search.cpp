#include <tercet/detail/ode/estimate.hpp>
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
    breaks = inner_breaks(problem_, breaks);

    finding_.guess = first_mesh(problem_, breaks, guess);
    finding_.attempt = attempt_from(finding_.guess);
    if (!problem_.is_linear && !is_final(finding_.attempt)) try_harder(guess, breaks);
    Attempt& attempt = finding_.attempt;
    if (attempt.ending == Ending::not_finite && std::isnan(attempt.place)) {
      std::vector<double> unused(attempt.u.intervals());
      attempt.place = audit(engine_, problem_, attempt.u.on(attempt.u.edges, high_degree), 1,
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
    Attempt attempt = adapt(engine_, problem_, start, demand);
    const bool is_resolved = attempt || attempt.ending == Ending::rounding_limit;
    if (is_resolved && attempt.imbalance > std::max(options_.tolerance, attempt.error))
      attempt.ending = Ending::unbalanced;
    return attempt;
  }

  /// Continuation from the first guess at which the equation is finite, and guesses that are ever further
  /// off. Those find the far side of a fold.
  void try_harder(const Guess& guess, const std::vector<double>& breaks) {
    finding_.has_left_guess = true;
    bool has_continued = finding_.attempt.ending != Ending::not_finite;
    if (has_continued) take(continue_from(finding_.guess));
    const double unit = 1 + finding_.guess.size();
    for (const double height : {0.5, -0.5, 4.0, -4.0, 32.0, -32.0, 1e3, -1e3, 1e6, -1e6}) {
      if (is_final(finding_.attempt)) return;
      const Piecewise start = first_mesh(problem_, breaks, with_hump(problem_, guess, height * unit));
      Attempt attempt = attempt_from(start);
      if (attempt) {
        take(std::move(attempt));
      } else if (!has_continued && attempt.ending != Ending::not_finite) {
        has_continued = true;
        take(continue_from(start));
      }
    }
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
    double sensitivity = 0;
    for (int tries = 0; path.state() == Continuation::State::running && tries < 1000; ++tries) {
      const int steps = path.has_started() ? Goal::steps_from_nearby : Goal::steps_from_afar;
      attempt = adapt(engine_, problem_, u,
                      {rough, demand_.max_nodes, 0, path.factor(), steps, 16 + (2 * u.intervals())});
      path.next(static_cast<bool>(attempt));
      if (!attempt) continue;
      ++finding_.continuation_steps;
      sensitivity = attempt.sensitivity;
      u = attempt.u.on(attempt.u.edges, low_degree);
    }
    if (path.state() == Continuation::State::arrived) return attempt_from(u);

    // Rounding stalls it too, but not at a solution that is well conditioned.
    const bool is_fold = path.state() == Continuation::State::stalled && attempt.ending == Ending::diverged &&
                         sensitivity < 1e-9;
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
