/// \file
/// Moves test data between vectors and Views.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <vector>

namespace test {

using Exec = Kokkos::DefaultExecutionSpace;

template <class T, class Space = Exec, class Source>
Kokkos::View<T*, Space> to_view(const std::vector<Source>& values) {
  const Kokkos::View<T*, Space> view("values", values.size());
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < values.size(); ++i) host(i) = static_cast<T>(values[i]);
  Kokkos::deep_copy(view, host);
  return view;
}

template <class T = double, class View>
std::vector<T> to_vector(const View& view) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace{}, view);
  return std::vector<T>(host.data(), host.data() + host.size());
}

}  // namespace test
