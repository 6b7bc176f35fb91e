#include <tercet/detail/formula/features.hpp>
#include <tercet/detail/formula/point.hpp>
#include <tercet/detail/quadrature/inspection.hpp>
#include <tercet/detail/quadrature/running_error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tercet::detail::quadrature {
namespace {

double sliver_of(const Mesh& mesh) { return mesh.precision.sliver() * (mesh.high - mesh.low); }

/// Toward a singular point or infinity, a formula is in the end all rounding error or overflow. The integral
/// is extrapolated there, and must have room for that.
class EdgeFilter {
 public:
  EdgeFilter(const formula::Program& program, const Mesh& mesh, const std::vector<double>& edges)
      : program_(program), mesh_(mesh), edges_(edges), is_kept_(edges.size(), true) {}

  [[nodiscard]] bool keeps(Index k) const { return is_kept_[k]; }

  /// Drops the edges on one side of edge `from`, up to the first at a feature: one that is narrower than its
  /// distance from `centre`, or a scale that holds more of the integral than the next.
  void trim(Index from, Index step, double centre) {
    double area = 0;
    for (Index k = from + step; 0 < k && k + 1 < static_cast<Index>(edges_.size()); k += step) {
      const double distance = std::abs(edges_[k] - centre);
      if (distance == 0) return;
      const double last_area = std::exchange(area, area_at(k, centre));
      if (4 * area < last_area) {
        restore(k - step, from, centre, last_area);
        return;
      }
      const double next = std::abs(edges_[k + step] - centre);
      if (std::max(distance, next) < 1.9 * std::min(distance, next) &&
          shows_something(edges_[k], edges_[k + step], distance))
        return;
      is_kept_[k] = false;
      if (edges_[k + step] == centre && area > 0) restore(k, from, centre, area);
    }
  }

 private:
  /// The integral of |f| over a factor of e in the distance from `centre`, or NaN if rounding hides it.
  [[nodiscard]] double area_at(Index k, double centre) const {
    const ComputedValue f = compute(program_, edges_[k], mesh_.precision);
    return f.is_significant() ? std::abs(f.value * (edges_[k] - centre)) : not_a_number;
  }

  /// Keeps the edges of a `peak` beyond the mesh, and of its flank toward `end` until that is negligible.
  void restore(Index peak, Index end, double centre, double area) {
    for (Index k = peak; k != end && std::abs(edges_[k] - centre) > mesh_.reach(); k += end < peak ? -1 : 1) {
      is_kept_[k] = true;
      if (!(area_at(k, centre) > mesh_.precision.epsilon() * area)) return;
    }
  }

  /// Whether the formula is more than rounding error somewhere in a cell, which a few samples tell.
  [[nodiscard]] bool shows_something(double from, double to, double distance) const {
    for (int eighths = 0; eighths <= 8; ++eighths) {
      const double x = from + ((to - from) / 8 * eighths);
      const ComputedValue f = compute(program_, x, mesh_.precision);
      if (f.is_outside_domain ? distance > sliver_of(mesh_)
                              : f.is_significant() && f.value != 0 && !leads_to_overflow(x, f.value))
        return true;
    }
    return false;
  }

  /// The edges that lead up to an overflow beyond the horizon mark no feature.
  [[nodiscard]] bool leads_to_overflow(double x, double value) const {
    if (std::abs(x) < mesh_.precision.horizon()) return false;
    const ComputedValue beyond = compute(program_, 16 * x, mesh_.precision);
    return beyond.is_spoilt() && (std::isnan(beyond.value) || beyond.lost() > std::abs(value) / 0x1p20);
  }

