/// \file
/// Interval arithmetic, rounded to nearest. For the host, and free of Kokkos.
#pragma once

#include <algorithm>
#include <cmath>
#include <initializer_list>

namespace tercet::detail::formula {

/// A product in which 0 times infinity is 0.
inline double times(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

/// A closed interval, which is empty at first.
struct Range {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;

  static Range everything() { return {-HUGE_VAL, HUGE_VAL}; }

  static Range around(std::initializer_list<double> numbers) {
    Range hull;
    for (const double number : numbers) hull.include(number);
    return hull;
  }

  /// Ignores NaN.
  void include(double number) {
    low = std::min(low, number);
    high = std::max(high, number);
  }

  [[nodiscard]] bool is_empty() const { return low > high; }
  [[nodiscard]] bool holds(double number) const { return low <= number && number <= high; }
  [[nodiscard]] double width() const { return low < high ? high - low : 0; }
  /// The largest and the least absolute value.
  [[nodiscard]] double magnitude() const { return std::max({-low, high, 0.0}); }
  [[nodiscard]] double mignitude() const { return std::max({low, -high, 0.0}); }
};

inline Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

// The operands are not empty.

inline Range operator-(Range a) { return {-a.high, -a.low}; }
inline Range operator+(Range a, Range b) { return Range::around({a.low + b.low, a.high + b.high}); }

inline Range operator*(Range a, Range b) {
  return Range::around(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
}

inline Range reciprocal(Range a) {
  if (a.low < 0 && a.high > 0) return Range::everything();
  const Range sizes{1 / std::abs(a.magnitude()), 1 / std::abs(a.mignitude())};
  return a.low < 0 ? -sizes : sizes;
}

}  // namespace tercet::detail::formula
