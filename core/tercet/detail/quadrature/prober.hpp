/// \file
/// Runs the probes on one queue.
#pragma once

#include <tercet/detail/quadrature/adaptive.hpp>
#include <tercet/detail/quadrature/probes.hpp>
#include <tercet/detail/scratch.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace tercet::detail::quadrature {

/// Its values and its owner.
inline constexpr std::size_t bytes_of_probed_cell = (cell_points * sizeof(double)) + sizeof(Index);

/// A thread of a GPU is slow to walk along a ray. So the host places and scans a few rays itself, in pinned
/// memory, and the GPU only samples their `cells`. Waits.
template <class Queue>
void probe_from_host(const Queue& queue, const Sampler& sampler, Precision precision, Index cells,
                     std::vector<Ray>& rays) {
  const Scratch<SharedMemory<Queue>> slab(label, queue, cells * bytes_of_probed_cell);
  auto* const owners = slab.template data<Index>();
  auto* const values = slab.template data<double>() + cells;
  const auto count = static_cast<Index>(rays.size());
  for (Index i = 0; i < count; ++i) PlaceProbes{rays.data(), owners, values, precision}(i);
  sampler({values, owners, cells});
  fence(queue, label);
  for (Index i = 0; i < count; ++i) ScanProbes{rays.data(), values, precision}(i);
}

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
  if (batches.size() == 1 && most <= 256) return probe_from_host(queue, sampler, precision, most, rays);

  const Scratch<SharedMemory<Queue>> shared(label, queue, rays.size() * sizeof(Ray));
  const Scratch<Queue> slab(label, queue, most * bytes_of_probed_cell);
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
