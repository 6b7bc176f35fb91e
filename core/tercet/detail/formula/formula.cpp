#include <tercet/detail/formula/tokens.hpp>
#include <tercet/formula.hpp>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tercet {
namespace {

namespace formula = detail::formula;

/// Names that no text could hold are let through, so that the columns of a table can serve as they are.
void require_distinct(const std::vector<std::string>& variables, const Formula::Parameters& parameters) {
  if (variables.size() > formula::most_variables) {
    throw std::invalid_argument("tercet::Formula: expected at most " +
                                std::to_string(formula::most_variables) + " variables, but was given " +
                                std::to_string(variables.size()));
  }
  std::vector<std::string_view> names{"inf", "nan"};
  names.insert(names.end(), variables.begin(), variables.end());
  for (const auto& parameter : parameters) names.emplace_back(parameter.first);
  std::sort(names.begin(), names.end());
  if (const auto twice = std::adjacent_find(names.begin(), names.end()); twice != names.end()) {
    throw std::invalid_argument("tercet::Formula: the name " + formula::quoted(*twice) + " has two meanings");
  }
}

}  // namespace

Formula::Formula(std::string_view text, std::vector<std::string> variables, Parameters parameters)
    : Formula(Expression::parse(text), std::move(variables), std::move(parameters)) {}

Formula::Formula(Expression expression, std::vector<std::string> variables, Parameters parameters)
    : expression_(std::move(expression)),
      variables_(std::move(variables)),
      parameters_(std::move(parameters)) {
  require_distinct(variables_, parameters_);
  program_ = formula::compile(expression_.nodes_, variables_, parameters_);
}

void Formula::set(const std::string& parameter, double value) {
  const auto found = parameters_.find(parameter);
  if (found == parameters_.end()) {
    throw std::invalid_argument("tercet::Formula::set: there is no parameter " + formula::quoted(parameter));
  }
  found->second = value;
  program_ = formula::compile(expression_.nodes_, variables_, parameters_);
}

double Formula::value(const std::vector<double>& point) const {
  formula::require_variables("tercet::Formula::value", variables_.size(), point.size(), "values");
  return formula::value_at<double>(formula::code_of(*this), point.data());
}

const formula::Program& detail::formula::program_of(const Formula& compiled) { return compiled.program_; }

formula::Code<double> detail::formula::code_of(const Formula& compiled) {
  return program_of(compiled).code();
}

void detail::formula::require_variables(const char* call, std::size_t variables, std::size_t given,
                                        const char* what) {
  if (variables == given) return;
  throw std::invalid_argument(std::string(call) + ": the count of variables is " + std::to_string(variables) +
                              ", but that of " + what + " is " + std::to_string(given));
}

}  // namespace tercet
