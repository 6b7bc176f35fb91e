/// \file
/// Equations and end conditions that are given at run time, as text. Free of Kokkos.
#pragma once

#include <tercet/bvp/number.hpp>
#include <tercet/formula.hpp>

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tercet::bvp {

/// A function of x, by straight lines between samples. `x` rises, and a value that it has twice marks a jump.
struct Table {
  std::vector<double> x;
  std::vector<double> values;

  /// For a table that is as described. Beyond its ends, its first and last lines go on.
  double operator()(double at) const;
};

using Tables = std::map<std::string, Table>;

/// An equation in x, u, u' and u'', in the language of `Formula` and in any arrangement.
///
///     tercet::bvp::FormulaEquation layer("eps*u'' = u'", {{"eps", 1e-5}});
///     tercet::bvp::FormulaEquation wall("-((x < 0.3 ? 1 : 10)*u')' = 1");
///
/// Without `=`, the text is to be zero. In place of u'' it may hold one derivative of a flux, as `(...)'`. A
/// table is used by its name, and `(x)` may follow that or u and its derivatives.
class FormulaEquation {
 public:
  /// Throws `FormulaError` for a fault in the text, an unknown name, or an equation that is not of second
  /// order. Throws std::invalid_argument for a name with two meanings, or a table that is not as described.
  explicit FormulaEquation(std::string_view text, const Formula::Parameters& parameters = {},
                           Tables tables = {});

  /// By the form of the text: u*u - u*u is not linear.
  [[nodiscard]] bool is_linear() const { return is_linear_; }
  /// Whether it is linear, and x appears in the source alone.
  [[nodiscard]] bool has_constant_coefficients() const { return has_constant_coefficients_; }

  /// What is to be zero. Its variables are x, u, u', u'' or the derivative of the flux, and then the tables.
  [[nodiscard]] const Formula& residual() const { return residual_; }
  /// With the same variables, if the equation has one.
  [[nodiscard]] const std::optional<Formula>& flux() const { return flux_; }
  /// Those that the text uses.
  [[nodiscard]] const Tables& tables() const { return tables_; }

 private:
  Tables tables_;
  Formula residual_{Expression()};
  std::optional<Formula> flux_;
  bool is_linear_ = false;
  bool has_constant_coefficients_ = false;
};

/// A condition in u and u' at the end `x`, such as "u' + 2*u = 1". It may use x, and may write u(0) for u if
/// the end is 0.
class FormulaCondition {
 public:
  /// Throws as a `FormulaEquation` does, also if the text has neither u nor u'.
  FormulaCondition(std::string_view text, double x, const Formula::Parameters& parameters = {});

  [[nodiscard]] bool is_linear() const { return is_linear_; }

  Number operator()(const Number& u, const Number& slope) const;

 private:
  double x_;
  Formula residual_;
  bool is_linear_;
};

}  // namespace tercet::bvp
