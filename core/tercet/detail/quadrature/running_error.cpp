#include <tercet/detail/formula/derivatives.hpp>
#include <tercet/detail/formula/enclosure.hpp>
#include <tercet/detail/quadrature/running_error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

namespace tercet::detail::quadrature {
namespace {

using formula::times;

/// The next term of a function's series, where rounding has left only the first in `value`.
std::optional<double> lost_term(Operation operation, double a, double value) {
  // clang-format off
  switch (operation) {
    case Operation::exp: if (value == 1) return a; break;
    case Operation::cos: if (value == 1 && std::abs(a) < 1) return -a * a / 2; break;
    case Operation::sin: if (value == a) return -a * a * a / 6; break;
    case Operation::cosh: if (value == 1) return a * a / 2; break;
    case Operation::tanh: if (std::abs(value) == 1) return -2 * value * std::exp(-2 * std::abs(a)); break;
    case Operation::erf: if (std::abs(value) == 1) return -value * std::erfc(std::abs(a)); break;
    case Operation::erfc: if (value == 2) return -std::erfc(-a); break;
    default: break;
  }
  // clang-format on
  return std::nullopt;
}

/// The exact result of an operation in double less the rounded `value`, where that can be had.
std::optional<double> residual(Operation operation, double a, double b, double value) {
  // clang-format off
  switch (operation) {
    case Operation::add: return std::abs(a) < std::abs(b) ? a - (value - b) : b - (value - a);
    case Operation::subtract: return std::abs(a) < std::abs(b) ? a - (value + b) : -b - (value - a);
    case Operation::multiply: return std::fma(a, b, -value);
    case Operation::divide: return std::fma(-value, b, a) / b;
    case Operation::negate: case Operation::abs: return 0;
    case Operation::pow:
      if (b == 2) return std::fma(a, a, -value);
      if (std::abs(a) == 1) return 0;
      break;
    case Operation::sqrt: return value > 0 ? std::fma(-value, value, a) / (2 * value) : 0;
    default: return lost_term(operation, a, value);
  }
  // clang-format on
  return std::nullopt;
}

/// Only another term can make up for a value that is lost.
bool has_cancelled(Operation operation, const ComputedValue& a, const ComputedValue& b,
                   const ComputedValue& result) {
  const auto is_zero = [](const ComputedValue& term) { return term.value == 0 && term.error == 0; };
  const bool is_sum = operation == Operation::add || operation == Operation::subtract;
  if ((a.has_cancelled || b.has_cancelled) && (!is_sum || is_zero(a) || is_zero(b))) return true;
  return std::abs(result.value) <= result.error &&
         std::abs(result.value + result.correction) > (4 * result.uncertainty) + result.slack;
}

struct Machine {
  using Value = ComputedValue;
  double x = 0;
  Precision precision{};
  const std::function<double(int)>* others = nullptr;

  [[nodiscard]] ComputedValue constant(const double* number) const {
    ComputedValue result{*number, 0, 0, 0, {*number}, 0, std::isnan(*number)};
    // A number that half the bits can hold, or very nearly, is taken to be exact.
    int exponent = 0;
    const double scaled = std::ldexp(std::frexp(*number, &exponent), precision.is_float ? 12 : 26);
    if (std::abs(scaled - std::nearbyint(scaled)) > 0x1p-10)
      result.slack = 2 * precision.epsilon() * std::abs(*number);
    return result;
  }
  [[nodiscard]] ComputedValue variable(int index, int /*slot*/) const {
    const double value = index > 0 && others != nullptr ? (*others)(index) : x;
    return {value, 0, 0, 0, {value}};
  }
  static ComputedValue choose(const ComputedValue& condition, const ComputedValue& a, const ComputedValue& b,
                              int /*slot*/) {
    return condition.value != 0 ? a : b;
  }

  [[nodiscard]] ComputedValue apply(Operation operation, const ComputedValue& a, const ComputedValue& b,
                                    int /*slot*/) const {
    const formula::Rounded wide = formula::rounded(operation, {a.value, a.error}, {b.value, b.error});
    ComputedValue result{precision.rounded(wide.value)};
    const bool has_finite_operands = std::isfinite(a.value) && std::isfinite(b.value);
    if (std::isnan(result.value)) {
      result.error = result.uncertainty = infinity;
      result.is_outside_domain = (has_finite_operands && operation != Operation::divide) ||
                                 a.is_outside_domain || b.is_outside_domain;
    } else if (std::isfinite(result.value) && has_finite_operands && !formula::is_step(operation)) {
      propagate(operation, a, b, wide, result);
    }
    result.has_cancelled = has_cancelled(operation, a, b, result);
    extend_range(operation, a, b, result);
    return result;
  }

