/// \file
/// Formulas that are given at run time and evaluated in kernels.
#pragma once

#include <tercet/detail/formula/access.hpp>
#include <tercet/detail/formula/blocks.hpp>
#include <tercet/detail/formula/compiler.hpp>
#include <tercet/detail/formula/point.hpp>
#include <tercet/dual.hpp>
#include <tercet/expression.hpp>
#include <tercet/index.hpp>

#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tercet {

class Formula;

/// A compiled formula as a functor. It is trivially copyable and holds no pointer, so a kernel on any
/// hardware can capture it. It takes 9 KB: inside a kernel, pass it by reference.
template <class Real>
class FormulaKernel {
  static_assert(detail::formula::is_real<Real>, "tercet: expected float or double");

 public:
  /// The value for one argument per variable, or NaN for another count. If any is a `Dual`, so is the result.
  template <class... Arguments, class Value = std::common_type_t<
                                    Real, typename detail::formula::Argument<Real, Arguments>::Type...>>
  TERCET_FUNCTION Value operator()(const Arguments&... arguments) const {
    if (static_cast<int>(sizeof...(Arguments)) != variable_count_) return Value(not_a_number);
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): for a GPU. The last keeps it from being empty.
    const Value point[] = {Value(arguments)..., Value(0)};
    return detail::formula::value_at<Value>(program_.code(), point);
  }

  /// Sets `out[i]` to the value at `variables[0][i]`, `variables[1][i]`... for i in [0, count). Only for the
  /// host, where it runs on the calling thread, many times faster than a loop. `out` may be one of the
  /// variables.
  void evaluate(const Real* const* variables, Real* out, Index count) const {
    detail::formula::evaluate_blocks(program_.code(), {variables, out, count});
  }

  [[nodiscard]] TERCET_FUNCTION int variable_count() const { return variable_count_; }

 private:
  friend class Formula;
  friend detail::formula::Program detail::formula::program_of<>(const FormulaKernel& kernel);
  static constexpr Real not_a_number = std::numeric_limits<Real>::quiet_NaN();

  FormulaKernel(const detail::formula::Program& program, std::size_t variable_count)
      : variable_count_(static_cast<int>(variable_count)), program_(program) {}

  int variable_count_;
  detail::formula::InlineProgram<Real> program_;
};

/// An expression whose names have a meaning, compiled.
///
///     tercet::Formula wave("a*sin(x - t)", {"x", "t"}, {{"a", 2.0}});
///     const auto f = wave.kernel<double>();  // f(x, t), in any kernel
///
/// A name is a variable, a parameter, or else pi or e. Whatever depends on no variable is computed here, once
/// and in double.
class Formula {
 public:
  using Parameters = std::map<std::string, double>;

  /// Throws `FormulaError` for a fault in the text or an unknown name, and std::invalid_argument for a name
  /// that is given twice, or is inf or nan.
  explicit Formula(std::string_view text, std::vector<std::string> variables = {},
                   Parameters parameters = {});
  explicit Formula(Expression expression, std::vector<std::string> variables = {},
                   Parameters parameters = {});

  [[nodiscard]] const Expression& expression() const { return expression_; }
  [[nodiscard]] const std::vector<std::string>& variables() const { return variables_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

  /// Changes a parameter, for the kernels that are made from now on. Throws std::invalid_argument if there is
  /// none of that name.
  void set(const std::string& parameter, double value);

  /// The value at one point, on the host. Throws std::invalid_argument unless that has one number per
  /// variable.
  [[nodiscard]] double value(const std::vector<double>& point = {}) const;

  template <class Real = double>
  [[nodiscard]] FormulaKernel<Real> kernel() const {
    return {program_, variables_.size()};
  }

 private:
  friend const detail::formula::Program& detail::formula::program_of(const Formula& compiled);

  Expression expression_;
  std::vector<std::string> variables_;
  Parameters parameters_;
  detail::formula::Program program_;
};

}  // namespace tercet
