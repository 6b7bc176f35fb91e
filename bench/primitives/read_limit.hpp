/// \file
/// The limit of a reduction: the time to read an array of doubles once.
#pragma once

#include <tercet/detail/launch.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cub/device/device_reduce.cuh>
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <stdexcept>

#include "timing.hpp"

namespace bench {

using tercet::Index;

#ifdef KOKKOS_ENABLE_CUDA

/// CUB's sum, with its workspace allocated. It writes to pinned memory, its quickest way to the host.
class ReadLimit {
 public:
  static constexpr const char* name = "beside CUB";

  explicit ReadLimit(const Kokkos::View<double*>& values) : values_(values), sum_("sum") {
    queue(Kokkos::Cuda());
    work_ = Kokkos::View<char*>("work", bytes_);
  }

  void measure(const Kokkos::Cuda& exec) {
    times_.measure(exec, 1, [&] { queue(exec); });
  }

  [[nodiscard]] double median() { return times_.median(); }

 private:
  void queue(const Kokkos::Cuda& exec) {
    const cudaError_t error = cub::DeviceReduce::Sum(work_.data(), bytes_, values_.data(), sum_.data(),
                                                     static_cast<int>(values_.size()), exec.cuda_stream());
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
  }

  Kokkos::View<double*> values_;
  Kokkos::View<double, Kokkos::SharedHostPinnedSpace> sum_;
  Kokkos::View<char*> work_;
  std::size_t bytes_ = 0;
  Times times_;
};

#else

/// The fastest of four loops that only load one word of each cache line. Each thread reads from one, four or
/// eight places at once, and from eight with prefetching.
class ReadLimit {
 public:
  static constexpr const char* name = "beside a read";

  explicit ReadLimit(const Kokkos::View<double*>& values) : values_(values) {}

  void measure(const Kokkos::DefaultExecutionSpace& exec) {
    times_[0].measure(exec, 1, [&] { read<1, 0>(exec); });
    times_[1].measure(exec, 1, [&] { read<4, 0>(exec); });
    times_[2].measure(exec, 1, [&] { read<8, 0>(exec); });
    times_[3].measure(exec, 1, [&] { read<8, 128>(exec); });
  }

  [[nodiscard]] double median() {
    return std::min({times_[0].median(), times_[1].median(), times_[2].median(), times_[3].median()});
  }

 private:
  template <int Streams, int Ahead>
  void read(const Kokkos::DefaultExecutionSpace& exec) const {
    const Index threads = exec.concurrency();
    const Index each = static_cast<Index>(values_.size()) / (threads * Streams);
    tercet::detail::for_each("bench::read", exec, threads, 1, [&](Index thread) {
      const double* first = values_.data() + (thread * Streams * each);
      for (Index i = 0; i < each - Ahead; i += 8) {
        for (int stream = 0; stream < Streams; ++stream) {
          const double* word = first + (stream * each) + i;
          if (Ahead > 0) __builtin_prefetch(word + Ahead, 0, 2);
          static_cast<void>(*static_cast<const volatile double*>(word));
        }
      }
    });
  }

  Kokkos::View<double*> values_;
  std::array<Times, 4> times_;
};

#endif

}  // namespace bench
