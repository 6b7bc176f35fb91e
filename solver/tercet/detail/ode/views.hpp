/// \file
/// Filling the Views of a `Curve`.
#pragma once

#include <tercet/bvp/solution.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/ode/problem.hpp>

#include <string>
#include <vector>

namespace tercet::detail::ode {

/// Not initialised.
template <class T, class Queue>
auto make_view(Index count) {
  // Freeing any View waits for the GPU.
  if constexpr (!is_host<Kokkos::DefaultExecutionSpace>) require_own_kokkos("GPU");
  return Kokkos::View<T*, typename Queue::memory_space>(
      Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), count);
}

/// Waits.
template <class T, class Queue>
auto view_of(const Queue& queue, const std::vector<T>& values) {
  auto view = make_view<T, Queue>(static_cast<Index>(values.size()));
  copy_bytes<typename Queue::memory_space, Kokkos::HostSpace>(label, queue, view.data(), values.data(),
                                                              values.size() * sizeof(T));
  return view;
}

}  // namespace tercet::detail::ode
