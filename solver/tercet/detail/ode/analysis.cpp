#include <tercet/detail/ode/analysis.hpp>
#include <tercet/detail/ode/notation.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace tercet::detail::ode {
namespace {

/// What is known of a part of a formula.
struct Part {
  Dependence dependence = Dependence::none;
  bool has_x = false;
  /// If it is offset + slope x. Else both are NaN.
  double offset = NAN;
  double slope = NAN;
};

/// The `Machine` of `formula::run` whose values are those.
struct Analyst {
  using Value = Part;
  Analysis& found;

  static Part constant(const double* number) { return {Dependence::none, false, *number, 0}; }

  static Part variable(int index, int /*slot*/) {
    if (index == 0) return {Dependence::none, true, 0, 1};
    return index < first_table ? Part{Dependence::linear_with_constants, false}
                               : Part{Dependence::none, true};
  }

  Part apply(Operation operation, Part a, Part b, int /*slot*/) const {
    if (formula::is_unary(operation)) b = {Dependence::none, false, 0, 0};
    // The simpler factor goes last.
    if (operation == Operation::multiply &&
        std::pair(a.dependence, a.has_x) < std::pair(b.dependence, b.has_x))
      std::swap(a, b);
    Part result{std::max(a.dependence, b.dependence), a.has_x || b.has_x};
    const bool adds =
        operation == Operation::add || operation == Operation::subtract || operation == Operation::negate;
    const bool scales = (operation == Operation::multiply || operation == Operation::divide) &&
                        b.dependence == Dependence::none;
    if (adds || (scales && !b.has_x)) {
      result.offset = formula::value_of(operation, a.offset, b.offset);
      result.slope = formula::value_of(operation, a.slope, adds ? b.slope : b.offset);
      return result;
    }
    note(operation, a, b);
    if (result.dependence != Dependence::none)
      result.dependence = std::max(result.dependence, scales ? Dependence::linear : Dependence::nonlinear);
    return result;
  }

  Part choose(Part condition, Part a, Part b, int slot) const {
    Part either = apply(Operation::add, a, b, slot);
    either.offset = either.slope = condition.offset = condition.slope = NAN;
    if (condition.dependence != Dependence::none)
      return {Dependence::nonlinear, either.has_x || condition.has_x};
    return apply(Operation::multiply, either, condition, slot);
  }

  void note(Operation operation, const Part& a, const Part& b) const {
    const auto add = [](std::vector<double>& points, double offset, double slope) {
      if (std::isfinite(offset / slope)) points.push_back(-offset / slope);
    };
    if ((Operation::less <= operation && operation <= Operation::greater_equal) ||
        operation == Operation::sign) {
      add(found.jumps, a.offset - b.offset, a.slope - b.slope);
    } else if (operation == Operation::abs || operation == Operation::min || operation == Operation::max) {
      add(found.kinks, a.offset - b.offset, a.slope - b.slope);
    } else {
      add(found.suspects, a.offset, a.slope);
      add(found.suspects, b.offset, b.slope);
    }
  }
};

}  // namespace

Analysis analyse(const Formula& compiled) {
  Analysis found;
  const Analyst analyst{found};
  const Part whole = formula::run(formula::code_of(compiled), analyst);
  found.dependence = whole.dependence;
  found.has_x = whole.has_x;
  return found;
}

}  // namespace tercet::detail::ode
