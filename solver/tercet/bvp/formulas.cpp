#include <tercet/bvp/formulas.hpp>
#include <tercet/detail/formula/tokens.hpp>
#include <tercet/detail/ode/notation.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace tercet::bvp {
namespace {

namespace formula = detail::formula;
namespace ode = detail::ode;

/// How a part of a formula depends on the unknown, which is u, u' and u''.
struct Dependence {
  enum class Kind : std::uint8_t { none, linear_with_constants, linear, nonlinear };
  Kind kind = Kind::none;
  bool has_x = false;
};

/// The `Machine` of `formula::run` that finds that.
struct Analysis {
  using Value = Dependence;
  using Kind = Dependence::Kind;

  static Value constant(const double* /*number*/) { return {}; }
  static Value variable(int index, int /*slot*/) {
    return 1 <= index && index <= 3 ? Value{Kind::linear_with_constants, false} : Value{Kind::none, true};
  }

  static Value apply(Operation operation, Value a, Value b, int /*slot*/) {
    if (formula::is_unary(operation)) b = {};
    Value result{std::max(a.kind, b.kind), a.has_x || b.has_x};
    const bool is_sum = operation == Operation::add || operation == Operation::subtract;
    if (result.kind == Kind::none || is_sum || operation == Operation::negate) return result;
    if (operation == Operation::multiply && a.kind == Kind::none) std::swap(a, b);
    const bool scales =
        (operation == Operation::multiply || operation == Operation::divide) && b.kind == Kind::none;
    if (!scales || b.has_x) result.kind = std::max(result.kind, scales ? Kind::linear : Kind::nonlinear);
    return result;
  }

  static Value choose(Value condition, Value a, Value b, int slot) {
    const Value either = apply(Operation::add, a, b, slot);
    if (condition.kind != Kind::none) return {Kind::nonlinear, true};
    return apply(Operation::multiply, either, condition, slot);
  }
};

Dependence dependence_of(const Formula& compiled) {
  const Analysis analysis;
  return formula::run(formula::code_of(compiled), analysis);
}

bool uses(const Expression& expression, const std::string& name) {
  const std::vector<std::string> names = expression.names();
  return std::find(names.begin(), names.end(), name) != names.end();
}

void require_valid(const std::string& name, const Table& table) {
  const auto refuse = [&](const char* fault) {
    throw std::invalid_argument("tercet::bvp::FormulaEquation: the table " + formula::quoted(name) + fault);
  };
  const auto is_finite = [](double value) { return std::isfinite(value); };
  const std::vector<double>& x = table.x;
  if (x.size() != table.values.size() || x.size() < 2)
    refuse(" must have as many values as points, and at least 2");
  if (!std::all_of(x.begin(), x.end(), is_finite) ||
      !std::all_of(table.values.begin(), table.values.end(), is_finite))
    refuse(" must be finite");
  for (std::size_t k = 1; k < x.size(); ++k) {
    if (x[k] < x[k - 1] || (x[k] == x[k - 1] && (k == 1 || k + 1 == x.size() || x[k] == x[k - 2])))
      refuse(" must have rising points, of which only inner ones may stand twice");
  }
}

Formula compile_condition(std::string_view text, double x, const Formula::Parameters& parameters) {
  const Expression residual = ode::read_condition(text, x, parameters);
  Formula compiled(residual, {"x", "u", "u'"}, parameters);
  if (!uses(residual, "u") && !uses(residual, "u'"))
    throw FormulaError(1, "a condition on u or u', such as u = 0", "neither");
  return compiled;
}

}  // namespace

FormulaEquation::FormulaEquation(std::string_view text, const Formula::Parameters& parameters, Tables tables)
    : tables_(std::move(tables)) {
  std::vector<std::string> variables{"x", "u", "u'", "u''"};
  for (const auto& [name, table] : tables_) {
    require_valid(name, table);
    variables.push_back(name);
  }
  const ode::Reading reading = ode::read_equation(text, {variables.begin() + 1, variables.end()});
  // With every table, so that a fault is reported beside all the names that there are.
  residual_.emplace(reading.residual, variables, parameters);
  if (reading.flux) flux_.emplace(*reading.flux, variables, parameters);
  if (!uses(reading.residual, "u''")) throw FormulaError(1, "an equation of second order, with u''", "none");

  const auto is_unused = [&](const std::string& name) {
    return !uses(reading.residual, name) && !(reading.flux && uses(*reading.flux, name)) &&
           tables_.erase(name) > 0;
  };
  variables.erase(std::remove_if(variables.begin() + 4, variables.end(), is_unused), variables.end());
  if (tables_.size() > ode::most_tables)
    throw std::invalid_argument("tercet::bvp::FormulaEquation: expected at most 12 tables");
  residual_.emplace(reading.residual, variables, parameters);
  if (reading.flux) flux_.emplace(*reading.flux, variables, parameters);

  using Kind = Dependence::Kind;
  const Dependence of_flux = flux_ ? dependence_of(*flux_) : Dependence{};
  const Kind kind = std::max(dependence_of(*residual_).kind, of_flux.kind);
  is_linear_ = kind <= Kind::linear;
  has_constant_coefficients_ = kind <= Kind::linear_with_constants && !of_flux.has_x;
}

FormulaCondition::FormulaCondition(std::string_view text, double x, const Formula::Parameters& parameters)
    : x_(x),
      residual_(compile_condition(text, x, parameters)),
      is_linear_(dependence_of(residual_).kind <= Dependence::Kind::linear) {}

Number FormulaCondition::operator()(const Number& u, const Number& slope) const {
  const std::array<Number, 3> variables{x_, u, slope};
  return formula::value_at<Number>(formula::code_of(residual_), variables);
}

}  // namespace tercet::bvp
