#include <tercet/detail/bvp/discretisation/interval.hpp>
#include <tercet/detail/bvp/problem/text.hpp>
#include <tercet/detail/bvp/search/messages.hpp>

#include <cmath>
#include <string>
#include <utility>

namespace tercet {

const char* bvp::to_string(Method method) {
  switch (method) {
    case Method::adaptive:
      return "adaptive";
    case Method::tridiagonal:
      return "tridiagonal";
    case Method::toeplitz:
      return "toeplitz";
  }
  return "unknown";
}

namespace detail::ode {
namespace {

std::pair<Cause, std::string> explain(const Attempt& attempt, Index max_nodes) {
  const auto error = [&] { return text_of(attempt.error, 2); };
  switch (attempt.ending) {
    case Ending::solved:
      return {Cause::ok, ""};
    case Ending::not_finite:
      return {
          Cause::non_finite_value,
          "the equation, an end condition or a derivative of them is not finite" +
              (std::isnan(attempt.place) ? "" : " near x = " + text_of(attempt.place, 3)) +
              ", or the solution overflows; check the formulas, and that the factor on u'' is not zero, or "
              "give a guess at which they are finite"};
    case Ending::singular:
      return {
          Cause::singular,
          "the problem does not determine its solution to working precision: there are many or none, or "
          "rounding errors change it completely; check the end conditions and any singular terms, or move a "
          "parameter; of a symmetric problem, solve one half"};
    case Ending::resonant:
      return {
          Cause::no_solution,
          "there is no solution: to working precision the problem is at a resonance, and the source or the "
          "end values excite it; change those or the interval, or move a parameter"};
    case Ending::unbalanced:
      return {
          Cause::no_solution,
          "there is no solution: nothing fixes the level of u, so the integral of the source must equal what "
          "leaves through the ends, and it misses by " +
              text_of(attempt.imbalance, 2) +
              " of the largest |u'|; balance the source, or fix u at one end"};
    case Ending::degenerate:
      return {Cause::no_solution,
              "there is no solution: the equation is singular at x = " + text_of(attempt.place) +
                  ", and the limit from inside disagrees with the condition there; check the end conditions"};
    case Ending::turned_back:
      return {
          Cause::no_solution,
          "no solution was found: there is one with u'' multiplied by " + text_of(attempt.place, 5) +
              ", but there its branch turns back; weaken the nonlinear terms by that factor, or give a guess "
              "near another branch"};
    case Ending::cancelled:
      return {
          Cause::tolerance_too_tight,
          "rounding errors swamp the equation, since its formula subtracts numbers that are nearly equal; "
          "write it without that difference, as with expm1, log1p or erfc"};
    case Ending::node_limit:
      return {
          Cause::node_limit,
          (std::isnan(attempt.error) ? "the first mesh has more than " : "the tolerance needs more than ") +
              std::to_string(max_nodes) + " nodes" +
              (std::isnan(attempt.error) ? "" : ", with which the estimated error is " + error()) +
              (std::isnan(attempt.error) ? "; allow more nodes"
                                         : "; allow more nodes, or loosen the tolerance")};
    case Ending::rounding_limit:
      return {Cause::tolerance_too_tight, "rounding errors keep the estimated error at " + error() +
                                              "; loosen the tolerance beyond that"};
    case Ending::diverged:
      break;
  }
  return {
      Cause::not_converged,
      "Newton's method did not converge, even with continuation; give a guess nearer the solution, or check "
      "that there is one"};
}

void set_cause(Cause cause, tercet::bvp::Report& report) {
  report.status = cause == Cause::ok ? Status{} : Status{cause, 1, 0, -1};
}

}  // namespace

tercet::bvp::Report report_of(const Finding& finding, const tercet::bvp::Options& options) {
  const Attempt& attempt = finding.attempt;
  tercet::bvp::Report report;
  auto [cause, message] = explain(attempt, options.max_nodes);
  set_cause(cause, report);
  report.message = std::move(message);
  if (attempt && finding.has_left_guess) {
    report.message =
        "Newton's method did not converge from the guess, so this solution may be on another branch";
  }
  if (attempt.is_one_of_many) {
    report.message =
        "the problem is at a resonance and has many solutions; this is the one that those of problems nearby "
        "approach";
  }
  if (attempt || cause == Cause::node_limit || cause == Cause::tolerance_too_tight)
    report.error_estimate = attempt.error;
  report.scale = attempt.tolerance.scale;
  report.order = high_degree + 1;
  report.continuation_steps = finding.continuation_steps;
  report.has_zero_mean = attempt && attempt.floats;
  return report;
}

void report_grid_failure(Cause cause, tercet::bvp::Report& report) {
  set_cause(cause, report);
  const char* what = "Newton's method did not converge";
  if (cause == Cause::singular) what = "the scheme is singular";
  if (cause == Cause::node_limit) what = "rounding errors swamp the scheme";
  if (cause == Cause::non_finite_value)
    what = "the equation is not finite at a node, or the solution overflows,";
  report.message = std::string(what) + " on this grid; try another, or solve to a tolerance";
}

void report_coarse_grid(double error, bool is_raw, tercet::bvp::Report& report) {
  report.message =
      std::isnan(error)
          ? "the error on this grid is unknown, since the problem could not be solved to a tolerance "
            "on as many nodes"
          : "the grid is too coarse for this problem: the error is about " + text_of(error, 2) +
                " times the largest |u|";
  if (is_raw) return;
  report.message += "; take a finer grid, solve to a tolerance, or ask for the raw discrete solution";
  set_cause(Cause::node_limit, report);
}

}  // namespace detail::ode
}  // namespace tercet
