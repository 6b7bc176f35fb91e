/// \file
/// The study: every size, problem, precision and space.
#pragma once

#include <tercet/detail/gpu_runtime.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>

#include "hybrid.hpp"
#include "machine.hpp"
#include "memory.hpp"
#include "methods.hpp"
#include "options.hpp"
#ifdef PAPER_WITH_CUSPARSE
#include "cusparse.hpp"
#endif

namespace paper {

/// Evaluates the right side and the exact solution.
template <class Problem>
void evaluate(const Arena<Host>& arena, Index n) {
  fill_right_side<Problem>(Arena<Host>::Array(arena.b.data(), n));
  double* const exact = arena.exact.data();
  const double h = 1.0 / static_cast<double>(n);
  Kokkos::parallel_for("paper::exact", all_rows(Host(), n),
                       [=](Index i) { exact[i] = Problem::u(static_cast<double>(i) * h); });
}

/// The memory of `array`, for values of either precision.
template <class T, class Array>
T* as(const Array& array) {
  return reinterpret_cast<T*>(array.data());
}

class Study {
 public:
  /// Allocates for the largest size that fits, and records the larger ones as skipped.
  Study(Options options, Results& results)
      : options_(std::move(options)),
        results_(&results),
        host_rows_(
            rows_that_fit("host", 3 + host_spare + (options_.hybrid ? 1 : 0),
                          options_.memory_bytes > 0 ? options_.memory_bytes : cli::available_memory())),
        device_rows_(options_.device ? std::min(host_rows_, rows_that_fit("device", 3 + device_spare,
                                                                          free_device_bytes()))
                                     : 0),
        host_(host_rows_, options_.host ? host_spare : 0),
        device_(device_rows_, device_spare),
        pinned_("paper::pinned", options_.hybrid ? host_rows_ : 0) {}

  /// Throws std::runtime_error if no size fits in memory.
  void run() const {
    if (host_rows_ == 0) throw std::runtime_error("no size fits in memory");
    for (const int size : options_.sizes) {
      if (Index{1} << size > host_rows_) break;
      run_problem<P1>(size, true);
      run_problem<P2>(size, false);
    }
  }

 private:
  static constexpr int host_spare = 2;    ///< LAPACK's factors.
  static constexpr int device_spare = 3;  ///< cuSPARSE's diagonals.

  static double free_device_bytes() { return static_cast<double>(tercet::detail::free_bytes(Device())); }

  Index rows_that_fit(const char* space, int lines, double available) const {
    Index rows = 0;
    for (const int size : options_.sizes) {
      const double needed = std::ldexp(1.05 * lines * sizeof(double), size);  // With room for workspace.
      if (needed <= available) {
        rows = Index{1} << size;
        continue;
      }
      results_->skip({space, "", "", size}, "all",
                     "it needs " + std::to_string(std::lround(needed / 0x1p20)) + " MiB of memory, and has " +
                         std::to_string(std::lround(available / 0x1p20)));
    }
    return rows;
  }

  template <class Problem>
  void run_problem(int size, bool sweeps) const {
    const Index n = Index{1} << size;
    evaluate<Problem>(host_, n);
    if (n <= device_rows_) upload<double>(host_.exact, device_.exact, n);
    run_spaces<double>({"", Problem::name, "double", size}, sweeps);

    copy_by_loop(Host(), n, host_.b.data(), as<float>(host_.work));
    copy_by_loop(Host(), n, as<float>(host_.work), as<float>(host_.b));
    run_spaces<float>({"", Problem::name, "float", size}, sweeps);
  }

  template <class T>
  void run_spaces(const Case& what, bool sweeps) const {
    const Index n = Index{1} << what.log2_rows;
    if (options_.host) {
      const auto trial = start<T>("host", what, sweeps, host_);
      measure_parallel(trial);
      measure_sequential(trial);
    }
    if constexpr (has_gpu) {
      if (n <= device_rows_) {
        upload<T>(host_.b, device_.b, n);
        const auto trial = start<T>("device", what, sweeps, device_);
        measure_parallel(trial);
#ifdef PAPER_WITH_CUSPARSE
        measure_cusparse(trial);
#endif
      }
      if (options_.hybrid && sweeps) {
        auto trial = start<T>("hybrid", what, sweeps, host_);
        trial.work = as<T>(pinned_);
        measure_hybrid(trial);
      }
    }
  }

  template <class T, class Exec>
  Trial<Exec, T> start(const char* space, Case what, bool sweeps, const Arena<Exec>& arena) const {
    what.space = space;
    results_->announce(what);
    const Index n = Index{1} << what.log2_rows;
    return {Exec(), what,           results_,           &options_,         sweeps,
            n,      as<T>(arena.b), arena.exact.data(), as<T>(arena.work), as<T>(arena.spare)};
  }

  template <class T>
  static void upload(const Arena<Host>::Array& from, const Arena<Device>::Array& to, Index n) {
    Kokkos::deep_copy(Kokkos::View<T*, Device::memory_space>(as<T>(to), n),
                      Kokkos::View<T*, Kokkos::HostSpace>(as<T>(from), n));
  }

  Options options_;
  Results* results_;
  Index host_rows_;
  Index device_rows_;
  Arena<Host> host_;
  Arena<Device> device_;
  Kokkos::View<double*, tercet::detail::SharedMemory<Device>::memory_space> pinned_;
};

}  // namespace paper
