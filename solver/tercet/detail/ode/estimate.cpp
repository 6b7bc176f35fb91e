#include <tercet/detail/ode/element.hpp>
#include <tercet/detail/ode/estimate.hpp>
#include <tercet/detail/ode/start.hpp>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace tercet::detail::ode {
namespace {

constexpr int degree = high_degree;
using Values = Basis<degree>::Values;

double largest(const Values& values) {
  double most = 0;
  for (const double value : values) most = std::max(most, std::abs(value));
  return most;
}

/// What rounding its values can do to the derivative of a polynomial on [0, 1].
double noise_of(double size) { return 512 * DBL_EPSILON * (1 + size); }

/// The polynomial of one interval, and the errors that it is allowed.
struct Piece {
  Values u{};
  Values slope{};
  double size;
  double allowed;
  double allowed_slope;

  Piece(const Piecewise& whole, Index i, double tolerance) {
    std::copy_n(whole.values(i), degree + 1, u);
    basis<degree>().differentiate(basis<degree>().slope, u, 1 / whole.width(i), slope);
    size = largest(u);
    allowed = tolerance * (1 + size);
    allowed_slope = (tolerance * (1 + largest(slope))) + (noise_of(size) / whole.width(i));
  }

  /// By the terms that the lower degree lacks, which unlike the correction owe nothing to other intervals.
  [[nodiscard]] double local_error(double width) const {
    double tail = 0;
    for (const Values& weights : tail_weights().of_degree) {
      double coefficient = 0;
      for (int j = 1; j <= degree; ++j) coefficient += weights[j] * (u[j] - u[0]);
      tail += std::abs(coefficient);
    }
    if (tail <= 4 * DBL_EPSILON * (1 + size)) return 0;
    return tail * std::max(1 / allowed, 4 * low_degree / width / allowed_slope);
  }

  [[nodiscard]] double miss_of(const Condition& condition, int j) const {
    const Number at_end = condition_at(condition, u[j], slope[j]);
    if (at_end.value == 0) return 0;
    return std::abs(at_end.value) / ((std::abs(at_end.derivatives[by_u]) * allowed) +
                                     (std::abs(at_end.derivatives[by_slope]) * allowed_slope));
  }
};

/// The largest |change| / (1 + |u|) at the points, and where u passes through zero between them.
double relative_change(const Values& u, const Values& change) {
  double most = 0;
  for (int j = 0; j <= degree; ++j) {
    most = std::max(most, std::abs(change[j]) / (1 + std::abs(u[j])));
    if (j > 0 && (u[j - 1] < 0) != (u[j] < 0))
      most = std::max(most, std::min(std::abs(change[j - 1]), std::abs(change[j])));
  }
  return most;
}

/// The flux on each of `intervals`, as a polynomial.
std::vector<Interpolant> fluxes_on(Engine& engine, const Problem& problem, const Piecewise& u,
                                   const std::vector<Index>& intervals) {
  HostPoints memory(static_cast<Index>(intervals.size()) * (degree + 1));
  const Points points = memory.get();
  const Mesh mesh{problem.a, problem.b, u.intervals(), u.edges.data()};
  Index k = 0;
  for (const Index i : intervals) {
    const Piece piece(u, i, 0);
    for (int j = 0; j <= degree; ++j, ++k) {
      points.x()[k] = Interval::of(mesh, problem.is_periodic, i).x(basis<degree>(), j);
      points.argument(by_u)[k] = piece.u[j];
      points.argument(by_slope)[k] = piece.slope[j];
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
  Audit(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance, Index count)
      : engine_(engine),
        problem_(problem),
        u_(u),
        tolerance_(tolerance),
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
  double spacing_;
};

}  // namespace

Errors compare(const Problem& problem, const Piecewise& before, const Piecewise& after, double tolerance,
               bool floats) {
  const Index n = after.intervals();
  Errors errors;
  errors.local.resize(n);
  // A layer can be too faint to show in u, and show as a corner or as a missed condition on u'.
  const auto blame = [&](Index i, double error) {
    if (!(error <= 1) && can_split(after.edges[i], after.edges[i + 1]))
      errors.local[i] = std::fmax(errors.local[i], std::fmin(error, DBL_MAX));
  };
  Piece previous(after, n - 1, tolerance);
  for (Index i = 0; i < n; ++i) {
    const Piece piece(after, i, tolerance);
    Values change{};
    Values change_of_slope{};
    for (int j = 0; j <= degree; ++j) change[j] = piece.u[j] - before.values(i)[j];
    errors.of_u = std::max(errors.of_u, relative_change(piece.u, change));
    errors.steepest = std::max(errors.steepest, largest(piece.slope));
    if (can_split(after.edges[i], after.edges[i + 1])) {
      basis<degree>().differentiate(basis<degree>().slope, change, 1 / after.width(i), change_of_slope);
      errors.of_slope = std::max(errors.of_slope, largest(change_of_slope) / piece.allowed_slope);
      errors.local[i] = piece.local_error(after.width(i));
    }
    if (i == 0 && !problem.is_periodic) blame(0, piece.miss_of(problem.conditions[0], 0));
    if (!problem.flux && (i > 0 || (problem.is_periodic && !floats))) {
      const double corner =
          std::abs(piece.slope[0] - previous.slope[degree]) / (piece.allowed_slope + previous.allowed_slope);
      blame(i, corner);
      if (i > 0) blame(i - 1, corner);
    }
    previous = piece;
  }
  if (!problem.is_periodic && !floats) blame(n - 1, previous.miss_of(problem.conditions[1], degree));
  return errors;
}

std::optional<double> audit(Engine& engine, const Problem& problem, const Piecewise& u, double tolerance,
                            Index count, std::vector<double>& local) {
  if (count == 0) return {};
  Audit auditor(engine, problem, u, tolerance, count);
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

}  // namespace tercet::detail::ode
