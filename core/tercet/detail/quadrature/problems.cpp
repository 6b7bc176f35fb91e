#include <tercet/detail/quadrature/checks.hpp>
#include <tercet/detail/quadrature/problems.hpp>

#include <utility>

namespace tercet::detail::quadrature {
namespace {

Goal checked_goal(Precision precision, const Adaptive& options) {
  check_points(options);
  const double usual = precision.is_float ? 1e-5 : 1e-10;
  return {precision, checked_tolerance("absolute", options.absolute, usual),
          checked_tolerance("relative", options.relative, usual), options.initial_points / cell_points,
          options.max_evaluations};
}

}  // namespace

Problems::Problems(std::vector<double> from, std::vector<double> to, Precision precision,
                   const Adaptive& options)
    : lower(std::move(from)),
      upper(std::move(to)),
      goal(checked_goal(precision, options)),
      results(lower.size()) {
  for (Index i = 0; i < count(); ++i) check_limits(i, lower[i], upper[i]);
}

Status Problems::status() const {
  Status all;
  for (Index i = count() - 1; i >= 0; --i) {
    if (!results[i].status) all = {results[i].status.cause, all.failed_lines + 1, i};
  }
  return all;
}

}  // namespace tercet::detail::quadrature
