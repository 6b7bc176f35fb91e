#include <tercet/detail/ode/audit.hpp>
#include <tercet/detail/ode/coefficients.hpp>
#include <tercet/detail/ode/estimate.hpp>
#include <tercet/detail/ode/interval.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <cmath>

namespace tercet::detail::ode {
namespace {

constexpr int degree = high_degree;

/// The flux on each of `intervals`, as a polynomial.
std::vector<Interpolant> fluxes_on(Engine& engine, const Problem& problem, const Piecewise& u,
                                   const std::vector<Index>& intervals) {
  HostPoints memory(static_cast<Index>(intervals.size()) * (degree + 1));
  const Points points = memory.get();
  const Mesh mesh{problem.a, problem.b, u.intervals(), u.edges.data()};
  Index k = 0;
  for (const Index i : intervals) {
    const Interpolant through = u.polynomial(i);
    for (int j = 0; j <= degree; ++j, ++k) {
      points.x()[k] = Interval::of(mesh, problem.is_periodic, i).x(basis<degree>(), j);
      points.argument(by_u)[k] = u.values(i)[j];
      points.argument(by_slope)[k] = through(u.points()[j]).slope / u.width(i);
    }
  }
  engine.sample(problem.flux, points);
  std::vector<Interpolant> fluxes;
  for (k = 0; k < points.count; k += degree + 1)
    fluxes.emplace_back(
        degree + 1, [&](int j) { return u.points()[j]; }, [&](int j) { return points.values()[k + j]; });
  return fluxes;
}

/// A change of u on an interval has about this many times its own size as a slope, in units of the interval.
constexpr double steepness = 8;

/// Checks the even points of some intervals at a time, so that they stay in the cache.
class Audit {
 public:
  Audit(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance, double diffusion,
        Index count)
      : engine_(engine),
        problem_(problem),
        u_(u),
        tolerance_(tolerance),
        diffusion_(diffusion),
        spacing_((problem.b - problem.a) / static_cast<double>(count)) {}

  /// Not if its own points are about as dense.
  [[nodiscard]] bool wants(Index i) const {
    return u_.width(i) > 4 * spacing_ && can_split(u_.edges[i], u_.edges[i + 1]);
  }
  [[nodiscard]] Index count_in(Index i) const {
    return static_cast<Index>(std::ceil(u_.width(i) / spacing_));
  }

  std::optional<double> check(const std::vector<Index>& intervals, Index count, std::vector<double>& local) {
    HostPoints memory(count);
    const Points points = memory.get();
    std::vector<double> errors(count);
    for_each_interval(intervals, [&](std::size_t place, Index first, Index each) {
      const Index i = intervals[place];
      const double per_width = 1 / u_.width(i);
      for (Index k = 0; k < each; ++k) points.x()[first + k] = place_of(k, each);
      u_.polynomial(i).evaluate(each, points.x() + first, points.argument(by_u) + first,
                                points.argument(by_slope) + first, points.argument(by_curvature) + first);
      for (Index k = first; k < first + each; ++k) {
        points.x()[k] = u_.edges[i] + (points.x()[k] * u_.width(i));
        points.argument(by_slope)[k] *= per_width;
        points.argument(by_curvature)[k] *= per_width * per_width;
      }
    });
    std::vector<double> conductivities(count, 1.0);
    if (problem_.flux) check_flux(intervals, points, errors, conductivities);
    for (Index k = 0; k < count; ++k) points.argument(by_curvature)[k] *= diffusion_;
    engine_.sample(problem_.equation, points);

    std::optional<double> fault;
    for_each_interval(intervals, [&](std::size_t place, Index first, Index each) {
      const Index i = intervals[place];
      const double rate = steepness / u_.width(i);
      for (Index k = first; k < first + each; ++k) {
        if (points.values()[k] == 0 && errors[k] == 0) continue;
        const auto weight = [&](int which) { return std::abs(points.derivatives(which)[k]); };
        const double stiffness =
            (((weight(by_curvature) * conductivities[k] * rate) + weight(by_slope)) * rate) + weight(by_u);
        const double size = std::abs(points.argument(by_u)[k]);
        const double allowed =
            (tolerance_ * (1 + size)) + noise_of(std::max(size, std::abs(u_.values(i)[0])));
        const double error = ((std::abs(points.values()[k]) / stiffness) + errors[k]) / allowed;
        if (!fault && !std::isfinite(points.values()[k] + errors[k])) fault = points.x()[k];
        local[i] = std::max(local[i], error);
      }
    });
    return fault;
  }

