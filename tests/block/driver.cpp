/// \file
/// Takes a `System` to the default execution space, and its solution back.
#include <gtest/gtest.h>
#include <tercet/block.hpp>

#include <cstddef>
#include <cstring>
#include <limits>
#include <type_traits>
#include <vector>

#include "systems.hpp"

namespace test {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Memory = Exec::memory_space;

/// Where the elements of an array lie in its allocation.
struct Placement {
  Placement(const std::vector<int>& extents, Layout kind) {
    const int rank = static_cast<int>(extents.size());
    const int halo = kind == Layout::with_halos ? 1 : 0;
    for (int step = 0; step < rank; ++step) {
      // With halos, the lines run fastest and the other dimensions follow from the right.
      const int k = kind == Layout::left ? step : (rank - 1 - step + halo) % rank;
      layout.dimension[k] = extents[k];
      layout.stride[k] = size;
      offsets[0] += halo * size;
      size *= extents[k] + (2 * halo);
    }
    for (int k = 0; k < rank; ++k) {
      std::vector<std::size_t> finer;
      for (const std::size_t offset : offsets) {
        for (int i = 0; i < extents[k]; ++i) finer.push_back(offset + (i * layout.stride[k]));
      }
      offsets = finer;
    }
  }

  Kokkos::LayoutStride layout;
  std::size_t size = 1;
  std::vector<std::size_t> offsets{0};
};

/// An array in the execution space's memory, with NaN in its halos.
template <class Scalar>
class Array {
 public:
  Array(const Values& values, const std::vector<int>& extents, Layout layout)
      : placement_(extents, layout),
        sent_(placement_.size, narrowed(std::numeric_limits<double>::quiet_NaN())),
        bytes_("array", sent_.size() * sizeof(Scalar)) {
    for (std::size_t k = 0; k < values.size(); ++k) sent_[placement_.offsets[k]] = narrowed(values[k]);
    Kokkos::deep_copy(bytes_, bytes_of(sent_));
  }

  template <class Data>
  [[nodiscard]] auto view() const {
    const std::size_t start = placement_.offsets.empty() ? 0 : placement_.offsets[0];
    return Kokkos::View<Data, Kokkos::LayoutStride, Memory>(reinterpret_cast<Scalar*>(bytes_.data()) + start,
                                                            placement_.layout);
  }

  /// Returns the elements, and expects them unchanged unless `may_change`. The halos never may.
  Values fetch(bool may_change) const {
    auto found = sent_;
    Kokkos::deep_copy(bytes_of(found), bytes_);
    Values values;
    for (const std::size_t offset : placement_.offsets) {
      const Kokkos::complex<double> value(found[offset]);
      values.emplace_back(value.real(), value.imag());
      if (may_change) found[offset] = sent_[offset];
    }
    EXPECT_TRUE(found.empty() || std::memcmp(found.data(), sent_.data(), bytes_.size()) == 0);
    return values;
  }

 private:
  static Scalar narrowed(Value value) {
    if constexpr (std::is_floating_point_v<Scalar>) {
      return static_cast<Scalar>(value.real());
    } else {
      return Scalar(value.real(), value.imag());
    }
  }

  static auto bytes_of(std::vector<Scalar>& values) {
    return Kokkos::View<char*, Kokkos::HostSpace>(reinterpret_cast<char*>(values.data()),
                                                  values.size() * sizeof(Scalar));
  }

  Placement placement_;
  std::vector<Scalar> sent_;
  Kokkos::View<char*, Memory> bytes_;
};

template <class Scalar>
Result solve_as(const System& system, const Job& job) {
  std::vector<int> extents{system.lines, system.n, system.m};
  const Array<Scalar> b(system.b, extents, job.of_b);
  const Array<Scalar> x(job.in_place ? system.b : Values(system.b.size(), blank), extents, job.of_x);
  extents.push_back(system.m);
  if (system.is_shared) extents.erase(extents.begin());
  std::vector<Array<Scalar>> blocks;
  blocks.reserve(system.blocks.size());
  for (const Values& values : system.blocks) blocks.emplace_back(values, extents, job.of_matrix);

  const auto solve_with = [&](const auto& view_of) {
    const tercet::block::Tridiagonal matrix(view_of(blocks[0]), view_of(blocks[1]), view_of(blocks[2]));
    return tercet::block::solve(Exec(), matrix, (job.in_place ? x : b).template view<Scalar***>(),
                                x.template view<Scalar***>());
  };
  const tercet::Status status =
      system.is_shared ? solve_with([](const Array<Scalar>& a) { return a.template view<Scalar***>(); })
                       : solve_with([](const Array<Scalar>& a) { return a.template view<Scalar****>(); });
  for (const Array<Scalar>& array : blocks) array.fetch(false);
  b.fetch(false);
  return {status, x.fetch(true)};
}

}  // namespace

Result solve(const System& system, const Job& job) {
  if (!system.type.is_complex)
    return system.type.is_float ? solve_as<float>(system, job) : solve_as<double>(system, job);
  return system.type.is_float ? solve_as<Kokkos::complex<float>>(system, job)
                              : solve_as<Kokkos::complex<double>>(system, job);
}

}  // namespace test
