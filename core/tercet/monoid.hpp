/// \file
/// A monoid tells `reduce` and the scans how to combine values. It is any copyable type with
///
///     using value_type = ...;
///     KOKKOS_FUNCTION value_type identity() const;
///     KOKKOS_FUNCTION value_type operator()(const value_type& left, const value_type& right) const;
///
/// The operation must be associative. It need not commute: `left` always comes from lower indices. A monoid
/// may also have any of these:
///
///     // Lets a reduction take the items in the order that is fastest.
///     static constexpr bool is_commutative = true;
///
///     // Appends the item at position i to a total. Without it, items are converted to value_type.
///     KOKKOS_FUNCTION void absorb(value_type& total, const Item& item, Index i) const;
///
///     // Turns a total into what the caller gets.
///     using result_type = ...;
///     KOKKOS_FUNCTION result_type finish(const value_type& total) const;
#pragma once

#include <tercet/detail/fold/monoid_traits.hpp>
#include <tercet/detail/fold/ready_made.hpp>
#include <tercet/index.hpp>

#include <Kokkos_Core.hpp>

#include <type_traits>

namespace tercet {

/// Addition, the default monoid.
template <class T>
struct Sum {
  using value_type = T;
  KOKKOS_FUNCTION T identity() const { return T(0); }
  KOKKOS_FUNCTION T operator()(const T& left, const T& right) const { return left + right; }
};

namespace detail {

/// The + of another type may be a concatenation. A member would pass to a monoid that derives from `Sum` for
/// its identity and has an operation of its own.
template <class T>
inline constexpr bool commutes<Sum<T>> = std::is_arithmetic_v<Real<T>>;

}  // namespace detail

/// Addition of real or complex numbers that carries its rounding errors along, and so is as accurate as a sum
/// in twice the precision. It gives a `T`, and costs no time where memory sets the pace.
template <class T>
struct CompensatedSum {
  static_assert(std::is_floating_point_v<detail::Real<T>>, "tercet: expected a real or complex type");
  using value_type = detail::Compensated<T>;
  using result_type = T;
  static constexpr bool is_commutative = true;

  KOKKOS_FUNCTION value_type identity() const { return {}; }
  KOKKOS_FUNCTION value_type operator()(value_type left, const value_type& right) const {
    left.add(right);
    return left;
  }
  template <class Item>
  KOKKOS_FUNCTION void absorb(value_type& total, const Item& item, Index /*position*/) const {
    total.add(static_cast<T>(item));
  }
  KOKKOS_FUNCTION T finish(const value_type& total) const {
    return detail::corrected(total.sum, total.error);
  }
};

/// The sum of the magnitudes of real or complex items, as a real `T`.
template <class T>
struct Norm1 : CompensatedSum<T> {
  template <class Item>
  KOKKOS_FUNCTION void absorb(detail::Compensated<T>& total, const Item& item, Index /*position*/) const {
    total.add(detail::modulus<T>(item));
  }
};

/// The Euclidean norm of real or complex items, as a float or a double. No square overflows or underflows.
template <class T>
struct Norm2 {
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, double>, "tercet: expected float or double");
  using value_type = detail::Squares;
  using result_type = T;
  static constexpr bool is_commutative = true;

  KOKKOS_FUNCTION value_type identity() const { return {}; }
  KOKKOS_FUNCTION value_type operator()(const value_type& left, const value_type& right) const {
    return left + right;
  }
  template <class Item>
  KOKKOS_FUNCTION void absorb(value_type& total, const Item& item, Index /*position*/) const {
    total.add(item);
  }
  KOKKOS_FUNCTION T finish(const value_type& total) const { return static_cast<T>(total.root()); }
};

/// The least item. It is NaN if any item is. Of no items it is infinity, or the largest integer.
template <class T>
struct Min : detail::Extreme<T, false> {};

/// The greatest item, likewise.
template <class T>
struct Max : detail::Extreme<T, true> {};

/// The greatest magnitude of real or complex items, as a real `T`. It is NaN if any item is.
template <class T>
struct NormInf : Max<T> {
  KOKKOS_FUNCTION T identity() const { return T(0); }
  template <class Item>
  KOKKOS_FUNCTION void absorb(T& total, const Item& item, Index /*position*/) const {
    total = (*this)(total, detail::modulus<T>(item));
  }
};

/// An item and its position along the axis, which is -1 if there were no items.
template <class T>
struct Located {
  T value{};
  Index index = -1;
};

/// `Min` as a `Located<T>`. Of equal items, and of NaNs, it finds the first.
template <class T>
struct MinLoc : detail::LocatedExtreme<Located<T>, T, false> {};

/// `Max`, likewise.
template <class T>
struct MaxLoc : detail::LocatedExtreme<Located<T>, T, true> {};

}  // namespace tercet
