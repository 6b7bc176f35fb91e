#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/messages.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>

namespace tercet::detail::ode {
namespace {

using EndValues = std::array<double, 2>;

/// Moves a line's `values` by Newton's steps for each condition in turn. Returns the last move, which is
/// small if both conditions are met.
double fit_line(const Problem& problem, EndValues& values) {
  const double length = problem.b - problem.a;
  double miss = 1;
  for (int sweep = 0; sweep < 100 && miss > 1e-12; ++sweep) {
    miss = 0;
    for (int side = 0; side < 2; ++side) {
      const Number condition =
          condition_at(problem.conditions.at(side), values.at(side), (values[1] - values[0]) / length);
      if (condition.value == 0) continue;
      EndValues gradient{-condition.derivatives[by_slope] / length, condition.derivatives[by_slope] / length};
      gradient.at(side) += condition.derivatives[by_u];
      const double steepness = std::hypot(gradient[0], gradient[1]);
      const double distance = condition.value / steepness;
      if (!std::isfinite(distance * steepness)) return std::numeric_limits<double>::infinity();
      const double size = 1 + std::abs(values[0]) + std::abs(values[1]);
      const double move = std::clamp(distance, -2 * size, 2 * size);
      for (int k = 0; k < 2; ++k) values.at(k) -= move * (gradient.at(k) / steepness);
      miss = std::max(miss, std::abs(distance) / size);
    }
  }
  return miss;
}

/// The value at which a condition holds for a level line, if there is one near 0 or 1.
std::optional<double> level_of(const Condition& condition) {
  for (double u : {0.0, 1.0}) {
    for (int step = 0; step < 100 && std::isfinite(u); ++step) {
      const Number at = condition_at(condition, u, 0);
      if (at.derivatives[by_u] == 0) break;
      const double size = 1 + std::abs(u);
      const double distance = at.value / at.derivatives[by_u];
      if (std::abs(distance) <= 1e-12 * size) return u;
      u -= std::clamp(distance, -2 * size, 2 * size);
    }
  }
  return {};
}

/// A stretch of x in which the flux changes by more than it does nearby.
struct Bracket {
  std::array<double, 2> x;
  std::array<double, 2> flux;
  double first_change;

