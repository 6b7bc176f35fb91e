/// \file
/// Adaptive integration as the compiled library offers it. Only the sampler knows the integrand.
#pragma once

#include <tercet/detail/lines.hpp>
#include <tercet/detail/quadrature/problems.hpp>

#include <functional>

namespace tercet::detail::quadrature {

/// The points of some cells, `cell_points` for each, and the integral that each cell belongs to.
struct Points {
  double* values;
  const Index* owners;
  Index cells;
};

/// Queues the replacement of each point by the integrand's value there.
using Sampler = std::function<void(const Points&)>;

/// Sets the results of the problems in `which`. Waits. Compiled for every queue.
template <class Queue>
void integrate_adaptively(const Queue& queue, const Sampler& sampler, Problems& problems, Extent which);

}  // namespace tercet::detail::quadrature
