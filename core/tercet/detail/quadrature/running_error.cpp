#include <tercet/detail/formula/arithmetic.hpp>
#include <tercet/detail/formula/enclosure.hpp>
#include <tercet/detail/quadrature/running_error.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace tercet::detail::quadrature {
namespace {

struct Machine {
  using Value = Computed;
  double x;
  Precision precision;

  static Computed constant(const double* number) { return {*number, 0, std::isnan(*number)}; }
  [[nodiscard]] Computed variable(int /*index*/, int /*slot*/) const { return {x}; }
  static Computed choose(const Computed& condition, const Computed& a, const Computed& b, int /*slot*/) {
    return condition.value != 0 ? a : b;
  }

  [[nodiscard]] Computed apply(Operation operation, const Computed& a, const Computed& b,
                               int /*slot*/) const {
    const formula::Rounded result = formula::rounded(operation, {a.value, a.error}, {b.value, b.error});
    const double value = precision.rounded(result.value);
    if (std::isnan(value)) {
      const bool is_new = std::isfinite(a.value) && std::isfinite(b.value) && operation != Operation::divide;
      return {value, infinity, is_new || a.is_outside_domain || b.is_outside_domain};
    }
    if (std::isinf(value)) return {value};
    double error = result.error + (value == result.value ? 0 : precision.epsilon() / 2 * std::abs(value));
    if (std::isinf(a.value) || std::isinf(b.value))
      error =
          std::abs(formula::value_of(operation, before_overflow(a.value), before_overflow(b.value)) - value);
    return {value, lesser(infinity, error)};
  }

  /// What has overflowed may be as small as the largest number.
  [[nodiscard]] double before_overflow(double value) const {
    const double largest =
        precision.is_float ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
    return std::clamp(value, -largest, largest);
  }
};

}  // namespace

Computed compute(const formula::Program& program, double x, Precision precision) {
  Machine machine{precision.rounded(x), precision};
  return formula::run(program.code(), machine);
}

}  // namespace tercet::detail::quadrature
