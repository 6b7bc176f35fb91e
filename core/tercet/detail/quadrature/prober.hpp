/// \file
/// Runs the probes on one queue.
#pragma once

#include <tercet/detail/quadrature/adaptive.hpp>
#include <tercet/detail/quadrature/probes.hpp>
#include <tercet/detail/scratch.hpp>

#include <algorithm>
#include <vector>

namespace tercet::detail::quadrature {

/// Sets the sighting of each ray. Waits.
template <class Queue>
void probe(const Queue& queue, const Sampler& sampler, Precision precision, std::vector<Ray>& rays) {
  constexpr Index slab_cells = Index{1} << (is_host<Queue> ? 12 : 17);
  if (rays.empty()) return;
  struct Batch {
    Index first;
    Index rays;
    Index cells;
  };
  std::vector<Batch> batches{{0, 0, 0}};
  Index most = 0;
  for (Ray& ray : rays) {
    const Batch full = batches.back();
    if (full.cells + ray.cells() > slab_cells) batches.push_back({full.first + full.rays, 0, 0});
    ray.first_cell = batches.back().cells;
    batches.back().rays += 1;
    batches.back().cells += ray.cells();
    most = std::max(most, batches.back().cells);
  }

  const Scratch<SharedMemory<Queue>> shared(label, queue, rays.size() * sizeof(Ray));
  const Scratch<Queue> slab(label, queue, most * ((cell_points * sizeof(double)) + sizeof(Index)));
  auto* const published = shared.template data<Ray>();
  auto* const values = slab.template data<double>() + most;
  auto* const owners = slab.template data<Index>();
  std::copy(rays.begin(), rays.end(), published);
  for (const Batch& batch : batches) {
    for_each(label, queue, batch.rays, 32, PlaceProbes{published + batch.first, owners, values, precision});
    sampler({values, owners, batch.cells});
    for_each(label, queue, batch.rays, 32, ScanProbes{published + batch.first, values, precision});
  }
  fence(queue, label);
  std::copy(published, published + rays.size(), rays.begin());
}

}  // namespace tercet::detail::quadrature
