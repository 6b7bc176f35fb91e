/// \file
/// The checks that public calls make on their arguments.
#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/index.hpp>

#include <cstddef>
#include <type_traits>

namespace tercet::detail {

/// Compiles only if `Exec` can read `View` as one line of values.
template <class Exec, class View>
constexpr void expect_input() {
  static_assert(Kokkos::is_execution_space<Exec>::value,
                "tercet: expected a Kokkos execution space as the first argument");
  static_assert(Kokkos::is_view<View>::value, "tercet: expected a Kokkos::View");
  static_assert(int(View::rank) == 1, "tercet: expected a View of rank 1");
  static_assert(bool(Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible),
                "tercet: expected a View in memory that the execution space can access");
}

/// Compiles only if `Exec` can also write `View`.
template <class Exec, class View>
constexpr void expect_output() {
  expect_input<Exec, View>();
  static_assert(!std::is_const_v<typename View::value_type>, "tercet: expected a View of non-const values");
}

template <class View>
Index length(const View& view) {
  return static_cast<Index>(view.extent(0));
}

/// Throws std::invalid_argument, naming `call` and both lengths, unless they are equal.
void require_same_length(const char* call, const char* first, Index first_length, const char* second,
                         Index second_length);

/// Where the elements of a line lie in memory, in bytes.
struct Footprint {
  const void* start;
  Index length;
  Index step;
  Index element;
};

template <class View>
Footprint footprint(const View& view) {
  constexpr auto element = static_cast<Index>(sizeof(typename View::value_type));
  return {view.data(), length(view), static_cast<Index>(view.stride(0)) * element, element};
}

/// Throws std::invalid_argument unless the lines are the same elements or have none in common.
/// Lines with different strides that interleave are taken to overlap if they could, were they longer.
void require_same_or_disjoint(const char* call, const Footprint& input, const Footprint& output);

}  // namespace tercet::detail