  const formula::Program& program_;
  const Mesh& mesh_;
  const std::vector<double>& edges_;
  std::vector<bool> is_kept_;
};

/// The edges where the formula is not finite, if that is at zero or a limit, or at neither of their
/// neighbours.
std::vector<Index> poles_among(const std::vector<double>& edges, const formula::Program& program,
                               const Mesh& mesh) {
  const auto last = static_cast<Index>(edges.size()) - 1;
  const auto is_finite = [&](Index k) {
    return std::isfinite(formula::value_at<double>(program.code(), &edges[k]));
  };
  std::vector<Index> poles;
  for (Index k = 0; k <= last; ++k) {
    if (is_finite(k)) continue;
    const bool is_anchor = edges[k] == mesh.low || edges[k] == mesh.origin() || edges[k] == mesh.high;
    if (is_anchor || (0 < k && k < last && is_finite(k - 1) && is_finite(k + 1))) poles.push_back(k);
  }
  return poles;
}

/// What lies in a cell between two neighbouring floats, where a kernel cannot see it.
double area_between_numbers(const formula::Program& program, double low, double high, Precision precision) {
  if (!precision.is_float || high - low > precision.grain(high)) return 0;
  const double middle = (low / 2) + (high / 2);
  const double missed =
      formula::value_at<double>(program.code(), &middle) - compute(program, middle, precision).value;
  return std::isfinite(missed) ? std::abs(missed) * (high - low) : 0;
}

/// Whether a pole among a few neighbouring numbers is as strong as 1 / x. No sample can show it whole.
bool hides_divergence(const formula::Program& program, double low, double high) {
  constexpr Precision precision{false};
  const double grain = precision.grain(high);
  if (high - low > 64 * grain ||
      formula::enclose(program.code(), {low - (4 * grain), high + (4 * grain)}).values.magnitude() < infinity)
    return false;
  const auto diverges = [&](double step) {
    const ComputedValue near = compute(program, low + (0x1p16 * step), precision);
    const ComputedValue middle = compute(program, low + (0x1p20 * step), precision);
    const ComputedValue far = compute(program, low + (0x1p24 * step), precision);
    const double rise = std::abs(near.value - middle.value);
    return rise > 64 * (near.error + middle.error) && rise > 15.8 * std::abs(middle.value - far.value);
  };
  return diverges(grain) || diverges(-grain);
}

/// How far from the origin in a `direction` the formula is free of values that an overflow has made up, as
/// 1 - x / sqrt(1 + x^2) is 1 far out.
double sound_range(const formula::Program& program, const Mesh& mesh, double direction) {
  double range = mesh.precision.farthest();
  for (int octave = std::ilogb(range); octave > std::ilogb(mesh.precision.horizon()); octave -= 16) {
    const double distance = std::ldexp(1.0, octave);
    const ComputedValue f = compute(program, mesh.origin() + (direction * distance), mesh.precision);
    if (std::isnan(f.value)) continue;
    if (f.value == 0 || f.lost() <= std::abs(f.value) / 1024) break;
    range = std::max(distance / 0x1p16, mesh.precision.horizon());
  }
  return range;
}

/// Whether the formula exceeds its rounding errors on some scale, seen from zero or a limit.
bool is_significant_on_some_scale(const formula::Program& program, const Mesh& mesh) {
  const Precision precision = mesh.precision;
  for (const double anchor : {mesh.low, mesh.origin(), mesh.high}) {
    if (std::isinf(anchor)) continue;
    for (int octave = std::ilogb(precision.grain(anchor)); octave < std::ilogb(precision.farthest());
         octave += 4) {
      const double distance = std::ldexp(1.2360679, octave);
      for (const double x : {anchor - distance, anchor + distance}) {
        if (x <= mesh.low || x >= mesh.high) continue;
        const ComputedValue f = compute(program, x, precision);
        if (f.value != 0 && f.is_significant()) return true;
      }
    }
  }
  return false;
}

}  // namespace