  [[nodiscard]] double change() const { return std::abs(flux[1] - flux[0]); }
  [[nodiscard]] double middle() const { return x[0] + ((x[1] - x[0]) / 2); }
};

/// The flux at u' = 1.
template <class Place>
std::vector<double> sample_flux(Engine& engine, const Problem& problem, const Guess& guess, Index count,
                                const Place& place) {
  HostPoints memory(count);
  const Points points = memory.get();
  const double u = guess(problem.a + ((problem.b - problem.a) / 2));
  for (Index i = 0; i < count; ++i) {
    points.x()[i] = place(i);
    points.argument(by_u)[i] = u;
    points.argument(by_slope)[i] = 1;
  }
  engine.sample(problem.flux, points);
  return {points.values(), points.values() + count};
}

}  // namespace

Guess straight_line(const Problem& problem) {
  if (problem.is_periodic) return [](double /*x*/) { return 0.0; };
  // Starting level finds the root that is meant by a condition such as u' = u^4 - 300^4.
  const std::optional<double> left = level_of(problem.conditions[0]);
  const std::optional<double> right = level_of(problem.conditions[1]);
  const EndValues level{left.value_or(right.value_or(0)), right.value_or(left.value_or(0))};
  EndValues best = level;
  double least_miss = std::numeric_limits<double>::infinity();
  for (EndValues values : {level, EndValues{1, 1}, EndValues{0.5, 2}, EndValues{-0.5, -2}}) {
    if (least_miss <= 1e-6) break;
    const double miss = fit_line(problem, values);
    if (!(miss < least_miss / 10)) continue;
    least_miss = miss;
    best = values;
  }
  return [best, a = problem.a, b = problem.b](double x) {
    return best[0] + ((best[1] - best[0]) * ((x - a) / (b - a)));
  };
}

Guess with_hump(const Problem& problem, const Guess& guess, double height) {
  return [guess, height, a = problem.a, b = problem.b, left = gives_value(problem, 0, guess(problem.a)),
          right = gives_value(problem, 1, guess(problem.b))](double x) {
    const double t = (x - a) / (b - a);
    return guess(x) + (height * (left ? 2 * t : 1) * (right ? 2 * (1 - t) : 1));
  };
}

std::vector<double> jumps_of_flux(Engine& engine, const Problem& problem, const Guess& guess, Index cells) {
  if (!problem.flux || cells < 2) return {};
  const Mesh even{problem.a, problem.b, cells};
  const std::vector<double> flux =
      sample_flux(engine, problem, guess, cells + 1, [&](Index i) { return even.edge(i); });
  const auto change = [&](Index i) {
    return 0 <= i && i < cells ? std::abs(flux[i + 1] - flux[i]) : std::numeric_limits<double>::infinity();
  };
  std::vector<Bracket> open;
  for (Index i = 0; i < cells; ++i) {
    if (change(i) > (2 * std::min(change(i - 1), change(i + 1))) + (1e-10 * std::abs(flux[i])))
      open.push_back({{even.edge(i), even.edge(i + 1)}, {flux[i], flux[i + 1]}, change(i)});
  }
  // Each keeps the half that changes more. Only at a jump does that change stay large.
  for (int halving = 0; halving < 64 && !open.empty(); ++halving) {
    const std::vector<double> middles = sample_flux(engine, problem, guess, static_cast<Index>(open.size()),
                                                    [&](Index k) { return open[k].middle(); });
    for (std::size_t k = 0; k < open.size(); ++k) {
      Bracket& bracket = open[k];
      const int side =
          std::abs(middles[k] - bracket.flux[0]) > std::abs(middles[k] - bracket.flux[1]) ? 1 : 0;
      bracket.x.at(side) = bracket.middle();
      bracket.flux.at(side) = middles[k];
    }
    const auto is_smooth = [](const Bracket& bracket) {
      const double kept = bracket.change() / bracket.first_change;
      return !std::isfinite(kept) || kept < 0.25 || kept > 4;
    };
    open.erase(std::remove_if(open.begin(), open.end(), is_smooth), open.end());
  }
  std::vector<double> jumps(open.size());
  std::transform(open.begin(), open.end(), jumps.begin(),
                 [](const Bracket& bracket) { return bracket.x[1]; });
  return jumps;
}

std::vector<double> inner_breaks(const Problem& problem, std::vector<double> points) {
  const double least = DBL_EPSILON * (problem.b - problem.a);
  const auto are_apart = [least](double start, double end) {
    return end - start > least && can_split(start, end);
  };
  std::sort(points.begin(), points.end());
  std::vector<double> inner;
  for (const double x : points) {
    if (are_apart(inner.empty() ? problem.a : inner.back(), x) && are_apart(x, problem.b)) inner.push_back(x);
  }
  return inner;
}

// The first edges are uneven on purpose. Round problems would else put one on a singular point, or make an
// interval exactly half a wave long.
std::vector<double> first_edges(const Problem& problem, std::vector<double> breaks) {
  constexpr double intervals = 8;
  breaks.push_back(problem.b);
  std::vector<double> edges{problem.a};
  for (const double end : breaks) {
    const double start = edges.back();
    const double share = (end - start) / (problem.b - problem.a);
    const int count = can_split(start, end) ? static_cast<int>(std::lround(intervals * share)) : 1;
    for (int k = 1; k < count; ++k)
      edges.push_back(start + ((end - start) * (k + (0.1 * std::sin(k))) / count));
    edges.push_back(end);
  }
  return edges;
}

Piecewise fitted(const Problem& problem, std::vector<double> edges, const Guess& guess) {
  const auto value = [&](Index i, double t) {
    const double x = t == 1 ? edges[i + 1] : edges[i] + (t * (edges[i + 1] - edges[i]));
    double u = guess(x);
    // As sin(x)/x at 0.
    if (std::isnan(u) && (x == problem.a || x == problem.b))
      u = guess(x + (1e-9 * (edges[i + 1] - edges[i]) * (1 - (2 * t))));
    if (!std::isfinite(u))
      throw std::invalid_argument("tercet::bvp::solve: the guess is not finite at x = " + text_of(x));
    return u;
  };
  for (int halving = 0;; ++halving) {
    Piecewise u = Piecewise::of(edges, low_degree, value);
    std::vector<int> parts(u.intervals(), 1);
    const double allowed = 1e-3 * (1 + u.size());
    for (Index i = 0; i < u.intervals() && halving < 8 && !problem.is_linear; ++i) {
      const Interpolant through = u.polynomial(i);
      const auto misses = [&](double t) { return std::abs(through(t).value - value(i, t)) > allowed; };
      if ((misses(0.13) || misses(0.5) || misses(0.7)) && can_split(edges[i], edges[i + 1])) parts[i] = 2;
    }
    edges = split(edges, parts);
    if (edges.size() > u.edges.size()) continue;
    if (problem.is_periodic) u.unknowns[u.nodes() - 1] = u.unknowns[0];
    return u;
  }
}

std::vector<double> split(const std::vector<double>& edges, const std::vector<int>& parts) {
  std::vector<double> finer{edges[0]};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (int k = 1; k < parts[i]; ++k) finer.push_back(edges[i] + ((edges[i + 1] - edges[i]) * k / parts[i]));
    finer.push_back(edges[i + 1]);
  }
  return finer;
}

bool can_split(double start, double end) {
  return end - start > std::max(1024 * DBL_EPSILON * std::max(std::abs(start), std::abs(end)), 1e-100);
}

}  // namespace tercet::detail::ode
