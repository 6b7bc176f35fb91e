/// \file
/// The one description of a matrix or a recurrence that the compiled solver sees.
#pragma once

#include <type_traits>

namespace tercet {

template <class T>
class Toeplitz;
template <class T>
class Recurrence;

namespace detail {

template <class T>
inline constexpr bool is_scalar = std::is_same_v<T, float> || std::is_same_v<T, double>;

/// The type that holds entries given as `Ts`: integers alone make doubles.
template <class... Ts>
using EntryType = std::conditional_t<(std::is_integral_v<Ts> && ...), double, std::common_type_t<Ts...>>;

/// T, in a form that leaves its deduction to the guides that use `EntryType`.
template <class T>
using Entry = std::common_type_t<T>;

struct Row {
  double lower = 0;
  double diagonal = 0;
  double upper = 0;
};

struct System {
  Row first;
  Row interior;
  Row last;
  double first_offset = 0;  ///< Added to the right side of the first row.
  double last_offset = 0;   ///< Added to the right side of the last row.
  double epsilon = 0;       ///< The relative spacing of the type that the entries came in.
  bool first_is_replaced = false;
  bool is_recurrence = false;  ///< Bidiagonal with a unit diagonal, and solved even if it is not dominant.
};

/// Translates the public types.
struct SystemOf {
  template <class T>
  static System get(const Toeplitz<T>& matrix) {
    return matrix.system_;
  }

  template <class T>
  static System get(const Recurrence<T>& recurrence) {
    const double a = recurrence.a_;
    System system;
    system.interior = recurrence.backward_ ? Row{0, 1, -a} : Row{-a, 1, 0};
    system.first = {0, 1, system.interior.upper};
    system.last = {system.interior.lower, 1, 0};
    (recurrence.backward_ ? system.last_offset : system.first_offset) = a * recurrence.start_;
    system.is_recurrence = true;
    return system;
  }

  template <class Other>
  static System get(const Other& /*other*/) {
    static_assert(sizeof(Other) == 0, "tercet: expected a tercet::Toeplitz or a tercet::Recurrence");
    return {};
  }
};

}  // namespace detail
}  // namespace tercet
