/// \file
/// The grid that a caller gives, and the checks on it.
#pragma once

#include <tercet/bvp/options.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/ode/problem.hpp>

#include <type_traits>
#include <vector>

namespace tercet::detail::ode {

template <class T>
inline constexpr bool is_grid = std::is_integral_v<T> || Kokkos::is_view<T>::value;

struct Grid {
  Index intervals = 0;
  std::vector<double> nodes;  ///< Empty if they are evenly spaced.
};

/// Waits for `queue`.
template <class Queue, class Given>
Grid grid_of([[maybe_unused]] const Queue& queue, const Given& given) {
  if constexpr (std::is_integral_v<Given>) {
    return {static_cast<Index>(given), {}};
  } else {
    static_assert(int(Given::rank) == 1 && std::is_same_v<typename Given::non_const_value_type, double>,
                  "tercet: expected the nodes of a grid in a View of doubles of rank 1");
    const auto count = static_cast<Index>(given.extent(0));
    const auto stride = static_cast<Index>(given.stride(0));
    std::vector<double> nodes = download<typename Given::memory_space>(
        label, queue, given.data(), count > 0 ? ((count - 1) * stride) + 1 : 0);
    for (Index i = 0; i < count; ++i) nodes[i] = nodes[i * stride];
    nodes.resize(count);
    return {count - 1, std::move(nodes)};
  }
}

/// Each throws std::invalid_argument, naming `call` and the value at fault.
void require_interval(const char* call, double a, double b);
void require_grid(const char* call, double a, double b, const Grid& grid, int order);
void require_problem(const char* call, const Problem& problem, const tercet::bvp::Options& options);

/// Gives `grid` a node at each of `breaks`, which are in order and inside [a, b]. Returns the numbers of
/// those nodes, with the first and the last.
std::vector<Index> add_breaks(double a, double b, const std::vector<double>& breaks, Grid& grid);

}  // namespace tercet::detail::ode