FormulaHazards expose_features(const formula::Program& program, const Goal& goal, Layout& layout) {
  const Mesh& mesh = layout.mesh();
  const Precision precision = goal.precision;
  std::vector<double> ends{mesh.low == -infinity ? std::min(-precision.farthest(), mesh.high) : mesh.low};
  for (const double x : {mesh.origin(), mesh.high == infinity ? precision.farthest() : mesh.high}) {
    if (x > ends.back()) ends.push_back(x);
  }
  const double negligible = std::max(16 * precision.epsilon(), std::min(goal.relative, goal.normwise) / 1024);
  const formula::Budget budget{0, negligible, goal.max_evaluations / cell_points / 2};
  const formula::Cells cells = formula::isolate_features(program.code(), ends, budget);
  const std::vector<double>& edges = cells.edges;
  // However little the formula would add there, a limit may lie outside its domain by a sliver at most.
  for (const double x : {mesh.low + (4 * sliver_of(mesh)), mesh.high - (4 * sliver_of(mesh))}) {
    if (std::isfinite(x) && compute(program, x, precision).is_outside_domain) layout.add_edge(x);
  }
  layout.trust_edges();
  if (mesh.low == -infinity) layout.limit_probes(-1, sound_range(program, mesh, -1));
  if (mesh.high == infinity) layout.limit_probes(1, sound_range(program, mesh, 1));
  FormulaHazards hazards{cells.doubt, std::nullopt, std::any_of(edges.begin(), edges.end(), [&](double x) {
                           return compute(program, x, precision).is_spoilt();
                         })};
  if (edges.size() == ends.size()) return hazards;

  const auto last = static_cast<Index>(edges.size()) - 1;
  EdgeFilter filter(program, mesh, edges);
  if (mesh.low == -infinity) filter.trim(0, 1, mesh.origin());
  if (mesh.high == infinity) filter.trim(last, -1, mesh.origin());
  const std::vector<Index> poles = poles_among(edges, program, mesh);
  for (const Index k : poles) {
    layout.add_pole(precision.rounded(edges[k]));
    layout.add_break(edges[k]);
    for (const Index step : {-1, 1}) filter.trim(k, step, edges[k]);
  }

  // A pole that lies on a number is judged by its tail.
  const auto is_by_a_pole = [&](double x) {
    return std::any_of(poles.begin(), poles.end(),
                       [&](Index k) { return std::abs(edges[k] - x) < precision.tail_width(x); });
  };
  for (Index k = 1; k < last; ++k) {
    if (!filter.keeps(k)) continue;
    layout.add_edge(edges[k]);
    if (hides_divergence(program, edges[k], edges[k + 1]) && !is_by_a_pole(edges[k])) hazards.pole = edges[k];
    hazards.doubt += area_between_numbers(program, edges[k], edges[k + 1], precision);
  }
  if (hazards.pole) hazards.doubt = infinity;
  return hazards;
}

bool loses_digits(const formula::Program& program, const Mesh& mesh, double tolerance) {
  double value = 0;
  double error = 0;
  for (const Index sevenths : {1, 3, 6}) {
    const ComputedValue f =
        compute(program, mesh.edge(1 + ((mesh.cells - 2) * sevenths / 7)), mesh.precision);
    value += std::abs(f.value);
    error += f.error;
  }
  return error > tolerance * value;
}

Rounding weigh_rounding(const formula::Program& program, const std::vector<Cell>& cells, const Mesh& mesh) {
  const Precision precision = mesh.precision;
  const auto is_sampled = [](const Cell& cell) {
    return cell.low < cell.high && !cell.is_unbounded() && cell.method < Method::power_law && !cell.has_gap;
  };
  // The errors have no bound beside a point of 0/0, nor their integral toward infinity, but the function has.
  double height = 0;
  double support = 0;
  for (const Cell& cell : cells) {
    if (!is_sampled(cell) || cell.magnitude == 0) continue;
    height = std::max(height, cell.magnitude / (cell.high - cell.low));
    support += cell.high - cell.low;
  }
  if (support == 0) height = support = precision.farthest();
  Rounding rounding{0, 0, 0, true};
  double bias = 0;
  double norm = 0;
  for (const Cell& cell : cells) {
    const double width = cell.high - cell.low;
    if (!is_sampled(cell) || width > support) continue;
    // At a round number, many operations are exact.
    const ComputedValue left = compute(program, cell.low + (0.2763932 * width), precision);
    const ComputedValue right = compute(program, cell.low + (0.7236068 * width), precision);
    rounding.is_all = rounding.is_all && cell.magnitude < width * std::max(left.error, right.error) &&
                      !left.hides_a_value() && !right.hides_a_value();
    const double area = width * std::min(left.actual_error() + right.actual_error(), height);
    rounding.sum += area;
    bias += std::clamp(
        width * (std::isfinite(left.correction + right.correction) ? left.correction + right.correction : 0),
        -area, area);
    // Noise leaves a cell unresolved, which raises its error by up to a factor of a thousand.
    const double caution = std::clamp(1e3 * area / std::max(cell.magnitude, precision.least()), 1.0, 1e3);
    if (cell.is_open && cell.error <= 8 * caution * area) rounding.explained += cell.error;
    norm = std::hypot(norm, area);
  }
  rounding.estimate = std::min(rounding.sum, (4 * norm) + std::abs(bias));
  rounding.is_all = rounding.is_all && !is_significant_on_some_scale(program, mesh);
  return rounding;
}

}  // namespace tercet::detail::quadrature