  void extend_range(Operation operation, const ComputedValue& a, const ComputedValue& b,
                    ComputedValue& result) const {
    result.extended = {result.value};
    const bool is_as_computed = a.extended.is(a.value) && b.extended.is(b.value);
    result.has_range_error = a.has_range_error || b.has_range_error;
    if (is_as_computed && result.value != 0 && std::isfinite(result.value)) return;
    if (is_as_computed && result.value == 0 &&
        (operation == Operation::add || operation == Operation::subtract)) {
      result.extended = {result.correction};
      return;
    }
    result.extended = extended_value(operation, a.extended, b.extended, precision);
    if (is_as_computed && !result.extended.is(result.value)) result.has_range_error = true;
  }

  /// Sets the errors of `result`, which is `wide` before it is rounded to the precision.
  void propagate(Operation operation, const ComputedValue& a, const ComputedValue& b, formula::Rounded wide,
                 ComputedValue& result) const {
    if (operation == Operation::min || operation == Operation::max) {
      const ComputedValue& winner = wide.value == a.value ? a : b;
      result.error = wide.error;
      result.correction = winner.correction;
      result.uncertainty = winner.uncertainty;
      result.slack = winner.slack;
      return;
    }
    const double size = std::abs(result.value);
    // Subnormal numbers are no closer together than the least normal ones.
    const double underflow =
        0 < size && size < precision.least() ? precision.epsilon() * precision.least() : 0;
    const double narrowing = result.value == wide.value ? 0 : precision.epsilon() / 2 * size;
    result.error =
        lesser(infinity, wide.error + underflow + std::max(narrowing, std::abs(wide.value - result.value)));
    const std::optional<double> own = residual(operation, a.value, b.value, wide.value);
    result.correction = own.value_or(0) + (wide.value - result.value);
    result.uncertainty = underflow + (own ? 0 : std::numeric_limits<double>::epsilon() / 2 * size);
    result.slack = 64 * precision.epsilon() * std::abs(result.correction);
    const bool varies_with_b = b.error + b.slack != 0;
    if (a.error + a.slack == 0 && !varies_with_b) return;
    const auto [by_a, by_b] = formula::partials_of(operation, a.value, b.value, wide.value, varies_with_b);
    result.slack += times(std::abs(by_a), a.slack) + times(std::abs(by_b), b.slack);
    if (a.error == 0 && b.error == 0) return;
    if (std::isinf(by_a) || std::isinf(by_b)) {
      // The logarithm of a subnormal number has an infinite slope, and yet changes little.
      const double moved = formula::value_of(operation, a.value + std::copysign(a.error, a.value),
                                             b.value + std::copysign(b.error, b.value));
      result.error = result.uncertainty =
          lesser(infinity, result.uncertainty + narrowing + (2 * std::abs(moved - wide.value)));
      return;
    }
    const double from_a = times(by_a, a.correction);
    const double from_b = times(by_b, b.correction);
    // Where they cancel, what is left is their own rounding error.
    if (!(std::abs(from_a + from_b) < 8 * std::numeric_limits<double>::epsilon() * std::abs(from_a)))
      result.correction += from_a + from_b;
    result.uncertainty += times(std::abs(by_a), a.uncertainty) + times(std::abs(by_b), b.uncertainty);
  }
};

ComputedValue run_on(Machine machine, const formula::Code<double>& code) {
  const Precision precision = machine.precision;
  ComputedValue result = formula::run(code, machine);
  const double extended = std::clamp(result.extended.value(), -precision.largest(), precision.largest());
  result.extended = {precision.rounded(extended)};
  // To first order, a square of such a zero has no error.
  if (result.has_cancelled && result.error == 0 && result.value == 0)
    result.error = result.uncertainty = std::abs(result.extended.factor);
  return result;
}

}  // namespace

ComputedValue compute(const formula::Program& program, double x, Precision precision) {
  return run_on({precision.rounded(x), precision}, program.code());
}

ComputedValue compute(const formula::Code<double>& code, double x, const std::function<double(int)>& others) {
  return run_on({x, Precision{false}, &others}, code);
}

}  // namespace tercet::detail::quadrature
