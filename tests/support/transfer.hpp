/// \file
/// Moves a `Line` to and from a View of any of the four scalar types.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <type_traits>

#include "support/lines.hpp"

namespace test {

template <class Scalar>
Scalar to_scalar(const Complex& value) {
  if constexpr (std::is_floating_point_v<Scalar>) {
    return static_cast<Scalar>(value.real());
  } else {
    using Real = typename Scalar::value_type;
    return {static_cast<Real>(value.real()), static_cast<Real>(value.imag())};
  }
}

template <class Scalar, class... Memory>
void upload(const Kokkos::View<Scalar*, Memory...>& view, const Line& values) {
  const auto host = Kokkos::create_mirror_view(view);
  Scalar* const data = host.data();
  for (std::size_t i = 0; i < values.size(); ++i) data[i] = to_scalar<Scalar>(values[i]);
  Kokkos::deep_copy(view, host);
}

template <class Scalar, class... Memory>
Kokkos::View<Scalar*, Memory...> uploaded(const Line& values) {
  const Kokkos::View<Scalar*, Memory...> view(Kokkos::view_alloc(Kokkos::WithoutInitializing, "values"),
                                              values.size());
  upload(view, values);
  return view;
}

template <class Scalar, class... Memory>
Line download(const Kokkos::View<Scalar*, Memory...>& view) {
  const auto host = Kokkos::create_mirror_view(view);
  Kokkos::deep_copy(host, view);
  const Scalar* const data = host.data();
  Line values(host.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if constexpr (std::is_floating_point_v<Scalar>) {
      values[i] = data[i];
    } else {
      values[i] = {data[i].real(), data[i].imag()};
    }
  }
  return values;
}

}  // namespace test
