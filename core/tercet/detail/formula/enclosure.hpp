/// \file
/// Bounds on a formula over a cell of its first variable, by interval arithmetic in the mean-value form. For
/// the host, and free of Kokkos.
///
/// Sums and products of functions that are smooth on the scale of the cell are so too. A narrow feature can
/// thus arise only where another operation is given a range over which it is far from a polynomial: a divisor
/// that comes near zero, an exponent that varies widely, a comparison that changes sides.
#pragma once

#include <tercet/detail/formula/program.hpp>
#include <tercet/detail/formula/range.hpp>

#include <array>
#include <cstdint>
#include <functional>

namespace tercet::detail::formula {

struct Discontinuity {
  enum class Kind : std::uint8_t { none, kink, jump };

  Kind kind = Kind::none;
  bool is_nearer_start = false;  ///< Than the end of the cell.

  bool operator<(const Discontinuity& other) const { return kind < other.kind; }
};

/// A value as it is computed, and a bound on its rounding error to first order.
struct Rounded {
  double value = 0;
  double error = 0;
};

/// The result of an operation in double.
Rounded rounded(Operation operation, Rounded a, Rounded b);

struct Enclosure {
  Range values;                   ///< Empty if they are all NaN. Here 0 times infinity is 0.
  Range rises{0, 0};              ///< Of the derivative, times the width of the cell.
  std::array<Rounded, 2> ends{};  ///< At the ends of the cell.
  double hidden = 0;              ///< How far it may stray from what a few samples across the cell show.
  Discontinuity discontinuity{};  ///< The worst that it may have in the cell, as far as that is known.
  bool is_known = true;

  /// The straight line between two values.
  static Enclosure line(double first, double last) {
    return {Range::around({first, last}),
            first == last ? Range{0, 0} : Range::around({last - first}),
            {{{first}, {last}}}};
  }

  /// A variable of which nothing is known.
  static Enclosure unknown() {
    return {Range::everything(), Range::everything(), {{{NAN}, {NAN}}}, 0, {}, false};
  }
};

/// Encloses a variable, from number 1 on, over a cell. If it is empty, they are all unknown.
using Variables = std::function<Enclosure(int variable, Range cell)>;

/// `cell` is finite.
Enclosure enclose(const Code<double>& code, Range cell, const Variables& variables = {});

}  // namespace tercet::detail::formula
