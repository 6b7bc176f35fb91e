/// \file
/// Formulas as the user wrote them, and the refusal that points into one.
#pragma once

#include <tercet/formula.hpp>

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "bad_input.hpp"
#include "table.hpp"

namespace cli {

using Parameters = tercet::Formula::Parameters;

/// It points into the arguments or the bytes of a file.
struct FormulaText {
  std::string_view source;   ///< The option or the file.
  std::size_t line = 0;      ///< That of the file, from 1, or 0 in an option.
  std::string_view context;  ///< The whole value or line.
  std::string_view text;     ///< The part of it that is this formula.
};

/// The whole of `value`, given for `option`.
inline FormulaText formula_in(std::string_view option, const std::string& value) {
  return {option, 0, value, value};
}

class BadFormula : public BadInput {
 public:
  /// `offset` counts the bytes of `formula.text` before the fault.
  BadFormula(const FormulaText& formula, std::size_t offset, const std::string& message);

  /// For what the library found in `formula.text`.
  BadFormula(const FormulaText& formula, const tercet::FormulaError& error, const std::string& hint = "");

  /// Two lines: the text around the fault, and a pointer under it.
  [[nodiscard]] const char* excerpt() const { return excerpt_.what(); }

 private:
  std::runtime_error excerpt_;  // A string whose copy cannot throw, as that of an exception must not.
};

/// Throws BadFormula.
tercet::Expression parse(const FormulaText& formula);

/// Gives the names in `expression`, which is `formula` parsed, their meaning. Throws BadFormula for one that
/// has none, with `hint` after the reason.
tercet::Formula compile(const FormulaText& formula, tercet::Expression expression,
                        const std::vector<std::string>& variables, const Parameters& parameters,
                        const std::string& hint);

/// Throws BadFormula if a number in `formula`, which was compiled from `text`, underflows in `precision`.
void check_constants(const FormulaText& text, const tercet::Formula& formula, Precision precision);

/// The value of a formula with no variables, which may be infinite. Throws BadFormula, also if it is NaN.
double evaluate(const FormulaText& formula, const Parameters& parameters = {});

/// The same, which must be finite and above 0.
double evaluate_positive(const FormulaText& formula, const Parameters& parameters);

/// Up to this, a double holds every whole number.
constexpr tercet::Index largest_count = tercet::Index{1} << 53U;

/// The value of `formula`, which must be a whole number from `least` to `most`. Throws BadFormula.
tercet::Index evaluate_count(const FormulaText& formula, tercet::Index least, tercet::Index most,
                             const Parameters& parameters = {});

struct Setting {
  std::string name;
  FormulaText left;  ///< The name as it was written.
  FormulaText right;
};

/// Cuts `whole` at its first =. Throws BadFormula, citing `form`, or for a name among `variables`.
Setting split_setting(const FormulaText& whole, const char* form, const std::vector<std::string>& variables);

/// The values of --set, each NAME=VALUE, where a value may use the names before it. Throws BadInput, also for
/// a name among `variables`.
Parameters parse_parameters(const std::vector<std::string>& settings,
                            const std::vector<std::string>& variables);

/// Cuts `list` at the commas that stand outside parentheses.
std::vector<FormulaText> split_list(const FormulaText& list);

/// The two parts of A,B. Throws BadInput if there are more or fewer.
std::array<FormulaText, 2> split_limits(const FormulaText& list);

}  // namespace cli
