#include <tercet/detail/bvp/adaptation/cells.hpp>
#include <tercet/detail/bvp/discretisation/interval.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace tercet::detail::ode {
namespace {

using formula::Enclosure;
using formula::Range;

/// A table has no sample inside an interval.
Enclosure table_over(const Program& program, int variable, Range cell) {
  const TableView& table = program.tables[variable - first_table];
  const Index k = table.piece_at(cell.low + (cell.width() / 2));
  return Enclosure::line(table.on_piece(k, cell.low), table.on_piece(k, cell.high));
}

/// Encloses u, u' and u'' in cells of one interval. They are resolved there, so a few samples will do.
class SolutionEnclosure {
 public:
  SolutionEnclosure(const Piecewise& u, Index i, const Tolerance& tolerance)
      : polynomial_(u.polynomial(i)),
        start_(u.edges[i]),
        width_(u.width(i)),
        noise_(tolerance.noise(std::abs(u.values(i)[0]))) {}

  Enclosure over(int which, Range cell) {
    if (cell.low != cell_.low || cell.high != cell_.high) sample(cell);
    const Samples& values = samples_.at(which);
    const double unit = 1 / std::pow(width_, which);
    Range steps;
    Range all = Range::around({unit * values[0]});
    for (int k = 1; k <= parts; ++k) {
      steps.include(unit * (values.at(k) - values.at(k - 1)));
      all.include(unit * values.at(k));
    }
    const double bend = steps.width() / 2;
    const Range rises{parts * (steps.low - bend), parts * (steps.high + bend)};
    if (rises.holds(0)) all = {all.low - (bend / 2), all.high + (bend / 2)};
    const double error = unit * noise_ * std::pow(64, which - 1);
    return {all, rises, {{{unit * values[0], error}, {unit * values[parts], error}}}};
  }

 private:
  static constexpr int parts = 4;
  using Samples = std::array<double, parts + 1>;

  void sample(Range cell) {
    cell_ = cell;
    Samples t{};
    for (int k = 0; k <= parts; ++k) t.at(k) = ((cell.low - start_) + (cell.width() * k / parts)) / width_;
    polynomial_.evaluate(parts + 1, t.data(), samples_[0].data(), samples_[1].data(), samples_[2].data());
  }

  Interpolant polynomial_;
  double start_;
  double width_;
  double noise_;
  Range cell_;
  std::array<Samples, 3> samples_{};
};

}  // namespace

CellFinder::CellFinder(Engine& engine, const Problem& problem, const Piecewise& u, const Tolerance& tolerance)
    : problem_(problem), u_(u), tolerance_(tolerance) {
  for (const Program& program : problem.formulas) {
    if (formula::enclose(program.code, {problem.a, problem.b}).hidden > 0) rough_.push_back(&program);
  }
  if (!problem.formulas.empty()) return;
  grade_toward(engine, problem.a);
  grade_toward(engine, problem.b);
  if (problem.a < 0 && problem.b > 0) grade_toward(engine, 0);
  std::sort(graded_.begin(), graded_.end());
}

void CellFinder::grade_toward(Engine& engine, double point) {
  const Number at = sample_at(engine, problem_.equation, point, {u_.values(u_.mesh().interval_at(point))[1]});
  // Near a point of 0/0, a functor such as (1 - cos x) / x² may give nothing but rounding errors.
  const int levels = std::isfinite(at.value) ? 16 : 5;
  for (int level = 2; level <= levels; ++level) {
    const double distance = std::ldexp(problem_.b - problem_.a, -4 * level);
    if (distance > 64 * DBL_EPSILON * std::abs(point))
      graded_.insert(graded_.end(), {point - distance, point + distance});
  }
}

formula::Cells CellFinder::cells_of(Index i, const Allowance& allowed) const {
  formula::Cells cells{{u_.edges[i], u_.edges[i + 1]}};
  cells.edges.insert(cells.edges.begin() + 1, std::upper_bound(graded_.begin(), graded_.end(), u_.edges[i]),
                     std::lower_bound(graded_.begin(), graded_.end(), u_.edges[i + 1]));
  std::optional<SolutionEnclosure> solution;
  for (const Program* program : rough_) {
    const formula::Variables variables = [&](int variable, Range cell) {
      if (variable >= first_table) return table_over(*program, variable, cell);
      if (!solution) solution.emplace(u_, i, tolerance_);
      return solution->over(variable - 1, cell);
    };
    const bool is_flux = program != problem_.formulas.data();
    const double area = allowed.flux * (is_flux ? u_.width(i) : std::abs(allowed.near.weight));
    // Far smaller areas matter where the factor on u'' is small too.
    const formula::Cells finer =
        isolate_features(program->code, cells.edges, {1e-10 * area, 0, 2048}, variables);
    cells = {finer.edges, std::max(cells.doubt, finer.doubt / area)};
  }
  if (cells.edges.size() == 2) cells.edges.clear();
  return cells;
}

formula::Rounded rounded_at(const Program& program, const Points& points, Index k) {
  const double x = points.x()[k];
  const auto variables = [&](int variable, Range cell) {
    if (variable >= first_table) return table_over(program, variable, cell);
    const double value = points.argument(variable - 1)[k];
    return Enclosure::line(value, value);
  };
  return formula::enclose(program.code, {x, x}, variables).ends[0];
}

quadrature::ComputedValue computed_at(const Program& program, const Points& points, Index k) {
  const double x = points.x()[k];
  return quadrature::compute(program.code, x, [&](int variable) {
    return variable >= first_table ? table_over(program, variable, {x, x}).ends[0].value
                                   : points.argument(variable - 1)[k];
  });
}

}  // namespace tercet::detail::ode
