/// \file
/// Moves test data between vectors and Views, and picks the sizes at which to test.
#pragma once

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <initializer_list>
#include <set>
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

/// 1 to 5, and the sizes from 1 below to 3 above each of `edges`.
inline std::set<std::size_t> sizes_around(std::initializer_list<std::size_t> edges) {
  std::set<std::size_t> sizes{1, 2, 3, 4, 5};
  for (const std::size_t edge : edges) {
    for (std::size_t n = edge - 1; n <= edge + 3; ++n) sizes.insert(n);
  }
  return sizes;
}

}  // namespace test
