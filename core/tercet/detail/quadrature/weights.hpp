/// \file
/// The composite rules on equal panels, as sums of weighted values.
#pragma once

#include <tercet/detail/compensated.hpp>
#include <tercet/detail/quadrature/outcome.hpp>
#include <tercet/integral.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <limits>
#include <vector>

namespace tercet::detail::quadrature {

/// What one value adds to an integral, and to its difference from the same rule on every second point.
struct Term {
  double value;
  double change;

  TERCET_FUNCTION Term operator+(const Term& other) const {
    return {value + other.value, change + other.change};
  }
  TERCET_FUNCTION Term operator*(double y) const { return {value * y, change * y}; }
};

/// The values at four neighbouring points.
using Quartet = Kokkos::Array<double, 4>;

struct Sums {
  Compensated<double> value;
  double change = 0;
  double magnitude = 0;

  /// The result, where the terms lack `factor`.
  template <class Real>
  Integral<Real> integral(double factor, bool has_change, Index evaluations) const {
    using Limits = std::numeric_limits<Real>;
    const double error = std::abs(change) + (Limits::epsilon() * magnitude);
    // Underflow has taken half the digits or more.
    const bool is_lost = magnitude > 0 && factor != 0 &&
                         magnitude * std::abs(factor) < Limits::min() * std::sqrt(double{Limits::epsilon()});
    return outcome<Real>((value.sum * factor) + (value.error * factor),
                         has_change ? error * std::abs(factor) : std::numeric_limits<double>::quiet_NaN(),
                         evaluations, is_lost ? Cause::tolerance_too_tight : Cause::ok);
  }
};

struct AddTerms {
  using value_type = Sums;
  static constexpr bool is_commutative = true;

  TERCET_FUNCTION static Sums identity() { return {}; }
  TERCET_FUNCTION static void absorb(Sums& total, const Term& term, Index /*position*/) {
    total.value.add(term.value);
    total.change += term.change;
    total.magnitude += std::abs(term.value);
  }
  TERCET_FUNCTION Sums operator()(Sums left, const Sums& right) const {
    left.value.add(right.value);
    return {left.value, left.change + right.change, left.magnitude + right.magnitude};
  }
};

/// The trapezoid rule or Simpson's. If the panels are odd in number, Simpson's gives the last one the cubic
/// through the last four points, and so stays exact for cubics.
class EdgeWeights {
 public:
  EdgeWeights(RuleKind kind, Index panels, double step);

  /// The inner weights are powers of two, which round nothing, and lack this.
  [[nodiscard]] TERCET_FUNCTION double factor() const { return factor_; }
  [[nodiscard]] bool has_change() const { return panels_ >= (is_simpson_ ? 4 : 2); }

  TERCET_FUNCTION Term operator()(double y, Index i) const {
    if (0 < i && i < panels_ - 4) return inner_[i & 3] * y;
    return (i == 0 ? first_ : last_[panels_ - i]) * y;
  }

  /// Whether the four points from `first`, a multiple of 4, are clear of the ends.
  TERCET_FUNCTION bool is_inner(Index first) const { return 0 < first && first + 3 < panels_ - 4; }
  TERCET_FUNCTION Term of_inner(const Quartet& y) const {
    return (inner_[0] * y[0] + inner_[1] * y[1]) + (inner_[2] * y[2] + inner_[3] * y[3]);
  }

 private:
  [[nodiscard]] Term weight(Index i, double scale) const;

  Index panels_;
  bool is_simpson_;
  double factor_ = 0;
  Term first_{};
  Kokkos::Array<Term, 4> inner_{};
  Kokkos::Array<Term, 5> last_{};  ///< From the end.
};

/// On [0, 1].
struct GaussNode {
  double position;
  double weight;
};

/// Takes time in proportion to the square of `points`.
std::vector<GaussNode> gauss_legendre_nodes(int points);

}  // namespace tercet::detail::quadrature
