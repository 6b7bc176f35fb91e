#include "bvp/problem.hpp"

#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <utility>

#include "bad_input.hpp"
#include "bvp/files.hpp"
#include "formula_text.hpp"
#include "phrases.hpp"
#include "reader/strings.hpp"
#include "write_table.hpp"

namespace cli {
namespace {

namespace bvp = tercet::bvp;

constexpr const char* hint_of_set = "give other names a value with --set NAME=VALUE";

std::vector<std::string> variables() { return {"x", "u", "u'", "u''"}; }

void check_combination(const BvpArguments& arguments) {
  if (!arguments.on && !arguments.grid) throw BadInput("give the interval with --on A,B (see --help)");
  if (!arguments.periodic && !(arguments.left && arguments.right))
    throw BadInput("give both --left and --right, such as --left \"u = 0\", or else --periodic (see --help)");
  if (arguments.order && !arguments.intervals && !arguments.grid)
    throw BadInput("--order requires --n or --grid; a mesh that adapts has an order of its own");
  if (arguments.raw && !arguments.intervals && !arguments.grid)
    throw BadInput("--raw requires --n or --grid");
}

/// What `make` makes of `text`, with the library's faults pointed at.
template <class Make>
auto pointing_into(const FormulaText& text, const Make& make) {
  try {
    return make(text.text);
  } catch (const tercet::FormulaError& error) {
    if (!starts_with(error.reason(), "expected a known name")) throw BadFormula(text, error);
    const bool is_derivative = ends_with(error.reason(), "'\"");
    throw BadFormula(text, error,
                     is_derivative ? "the unknown is u, and the problem is of second order" : hint_of_set);
  }
}

tercet::Formula function_of_x(const FormulaText& text, const Parameters& parameters) {
  return compile(text, parse(text), {"x"}, parameters, hint_of_set);
}

Interval interval_of(const std::string& on, const Parameters& parameters) {
  const std::array<FormulaText, 2> ends = split_limits(formula_in("--on", on));
  const auto limit = [&](const FormulaText& end) {
    const double value = evaluate(end, parameters);
    if (std::isinf(value))
      throw BadFormula(end, 0, "the interval must be finite; end it where u has settled");
    return value;
  };
  const Interval interval{limit(ends[0]), limit(ends[1])};
  if (interval.a >= interval.b) {
    throw BadFormula(
        ends[1], 0,
        "expected a number above " + digits_of(interval.a) + " but found " + digits_of(interval.b));
  }
  if (std::isinf(interval.b - interval.a))
    throw BadFormula(ends[1], 0, "the length of the interval overflows");
  return interval;
}

std::vector<double> points_of(const FormulaText& list, Interval interval, const Parameters& parameters) {
  std::vector<double> points;
  for (const FormulaText& text : split_list(list)) {
    const double x = evaluate(text, parameters);
    points.push_back(std::clamp(x, interval.a, interval.b));
    if (interval.are_alike(x, points.back())) continue;
    throw BadFormula(text, 0,
                     "expected a point from " + digits_of(interval.a) + " to " + digits_of(interval.b) +
                         " but found " + digits_of(x));
  }
  return points;
}

bvp::Tables tables_of(const BvpArguments& arguments, Interval interval, const Parameters& parameters,
                      Notes& notes, std::string& columns) {
  bvp::Tables tables;
  for (const std::string& text : arguments.tables) {
    const Setting setting = split_setting(formula_in("--table", text), "NAME=FILE", variables());
    if (parameters.count(setting.name) + tables.count(setting.name) > 0)
      throw BadFormula(setting.left, 0, setting.name + " is set twice");
    if (setting.right.text.empty()) throw BadFormula(setting.right, 0, "expected a file");
    tables[setting.name] = read_coefficient(std::string(setting.right.text), setting.name, interval,
                                            arguments.common.reading, notes, columns);
  }
  return tables;
}

bvp::FormulaEquation equation_of(const BvpArguments& arguments, const Parameters& parameters,
                                 const bvp::Tables& tables, Notes& notes) {
  bvp::FormulaEquation equation =
      pointing_into(formula_in("--ode", arguments.ode),
                    [&](std::string_view text) { return bvp::FormulaEquation(text, parameters, tables); });
  for (const auto& [name, table] : tables) {
    if (equation.tables().count(name) == 0) notes.push_back("--ode does not use the table " + name);
  }
  return equation;
}

std::function<double(double)> guess_of(const FormulaText& text, const Parameters& parameters,
                                       const bvp::Tables& tables) {
  std::vector<std::string> names{"x"};
  for (const auto& named : tables) names.push_back(named.first);
  return [guess = compile(text, parse(text), names, parameters, hint_of_set), tables](double x) {
    std::vector<double> point{x};
    for (const auto& named : tables) point.push_back(named.second(x));
    return guess.value(point);
  };
}

std::optional<Conditions> conditions_of(const BvpArguments& arguments, Interval interval,
                                        const Parameters& parameters, const bvp::Tables& tables) {
  if (!arguments.left || !arguments.right) return std::nullopt;
  const auto condition = [&](const FormulaText& whole, double x) {
    Parameters known = parameters;
    for (const auto& [name, table] : tables) known[name] = table(x);
    return pointing_into(whole, [&](std::string_view text) { return bvp::FormulaCondition(text, x, known); });
  };
  return Conditions{condition(formula_in("--left", *arguments.left), interval.a),
                    condition(formula_in("--right", *arguments.right), interval.b)};
}

bvp::Options options_of(const BvpArguments& arguments, Interval interval, const Parameters& parameters,
                        const bvp::Tables& tables) {
  bvp::Options options;
  options.raw = arguments.raw;
  // Each sample of a table starts an interval, which may be split.
  for (const auto& named : tables) options.max_nodes += 32 * static_cast<Index>(named.second.x.size());
  if (arguments.check_points) {
    options.check_points =
        evaluate_count(formula_in("--check-points", *arguments.check_points), 0, Index{1} << 26, parameters);
  }
  if (arguments.tolerance)
    options.tolerance = evaluate_positive(formula_in("--tol", *arguments.tolerance), parameters);
  if (arguments.max_nodes) {
    options.max_nodes =
        evaluate_count(formula_in("--max-nodes", *arguments.max_nodes), 2, largest_count, parameters);
  }
  if (arguments.order) {
    const FormulaText text = formula_in("--order", *arguments.order);
    const double order = evaluate(text, parameters);
    if (order != 2 && order != 4) throw BadFormula(text, 0, "expected 2 or 4 but found " + quote(text.text));
    options.order = static_cast<int>(order);
  }
  if (arguments.guess) options.guess = guess_of(formula_in("--guess", *arguments.guess), parameters, tables);
  if (arguments.breaks)
    options.breaks = points_of(formula_in("--break", *arguments.breaks), interval, parameters);
  return options;
}

}  // namespace

BvpProblem problem_of(const BvpArguments& arguments, Notes& notes) {
  check_combination(arguments);
  const Parameters parameters = parse_parameters(arguments.set, variables());
  std::optional<Interval> given;
  if (arguments.on) given = interval_of(*arguments.on, parameters);
  std::string columns;
  std::vector<double> grid;
  if (arguments.grid) grid = read_grid(*arguments.grid, given, arguments.common.reading, notes, columns);
  const Interval interval = given ? *given : Interval{grid.front(), grid.back()};

  const bvp::Tables tables = tables_of(arguments, interval, parameters, notes, columns);
  BvpProblem problem{equation_of(arguments, parameters, tables, notes),
                     interval,
                     conditions_of(arguments, interval, parameters, tables),
                     options_of(arguments, interval, parameters, tables),
                     grid.empty() ? 0 : static_cast<Index>(grid.size()) - 1,
                     std::move(grid),
                     std::nullopt,
                     {},
                     columns};
  if (arguments.intervals)
    problem.intervals = evaluate_count(formula_in("--n", *arguments.intervals), 1, largest_count, parameters);
  if (arguments.exact) problem.exact = function_of_x(formula_in("--exact", *arguments.exact), parameters);
  if (arguments.at) problem.at = points_of(formula_in("--at", *arguments.at), interval, parameters);
  return problem;
}

}  // namespace cli
