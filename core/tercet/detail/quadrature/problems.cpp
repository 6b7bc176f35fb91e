#include <tercet/detail/quadrature/checks.hpp>
#include <tercet/detail/quadrature/problems.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tercet::detail::quadrature {
namespace {

Goal checked_goal(Precision precision, const Adaptive& options) {
  check_points(options);
  check_breaks(options);
  const double usual = precision.is_float ? 1e-5 : 1e-10;
  return {precision,
          checked_tolerance("absolute", options.absolute, 0),
          checked_tolerance("relative", options.relative, usual),
          checked_tolerance("normwise", options.normwise, options.absolute ? 0 : usual),
          options.initial_points / cell_points,
          options.max_evaluations,
          options.absolute || options.relative || options.normwise};
}

}  // namespace

// The true value may be smaller than the computed one by the error.
double Goal::aim(double value, double magnitude) const {
  return (((absolute + normwise) * std::min(1.0, magnitude)) + (relative * std::abs(value))) / (1 + relative);
}

double Goal::allowed(double value, double magnitude) const {
  return (absolute + (normwise > 0 ? normwise * magnitude : 0) + (relative * std::abs(value))) /
         (1 + relative);
}

double Goal::allowed_noise(double magnitude) const { return is_stated ? 0 : std::sqrt(normwise) * magnitude; }

Problems::Problems(std::vector<double> from, std::vector<double> to, Precision precision,
                   const Adaptive& options)
    : lower(std::move(from)),
      upper(std::move(to)),
      goal(checked_goal(precision, options)),
      breaks(options.breaks),
      results(lower.size()) {
  for (Index i = 0; i < count(); ++i) check_limits(i, lower[i], upper[i]);
  std::sort(breaks.begin(), breaks.end());
}

Status Problems::status() const {
  Status all;
  for (Index i = count() - 1; i >= 0; --i) {
    if (!results[i].status) all = {results[i].status.cause, all.failed_lines + 1, i};
  }
  return all;
}

}  // namespace tercet::detail::quadrature
