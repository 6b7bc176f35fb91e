/// \file
/// The arithmetic of the monoids in monoid.hpp.
#pragma once

#include <tercet/detail/compensated.hpp>
#include <tercet/detail/real.hpp>
#include <tercet/index.hpp>

#include <cmath>
#include <limits>
#include <type_traits>

namespace tercet::detail {

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_nan([[maybe_unused]] T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(value);
  } else {
    return false;
  }
}

/// A compensated sum. One that is infinite has a NaN for its error, and stays as a plain sum would be.
template <class T>
KOKKOS_FUNCTION T corrected(const T& sum, const T& error) {
  if constexpr (is_complex<T>) {
    return {corrected(sum.real(), error.real()), corrected(sum.imag(), error.imag())};
  } else {
    return std::isfinite(error) ? sum + error : sum;
  }
}

template <class T, class Item>
KOKKOS_FORCEINLINE_FUNCTION T modulus(const Item& item) {
  static_assert(std::is_floating_point_v<T>, "tercet: expected a real type for a norm");
  if constexpr (is_complex<Item>) {
    // hypot takes an infinity over a NaN.
    if (is_nan(item.real()) || is_nan(item.imag())) return static_cast<T>(item.real() + item.imag());
    return std::hypot(static_cast<T>(item.real()), static_cast<T>(item.imag()));
  } else {
    return std::fabs(static_cast<T>(item));
  }
}

/// A sum of squares in three ranges, after Blue (1978). The outer two are scaled by powers of two.
struct Squares {
  static constexpr double low = 0x1p-480;
  static constexpr double high = 0x1p480;
  static constexpr double up = 0x1p600;
  static constexpr double down = 0x1p-600;

  double small = 0;
  double middle = 0;  ///< Takes NaNs too.
  double large = 0;

  template <class Item>
  KOKKOS_FORCEINLINE_FUNCTION void add(const Item& item) {
    if constexpr (is_complex<Item>) {
      add(item.real());
      add(item.imag());
    } else {
      const double size = std::fabs(static_cast<double>(item));
      if (size > high) {
        large += (size * down) * (size * down);
      } else if (size < low) {
        small += (size * up) * (size * up);
      } else {
        middle += size * size;
      }
    }
  }

  KOKKOS_FUNCTION Squares operator+(const Squares& other) const {
    return {small + other.small, middle + other.middle, large + other.large};
  }

  KOKKOS_FUNCTION double root() const {
    if (large > 0) return std::sqrt(large + (rounded_here(middle * down) * down)) * up;
    if (middle == 0) return std::sqrt(small) * down;
    return std::sqrt(middle + (rounded_here(small * down) * down));
  }
};

template <class T, bool Greatest>
struct Extreme {
  static_assert(std::is_arithmetic_v<T>, "tercet: expected a real or integer type");
  using value_type = T;
  static constexpr bool is_commutative = true;

  KOKKOS_FUNCTION T identity() const { return worst; }
  KOKKOS_FUNCTION T operator()(T left, T right) const {
    // A first test that is nearly always true, and that NaN fails.
    if (Greatest ? left >= right : left <= right) return left;
    return is_nan(left) ? left : right;
  }

 private:
  using Limits = std::numeric_limits<T>;
  static constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  static constexpr T lowest = Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
  static constexpr T worst = Greatest ? lowest : highest;
};

template <class Place, class T, bool Greatest>
struct LocatedExtreme {
  using value_type = Place;
  static constexpr bool is_commutative = true;

  KOKKOS_FUNCTION Place identity() const { return {Extreme<T, Greatest>{}.identity(), -1}; }

  KOKKOS_FUNCTION Place operator()(const Place& left, const Place& right) const {
    if (Greatest ? left.value > right.value : left.value < right.value) return left;
    if (Greatest ? right.value > left.value : right.value < left.value) return right;
    if (is_nan(left.value) != is_nan(right.value)) return is_nan(left.value) ? left : right;
    return left.index < 0 || (right.index >= 0 && right.index < left.index) ? right : left;
  }

  template <class Item>
  KOKKOS_FUNCTION void absorb(Place& total, const Item& item, Index position) const {
    total = (*this)(total, {static_cast<T>(item), position});
  }
};

}  // namespace tercet::detail
