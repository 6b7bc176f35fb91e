/// \file
/// A monoid tells `reduce` and the scans how to combine values. It is any copyable type with
///
///     using value_type = ...;
///     KOKKOS_FUNCTION value_type identity() const;
///     KOKKOS_FUNCTION value_type operator()(const value_type& left, const value_type& right) const;
///
/// The operation must be associative. It need not commute: `left` always comes from lower indices.
#pragma once

#include <Kokkos_Core.hpp>

#include <type_traits>
#include <utility>

namespace tercet {

/// Addition, the default monoid.
template <class T>
struct Sum {
  using value_type = T;
  KOKKOS_FUNCTION T identity() const { return T(0); }
  KOKKOS_FUNCTION T operator()(const T& left, const T& right) const { return left + right; }
};

namespace detail {

template <class M, class = void>
inline constexpr bool is_monoid = false;

template <class M>
inline constexpr bool
    is_monoid<M, std::void_t<typename M::value_type,
                             decltype(std::declval<const M&>()(std::declval<const M&>().identity(),
                                                               std::declval<const M&>().identity()))>> = true;

template <class M>
constexpr void expect_monoid() {
  static_assert(
      is_monoid<M>,
      "tercet: expected a monoid, with value_type, identity() const and operator()(left, right) const");
}

}  // namespace detail
}  // namespace tercet
