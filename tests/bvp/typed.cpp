#include "bvp/typed.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace bvp_test {
namespace {

template <class... Grid>
Solution run(const Typed& problem, const bvp::Tables& tables, const bvp::Options& options,
             const Grid&... grid) {
  const bvp::FormulaEquation equation(problem.equation, {}, tables);
  if (problem.left.empty())
    return on_host(bvp::solve(Exec(), equation, bvp::Periodic{problem.a, problem.b}, grid..., options));
  const bvp::Ends ends{problem.a, problem.b, bvp::FormulaCondition(problem.left, problem.a),
                       bvp::FormulaCondition(problem.right, problem.b)};
  return on_host(bvp::solve(Exec(), equation, ends, grid..., options));
}

}  // namespace

Solution Typed::solve(const bvp::Options& options, const bvp::Tables& tables) const {
  return run(*this, tables, options);
}

Solution Typed::solve_on(Index intervals, int order, bvp::Options options) const {
  options.order = order;
  return run(*this, {}, options, intervals);
}

Solution Typed::solve_on(const std::vector<double>& nodes, int order) const {
  bvp::Options options;
  options.order = order;
  return run(*this, {}, options, view_of(nodes));
}

double Typed::error_of(const Solution& solution) const {
  // The solution does not get to choose a larger scale.
  const double scale = std::min(solution.scale, largest_of(solution));
  return problems::error_of(solution.u, solution.u, tercet::Formula(exact, {"x"}).kernel(),
                            solution.nodes > 100'000 ? 0 : 2, std::max(scale, DBL_MIN));
}

double Typed::slope_error_of(const Solution& solution) const {
  const auto formula = tercet::Formula(exact, {"x"}).kernel();
  return problems::error_of(
      solution.u, [&](double x) { return solution.u.derivative(x); },
      [&](double x) { return formula(tercet::Dual<double>::variable(x)).derivatives[0]; });
}

std::ostream& operator<<(std::ostream& out, const Typed& problem) {
  return out << "--ode \"" << problem.equation << "\" --on " << problem.a << ',' << problem.b << " --left \""
             << problem.left << "\" --right \"" << problem.right << "\" --exact \"" << problem.exact << '"';
}

double largest_of(const Solution& solution) {
  double largest = 0;
  for (Index i = 0; i < solution.u.size(); ++i) largest = std::max(largest, std::abs(solution.u.value(i)));
  return largest;
}

testing::AssertionResult is_solved(const Typed& problem, double tolerance) {
  const Solution solution = problem.solve({tolerance});
  const double error = problem.error_of(solution);
  if (error <= tolerance && solution.error_estimate <= tolerance &&
      error <= (10 * solution.error_estimate) + 1e-14)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << problem.equation << ": error " << error << ", estimate "
                                     << solution.error_estimate << "; " << solution.message;
}

testing::AssertionResult fails(const Solution& solution, Cause cause, const std::string& advice) {
  if (!solution && solution.status.cause == cause && solution.u.size() == 0 &&
      solution.message.find(advice) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << to_string(solution.status.cause) << ": " << solution.message;
}

bvp::Options with_guess(const std::string& formula) {
  bvp::Options options;
  options.guess = [guess = tercet::Formula(formula, {"x"})](double x) { return guess.value({x}); };
  return options;
}

Kokkos::View<double*> view_of(const std::vector<double>& values) {
  const Kokkos::View<double*> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const double*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

std::vector<double> uneven_nodes(double a, double b, int intervals) {
  std::vector<double> nodes(intervals + 1, b);
  for (int i = 0; i < intervals; ++i) {
    const double t = (i + (i % 2 == 1 ? 0.3 : 0)) / intervals;
    nodes[i] = a + ((b - a) * t * (1 + t) / 2);
  }
  return nodes;
}

}  // namespace bvp_test
