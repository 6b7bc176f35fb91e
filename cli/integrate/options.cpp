#include "integrate/options.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <string_view>

#include "bad_input.hpp"
#include "phrases.hpp"
#include "reader/numbers.hpp"
#include "reader/strings.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

using tercet::RuleKind;

constexpr int most_points = 64;
constexpr tercet::Index most_initial_points = tercet::Index{1} << 26U;
constexpr tercet::Index most_intervals = largest_count / most_points;

/// In the order of RuleKind. Each is between spaces.
constexpr std::array<std::string_view, 3> spellings{" trapezoid trapezoidal trapezium trapz trap ",
                                                    " simpson simpsons simps ",
                                                    " gauss gausslegendre legendre "};

/// The value of `formula`, unless it is too large for `precision`, which would quietly make it infinite.
double evaluate_in(Precision precision, const FormulaText& formula, const Parameters& parameters,
                   bool may_be_infinite) {
  const double value = evaluate(formula, parameters);
  if (finite_in(precision, value) || (may_be_infinite && std::isinf(value))) return value;
  const bool is_limit = formula.source == "--on" && std::isinf(value);
  throw BadFormula(
      formula, 0,
      is_limit ? "an infinite limit needs --f and no --rule" : not_finite(trim(formula.text), precision));
}

/// Whether rounding the limits changes their distance by more than the default tolerance.
bool is_spoilt_by_float(Limits limits) {
  const auto rounded = [](double limit) -> double { return static_cast<float>(limit); };
  const double width = limits.b - limits.a;
  return std::abs(rounded(limits.b) - rounded(limits.a) - width) > 1e-5 * std::abs(width);
}

tercet::Adaptive adaptive_of(const IntegrateArguments& arguments, const Parameters& parameters) {
  tercet::Adaptive options;
  if (arguments.tolerance) {
    options.relative = evaluate_positive(formula_in("--tol", *arguments.tolerance), parameters);
    options.normwise = options.relative;
  }
  if (arguments.initial_points) {
    options.initial_points = evaluate_count(formula_in("--initial-points", *arguments.initial_points), 100,
                                            most_initial_points, parameters);
    options.max_evaluations = std::max(options.max_evaluations, 4 * options.initial_points);
  }
  if (!arguments.breaks) return options;
  const Limits limits = limits_of(arguments, parameters);
  const auto [low, high] = std::minmax(limits.a, limits.b);
  for (const FormulaText& text : split_list(formula_in("--break", *arguments.breaks))) {
    const double x = options.breaks.emplace_back(evaluate(text, parameters));
    if (low <= x && x <= high) continue;
    throw BadFormula(
        text, 0,
        "expected a point from " + digits_of(low) + " to " + digits_of(high) + " but found " + digits_of(x));
  }
  return options;
}

}  // namespace

RuleKind rule_of(const IntegrateArguments& arguments) {
  if (!arguments.rule) return RuleKind::trapezoid;
  std::string key;
  for (const char c : *arguments.rule) {
    if (is_letter(c) || is_digit(c)) key += to_lower(c);
  }
  for (std::size_t k = 0; k < spellings.size(); ++k) {
    if (spellings.at(k).find(' ' + key + ' ') != std::string_view::npos) return static_cast<RuleKind>(k);
  }
  throw BadInput("--rule: expected trapezoid, simpson or gauss but found " + quote(*arguments.rule));
}

const char* name_of(RuleKind kind) {
  return std::array{"trapezoid", "simpson", "gauss"}.at(static_cast<std::size_t>(kind));
}

Limits limits_of(const IntegrateArguments& arguments, const Parameters& parameters) {
  const std::string on = arguments.on.value_or("");
  const std::array<FormulaText, 2> ends = split_limits(formula_in("--on", on));
  const auto limit = [&](const FormulaText& end) {
    return evaluate_in(arguments.common.precision(), end, parameters, arguments.formula && !arguments.rule);
  };
  const Limits limits{limit(ends[0]), limit(ends[1])};
  if (arguments.formula && arguments.common.precision() == Precision::float32 && is_spoilt_by_float(limits)) {
    throw BadInput("--on: the limits " + quote(on) + " are too close for float; shift x or use double");
  }
  return limits;
}

Quadrature quadrature_of(const IntegrateArguments& arguments, const Parameters& parameters) {
  if (!arguments.rule) return adaptive_of(arguments, parameters);

  tercet::Rule rule{rule_of(arguments)};
  if (!arguments.intervals)
    throw BadInput("--rule requires --n for a formula; with neither, the rule adapts");
  rule.panels = evaluate_count(formula_in("--n", *arguments.intervals), 1, most_intervals, parameters);
  if (arguments.points) {
    if (rule.kind != RuleKind::gauss_legendre) throw BadInput("--points requires --rule gauss");
    rule.points = static_cast<int>(
        evaluate_count(formula_in("--points", *arguments.points), 1, most_points, parameters));
  }
  return rule;
}

double step_of(const IntegrateArguments& arguments, const Parameters& parameters, std::size_t rows) {
  const Precision precision = arguments.common.precision();
  if (!arguments.step) {
    const auto [a, b] = limits_of(arguments, parameters);
    return (b - a) / static_cast<double>(rows - 1);
  }
  const FormulaText text = formula_in("--step", *arguments.step);
  const double step = evaluate_in(precision, text, parameters, /*may_be_infinite=*/false);
  if (finite_in(precision, step) == 0.0) throw BadFormula(text, 0, "expected a step other than 0");
  return step;
}

}  // namespace cli
