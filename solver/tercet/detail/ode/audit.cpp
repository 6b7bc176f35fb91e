#include <tercet/detail/ode/audit.hpp>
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
  for (k = 0; k < points.count; k += degree + 1) fluxes.push_back(u.through(points.values() + k));
  return fluxes;
}

/// A change of u on an interval has about this many times its own size as a slope, in units of the interval.
constexpr double steepness = 8;

/// Checks some intervals at a time, so that their points stay in the cache.
class Audit {
 public:
  Audit(Engine& engine, const Problem& problem, const Piecewise& u, const Scrutiny& scrutiny)
      : engine_(engine), problem_(problem), u_(u), scrutiny_(scrutiny), suspect_(problem.suspects.begin()) {}

  /// Intervals are added from left to right.
  void add(Index i) {
    const double start = u_.edges[i];
    const double width = u_.width(i);
    // Even points, at no round number, unless the interval's own are about as dense.
    const double share = width / (problem_.b - problem_.a) * static_cast<double>(scrutiny_.points);
    const Index even = share > 4 ? static_cast<Index>(std::ceil(share)) : 0;
    const auto first = static_cast<Index>(x_.size());
    const double step = width / static_cast<double>(std::max<Index>(even, 1));
    x_.resize(first + even);
    for (Index k = 0; k < even; ++k) x_[first + k] = start + ((static_cast<double>(k) + 0.4812) * step);
    for (; suspect_ != problem_.suspects.end() && *suspect_ < u_.edges[i + 1]; ++suspect_) {
      if (*suspect_ > start && width > 1e-12 * (problem_.b - problem_.a)) x_.push_back(*suspect_);
    }
    if (size() > first && can_split(start, u_.edges[i + 1])) {
      spans_.push_back({i, first, first + even, size()});
    } else {
      x_.resize(first);
    }
  }

  [[nodiscard]] Index size() const { return static_cast<Index>(x_.size()); }

  /// Checks the points that have been added, and forgets them.
  std::optional<double> check(std::vector<double>& local) {
    memory_.resize(Points::words * size());
    const Points points{memory_.data(), size()};
    errors_.assign(size(), 0);
    conductivities_.assign(size(), 1);
    for (const Span& span : spans_) place(span, points);
    if (problem_.flux) check_flux(points);
    for (Index k = 0; k < size(); ++k) points.argument(by_curvature)[k] *= scrutiny_.diffusion;
    engine_.sample(problem_.equation, points);

    for (const Span& span : spans_) {
      for (Index k = span.first; k < span.end; ++k) {
        // A suspect may well be a singular point.
        if (std::isfinite(points.values()[k] + errors_[k])) {
          local[span.interval] = std::max(local[span.interval], error_at(span.interval, points, k));
        } else if (k < span.first_suspect) {
          return x_[k];
        }
      }
    }
    x_.clear();
    spans_.clear();
    return {};
  }

 private:
  /// The points of an interval.
  struct Span {
    Index interval;
    Index first;
    Index first_suspect;
    Index end;
  };

  void place(const Span& span, const Points& points) const {
    const double per_width = 1 / u_.width(span.interval);
    for (Index k = span.first; k < span.end; ++k)
      points.x()[k] = (x_[k] - u_.edges[span.interval]) * per_width;
    u_.polynomial(span.interval)
        .evaluate(span.end - span.first, points.x() + span.first, points.argument(by_u) + span.first,
                  points.argument(by_slope) + span.first, points.argument(by_curvature) + span.first);
    for (Index k = span.first; k < span.end; ++k) {
      points.x()[k] = x_[k];
      points.argument(by_slope)[k] *= per_width;
      points.argument(by_curvature)[k] *= per_width * per_width;
    }
  }

  /// Compares the flux with its polynomial, whose derivative takes the place of u''.
  void check_flux(const Points& points) {
    std::vector<Index> intervals(spans_.size());
    std::transform(spans_.begin(), spans_.end(), intervals.begin(),
                   [](const Span& span) { return span.interval; });
    const std::vector<Interpolant> fluxes = fluxes_on(engine_, problem_, u_, intervals);
    engine_.sample(problem_.flux, points);
    for (std::size_t s = 0; s < spans_.size(); ++s) {
      const double width = u_.width(intervals[s]);
      for (Index k = spans_[s].first; k < spans_[s].end; ++k) {
        const Jet flux = fluxes[s]((x_[k] - u_.edges[intervals[s]]) / width);
        conductivities_[k] = std::abs(points.derivatives(by_slope)[k]);
        const double stiffness =
            (conductivities_[k] * steepness / width) + std::abs(points.derivatives(by_u)[k]);
        const double miss = std::abs(points.values()[k] - flux.value);
        errors_[k] = miss == 0 ? 0 : miss / stiffness;
        points.argument(by_curvature)[k] = flux.slope / width;
      }
    }
  }

  /// About the change of u in interval `i` that would mend point `k`, as a multiple of what is allowed.
  [[nodiscard]] double error_at(Index i, const Points& points, Index k) const {
    if (points.values()[k] == 0 && errors_[k] == 0) return 0;
    const double rate = steepness / u_.width(i);
    const auto weight = [&](int which) { return std::abs(points.derivatives(which)[k]); };
    const double stiffness =
        (((weight(by_curvature) * conductivities_[k] * rate) + weight(by_slope)) * rate) + weight(by_u);
    const double size = std::abs(points.argument(by_u)[k]);
    const double allowed =
        (scrutiny_.tolerance * (1 + size)) + noise_of(std::max(size, std::abs(u_.values(i)[0])));
    return ((std::abs(points.values()[k]) / stiffness) + errors_[k]) / allowed;
  }

  Engine& engine_;
  const Problem& problem_;
  const Piecewise& u_;
  const Scrutiny& scrutiny_;
  std::vector<double>::const_iterator suspect_;
  std::vector<Span> spans_;
  std::vector<double> x_;
  std::vector<double> errors_;  ///< Those that the flux shows.
  std::vector<double> conductivities_;
  std::vector<double> memory_;
};

}  // namespace

std::optional<double> audit(Engine& engine, const Problem& problem, const Piecewise& u,
                            const Scrutiny& scrutiny, std::vector<double>& local) {
  if (scrutiny.points == 0) return {};
  Audit auditor(engine, problem, u, scrutiny);
  for (Index i = 0; i < u.intervals(); ++i) {
    auditor.add(i);
    if (auditor.size() == 0 || (auditor.size() < 256 && i + 1 < u.intervals())) continue;
    if (const std::optional<double> fault = auditor.check(local)) return fault;
  }
  return {};
}

}  // namespace tercet::detail::ode
