#include "formula_text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "phrases.hpp"
#include "precision.hpp"
#include "reader/strings.hpp"

namespace cli {
namespace {

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

/// `text` with one printable byte for each of its characters in UTF-8, so that positions are columns.
std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const char stand_in = is_blank(c) ? ' ' : '?';
    if (!continues_character(c)) shown += c > ' ' && c <= '~' ? c : stand_in;
  }
  return shown;
}

/// From 1.
std::size_t column_of(const FormulaText& formula, std::size_t offset) {
  const auto start = static_cast<std::size_t>(formula.text.begin() - formula.context.begin());
  return printable(formula.context.substr(0, start + offset)).size() + 1;
}

std::string excerpt_of(std::string_view context, std::size_t column) {
  constexpr std::size_t reach = 50;
  const std::string line = printable(context);
  const std::size_t first = column > reach ? column - reach : 0;
  const std::string lead = first > 0 ? "  ..." : "  ";
  return lead + line.substr(first, 2 * reach) + (line.size() > first + 2 * reach ? "...\n" : "\n") +
         std::string(lead.size() + column - 1 - first, ' ') + "^\n";
}

std::size_t offset_of(const tercet::FormulaError& error) {
  return static_cast<std::size_t>(std::max(error.column() - 1, 0));
}

}  // namespace

BadFormula::BadFormula(const FormulaText& formula, std::size_t offset, const std::string& message)
    : BadInput(std::string(formula.source), {formula.line, column_of(formula, offset)}, message),
      excerpt_(excerpt_of(formula.context, place().column)) {}

BadFormula::BadFormula(const FormulaText& formula, const tercet::FormulaError& error, const std::string& hint)
    : BadFormula(formula, offset_of(error), error.reason() + (hint.empty() ? "" : "; " + hint)) {}

tercet::Expression parse(const FormulaText& formula) {
  try {
    return tercet::Expression::parse(formula.text);
  } catch (const tercet::FormulaError& error) {
    throw BadFormula(formula, error);
  }
}

tercet::Formula compile(const FormulaText& formula, tercet::Expression expression,
                        const std::vector<std::string>& variables, const Parameters& parameters,
                        const std::string& hint) {
  try {
    return tercet::Formula(std::move(expression), variables, parameters);
  } catch (const tercet::FormulaError& error) {
    throw BadFormula(formula, error, hint);
  }
}

void check_constants(const FormulaText& text, const tercet::Formula& formula, Precision precision) {
  for (const double value : tercet::detail::formula::program_of(formula).constants) {
    if (std::abs(value) < 1 && !fits(precision, value))
      throw BadFormula(text, 0, "its constant " + out_of_range(roughly(value, 6), {value}, precision));
  }
}

double evaluate(const FormulaText& formula, const Parameters& parameters) {
  const double value = compile(formula, parse(formula), {}, parameters, "this must be a constant").value();
  if (std::isnan(value)) throw BadFormula(formula, 0, quote(trim(formula.text)) + " is not a number");
  return value;
}

double evaluate_positive(const FormulaText& formula, const Parameters& parameters) {
  const double value = evaluate(formula, parameters);
  if (value > 0 && std::isfinite(value)) return value;
  throw BadFormula(formula, 0, "expected a finite number above 0 but found " + quote(formula.text));
}

tercet::Index evaluate_count(const FormulaText& formula, tercet::Index least, tercet::Index most,
                             const Parameters& parameters) {
  const double value = evaluate(formula, parameters);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > static_cast<double>(most)) {
    throw BadFormula(formula, 0,
                     "expected a whole number from " + std::to_string(least) + " to " + std::to_string(most) +
                         " but found " + quote(formula.text));
  }
  return static_cast<tercet::Index>(value);
}

Setting split_setting(const FormulaText& whole, const char* form, const std::vector<std::string>& variables) {
  const std::size_t equals = whole.text.find('=');
  if (equals == std::string::npos)
    throw BadFormula(whole, whole.text.size(), std::string("expected ") + form);
  FormulaText left = whole;
  FormulaText right = whole;
  left.text = whole.text.substr(0, equals);
  right.text = whole.text.substr(equals + 1);

  const std::string name = parse(left).name();
  if (name.empty()) throw BadFormula(left, 0, "expected a name but found " + quote(left.text));
  if (std::find(variables.begin(), variables.end(), name) != variables.end()) {
    throw BadFormula(left, 0, name + " is the variable, which has no one value");
  }
  return {name, left, right};
}

Parameters parse_parameters(const std::vector<std::string>& settings,
                            const std::vector<std::string>& variables) {
  Parameters parameters;
  for (const std::string& text : settings) {
    const Setting setting = split_setting(formula_in("--set", text), "NAME=VALUE", variables);
    if (!parameters.emplace(setting.name, evaluate(setting.right, parameters)).second) {
      throw BadFormula(setting.left, 0, setting.name + " is set twice");
    }
  }
  return parameters;
}

std::vector<FormulaText> split_list(const FormulaText& list) {
  std::vector<FormulaText> parts;
  std::string_view rest = list.text;
  do {
    int depth = 0;
    parts.push_back(list);
    parts.back().text = consume_while(rest, [&](char c) {
      if (c == '(') ++depth;
      if (c == ')') --depth;
      return c != ',' || depth > 0;
    });
  } while (consume(rest, ","));
  return parts;
}

std::array<FormulaText, 2> split_limits(const FormulaText& list) {
  const std::vector<FormulaText> ends = split_list(list);
  if (ends.size() == 2) return {ends[0], ends[1]};
  for (const FormulaText& end : ends) parse(end);  // An open bracket may be what hides the comma.
  throw BadInput(std::string(list.source) + ": expected two limits A,B but found " + quote(list.text));
}

}  // namespace cli