 private:
  /// From 0 to 1, and at no round number.
  static double place_of(Index k, Index count) {
    return (static_cast<double>(k) + 0.4812) / static_cast<double>(count);
  }

  template <class Body>
  void for_each_interval(const std::vector<Index>& intervals, const Body& body) const {
    Index first = 0;
    for (std::size_t place = 0; place < intervals.size(); first += count_in(intervals[place++]))
      body(place, first, count_in(intervals[place]));
  }

  /// Compares the flux with its polynomial, whose derivative takes the place of u''.
  void check_flux(const std::vector<Index>& intervals, const Points& points, std::vector<double>& errors,
                  std::vector<double>& conductivities) {
    const std::vector<Interpolant> fluxes = fluxes_on(engine_, problem_, u_, intervals);
    engine_.sample(problem_.flux, points);
    for_each_interval(intervals, [&](std::size_t place, Index first, Index each) {
      const double width = u_.width(intervals[place]);
      for (Index k = first; k < first + each; ++k) {
        const Jet flux = fluxes[place](place_of(k - first, each));
        conductivities[k] = std::abs(points.derivatives(by_slope)[k]);
        const double stiffness =
            (conductivities[k] * steepness / width) + std::abs(points.derivatives(by_u)[k]);
        const double miss = std::abs(points.values()[k] - flux.value);
        errors[k] = miss == 0 ? 0 : miss / stiffness;
        points.argument(by_curvature)[k] = flux.slope / width;
      }
    });
  }

  Engine& engine_;
  const Problem& problem_;
  const Piecewise& u_;
  double tolerance_;
  double diffusion_;
  double spacing_;
};

}  // namespace

std::optional<double> audit(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                            double diffusion, Index count, std::vector<double>& local) {
  if (count == 0) return {};
  Audit auditor(engine, problem, u, tolerance, diffusion, count);
  std::vector<Index> batch;
  Index points = 0;
  for (Index i = 0; i < u.intervals(); ++i) {
    if (auditor.wants(i)) {
      batch.push_back(i);
      points += auditor.count_in(i);
    }
    if (points == 0 || (points < 256 && i + 1 < u.intervals())) continue;
    if (const std::optional<double> fault = auditor.check(batch, points, local)) return fault;
    batch.clear();
    points = 0;
  }
  return {};
}

double audit_lifts(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                   std::vector<double>& local) {
  const std::vector<Coefficients> all = coefficients_near(engine, problem, u);
  double resistance = 0;
  for (Index i = 0; i < u.intervals(); ++i) {
    if (all[i].conductivity != 0) resistance += u.width(i) / std::abs(all[i].conductivity);
  }
  double most = 0;
  for (Index i = 0; i < u.intervals(); ++i) {
    const double* lifts = u.unknowns.data() + u.nodes() + (2 * i);
    const double width = u.width(i);
    // A singular end has no lift, and a solution that may never look smooth.
    if (!can_split(u.edges[i], u.edges[i + 1]) || lifts[0] == 0 || lifts[1] == 0) continue;
    const double size = std::abs(u.values(i)[0]);
    const double stiffness = std::abs(all[i].drift) + std::abs(all[i].reaction);
    const double slope = std::abs(u.values(i)[degree] - u.values(i)[0]) / width;
    // The error of the flux that it passes on, whose effect can add up from end to end.
    const double passed =
        width * std::max(std::abs(lifts[0]), std::abs(lifts[1])) / (steepness * (1 + stiffness));
    const double allowed_slope = (tolerance * slope) + (std::min(1.0, stiffness) * noise_of(size) / width);
    const double allowed = (std::abs(all[i].conductivity) * allowed_slope) +
                           (tolerance * std::min(problem.b - problem.a, 1 + size) / resistance);
    local[i] = std::max(local[i], passed / allowed);
    most = std::max(most, passed / allowed);
  }
  return most;
}

}  // namespace tercet::detail::ode
