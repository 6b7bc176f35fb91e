#include <tercet/detail/quadrature/checks.hpp>

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace tercet::detail::quadrature {
namespace {

constexpr const char* integrate = "tercet::integrate";

template <class... Parts>
[[noreturn]] void refuse(const char* call, const Parts&... parts) {
  std::ostringstream message;
  ((message << call << ": ") << ... << parts);
  throw std::invalid_argument(message.str());
}

}  // namespace

void check_rule(double a, double b, const Rule& rule) {
  if (!std::isfinite(a) || !std::isfinite(b)) {
    refuse(integrate, "the limits are ", a, " and ", b, ", but a composite rule needs finite ones");
  }
  const int points = rule.kind == RuleKind::gauss_legendre ? rule.points : 1;
  if (points < 1) refuse(integrate, "a panel has ", points, " points, but needs at least 1");
  // A double counts them exactly.
  const Index most = (Index{1} << 53) / points;
  if (rule.panels < 1 || rule.panels > most) {
    refuse(integrate, "there are ", rule.panels, " panels, but must be from 1 to ", most);
  }
}

double checked_tolerance(const char* name, std::optional<double> tolerance, double otherwise) {
  const double value = tolerance.value_or(otherwise);
  if (value < 0 || !std::isfinite(value)) {
    refuse(integrate, "the ", name, " tolerance is ", value, ", but must be finite and at least 0");
  }
  return value;
}

void check_points(const Adaptive& options) {
  // Four cells: a bounded and an unbounded one on each side of zero.
  constexpr Index least = 100;
  if (options.initial_points < least || options.initial_points > options.max_evaluations) {
    refuse(integrate, "initial_points is ", options.initial_points, ", but must be from ", least,
           " to max_evaluations, which is ", options.max_evaluations);
  }
}

void check_breaks(const Adaptive& options) {
  for (const double x : options.breaks) {
    if (std::isnan(x)) refuse(integrate, "a break is ", x, ", but must be a number");
  }
}

void check_limits(Index which, double a, double b) {
  if (std::isnan(a) || std::isnan(b)) {
    refuse(integrate, "integral ", which, " runs from ", a, " to ", b, ", but its limits must be numbers");
  }
}

void check_kind_for_samples(const char* call, RuleKind kind) {
  if (kind == RuleKind::gauss_legendre) {
    refuse(call, "the rule is gauss_legendre, but samples need trapezoid or simpson");
  }
}

void check_step(const char* call, double step) {
  if (!std::isfinite(step)) refuse(call, "the step is ", step, ", but must be finite");
}

void check_grid(const char* call, Index positions, Index samples) {
  if (positions != samples)
    refuse(call, "the grid has ", positions, " points, but a line has ", samples, " samples");
}

void check_order(const char* call, Index turn, Index count) {
  if (turn < count) refuse(call, "position ", turn, " is out of order, but they must all rise or all fall");
}

}  // namespace tercet::detail::quadrature
