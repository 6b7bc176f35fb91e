#include <tercet/detail/formula/features.hpp>
#include <tercet/detail/formula/point.hpp>
#include <tercet/detail/quadrature/inspection.hpp>
#include <tercet/detail/quadrature/running_error.hpp>

#include <algorithm>
#include <cmath>

namespace tercet::detail::quadrature {
namespace {

double sliver_of(const Mesh& mesh) { return mesh.precision.sliver() * (mesh.high - mesh.low); }

/// Toward a singular point or infinity, a formula is in the end all rounding error or overflow. The integral
/// is extrapolated there, and must have room for that.
class Trimmer {
 public:
  Trimmer(const formula::Program& program, const Mesh& mesh, const std::vector<double>& edges)
      : program_(program), mesh_(mesh), edges_(edges), is_kept_(edges.size(), true) {}

  [[nodiscard]] bool keeps(Index k) const { return is_kept_[k]; }

  /// Drops the edges on one side of edge `from`, up to the first at a feature that is narrower than its
  /// distance from `centre`. Probes find the others.
  void trim(Index from, Index step, double centre) {
    for (Index k = from + step; 0 < k && k + 1 < static_cast<Index>(edges_.size()); k += step) {
      const double distance = std::abs(edges_[k] - centre);
      if (distance == 0) return;
      const double next = std::abs(edges_[k + step] - centre);
      if (std::max(distance, next) < 1.9 * std::min(distance, next)) {
        const Computed f = compute(program_, edges_[k], mesh_.precision);
        if (f.is_outside_domain ? distance > sliver_of(mesh_)
                                : std::isfinite(f.value) && f.error <= std::abs(f.value) / 1024)
          return;
      }
      is_kept_[k] = false;
    }
  }

 private:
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

}  // namespace

double expose_features(const formula::Program& program, const Goal& goal, Layout& layout) {
  const Mesh& mesh = layout.mesh();
  const Precision precision = goal.precision;
  std::vector<double> ends{mesh.low == -infinity ? std::min(-precision.farthest(), mesh.high) : mesh.low};
  for (const double x : {mesh.origin(), mesh.high == infinity ? precision.farthest() : mesh.high}) {
    if (x > ends.back()) ends.push_back(x);
  }
  const formula::Budget budget{0, 16 * precision.epsilon(), goal.max_evaluations / cell_points / 2};
  const auto [edges, doubt] = formula::isolate_features(program.code(), ends, budget);
  // However little the formula would add there, a limit may lie outside its domain by a sliver at most.
  for (const double x : {mesh.low + (4 * sliver_of(mesh)), mesh.high - (4 * sliver_of(mesh))}) {
    if (std::isfinite(x) && compute(program, x, precision).is_outside_domain) layout.add_edge(x);
  }
  layout.trust_edges();
  if (edges.size() == ends.size()) return doubt;

  const auto last = static_cast<Index>(edges.size()) - 1;
  Trimmer trimmer(program, mesh, edges);
  if (mesh.low == -infinity) trimmer.trim(0, 1, mesh.origin());
  if (mesh.high == infinity) trimmer.trim(last, -1, mesh.origin());
  for (const Index k : poles_among(edges, program, mesh)) {
    layout.add_pole(precision.rounded(edges[k]));
    layout.add_break(edges[k]);
    for (const Index step : {-1, 1}) trimmer.trim(k, step, edges[k]);
  }

  double unseen = 0;
  for (Index k = 1; k < last; ++k) {
    if (!trimmer.keeps(k)) continue;
    layout.add_edge(edges[k]);
    unseen += area_between_numbers(program, edges[k], edges[k + 1], precision);
  }
  return doubt + unseen;
}

bool loses_digits(const formula::Program& program, const Mesh& mesh, double tolerance) {
  double value = 0;
  double error = 0;
  for (const Index sevenths : {1, 3, 6}) {
    const Computed f = compute(program, mesh.edge(1 + ((mesh.cells - 2) * sevenths / 7)), mesh.precision);
    value += std::abs(f.value);
    error += f.error;
  }
  return error > tolerance * value;
}

Rounding weigh_rounding(const formula::Program& program, const std::vector<Cell>& cells,
                        Precision precision) {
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
  Rounding rounding{0, 0, true};
  double norm = 0;
  for (const Cell& cell : cells) {
    const double width = cell.high - cell.low;
    if (!is_sampled(cell) || width > support) continue;
    const double error = compute(program, cell.low + (width / 2), precision).error;
    rounding.is_all = rounding.is_all && cell.magnitude < width * error;
    rounding.bound += width * std::min(error, height);
    norm = std::hypot(norm, width * std::min(error, height));
  }
  rounding.estimate = std::min(rounding.bound, 4 * norm);
  return rounding;
}

}  // namespace tercet::detail::quadrature
