/// \file
/// One right side on one space: times a method on it, and records the error of the answer.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "options.hpp"
#include "problems.hpp"
#include "results.hpp"

namespace paper {

/// The memory of one space, which every size, problem and precision reuses.
template <class Exec>
struct Arena {
  using Array = Kokkos::View<double*, typename Exec::memory_space>;

  /// `spare` has `spare_lines` times `rows` values. Every page is touched now, and so not while timed.
  Arena(Index rows, int spare_lines)
      : b("paper::b", rows),
        exact("paper::exact", rows),
        work("paper::work", rows),
        spare("paper::spare", spare_lines * rows) {}

  Array b;
  Array exact;
  Array work;
  Array spare;
};

/// The 2-norm of x - exact over that of exact.
template <class Exec, class T>
double error_against(const Exec& exec, Index n, const T* x, const double* exact) {
  double error = 0;
  double size = 0;
  Kokkos::parallel_reduce(
      "paper::error", all_rows(exec, n),
      KOKKOS_LAMBDA(Index i, double& error_squares, double& squares) {
        error_squares += (x[i] - exact[i]) * (x[i] - exact[i]);
        squares += exact[i] * exact[i];
      },
      error, size);
  return std::sqrt(error / size);
}

template <class Exec, class From, class To>
void copy_by_loop(const Exec& exec, Index n, const From* from, To* to) {
  Kokkos::parallel_for(
      "paper::copy", all_rows(exec, n), KOKKOS_LAMBDA(Index i) { to[i] = static_cast<To>(from[i]); });
}

template <class Exec, class T>
struct Trial {
  using Line = Kokkos::View<T*, typename Exec::memory_space>;

  Exec exec;
  Case what;
  Results* results = nullptr;
  const Options* options = nullptr;
  /// Whether to try many chunk counts. Times do not depend on the values, so one problem is enough for that.
  bool sweeps = false;
  Index n = 0;
  const T* b = nullptr;
  const double* exact = nullptr;
  T* work = nullptr;
  T* spare = nullptr;

  [[nodiscard]] Line line(T* data) const { return Line(data, n); }

  /// A generous bound on the error of a sound method, which sums up to `terms` values without compensation:
  /// that of the discretisation, and then of rounding.
  [[nodiscard]] double tolerance(Index terms = 0) const {
    return 100 / std::pow(static_cast<double>(n), 2) +
           std::numeric_limits<T>::epsilon() * static_cast<double>(1000 + 4 * terms);
  }

  void refill() const { copy_by_loop(exec, n, b, work); }

  /// Times `run`, each time after an untimed `prepare`: at least `least` times, and up to 15 if it is quick.
  template <class Prepare, class Run>
  Timing time(int least, const Prepare& prepare, const Run& run) const {
    // A GPU loads each kernel at its first launch, which the median of three leaves out.
    least = std::max({least, options->repeats, tercet::detail::is_host<Exec> ? 1 : 3});
    std::vector<double> seconds;
    const Kokkos::Timer all;
    for (int k = 0; k < least || (k < 15 && all.seconds() < 0.08); ++k) {
      prepare();
      Kokkos::fence();
      const Kokkos::Timer timer;
      run();
      exec.fence();
      seconds.push_back(timer.seconds());
    }
    std::sort(seconds.begin(), seconds.end());
    return {seconds[(seconds.size() - 1) / 2], static_cast<int>(seconds.size())};
  }

  void record(const Method& method, Timing timing, const T* x, const std::string& note = "") const {
    results->add(what, method, timing, error_against(exec, n, x, exact), note);
  }

  /// Times and records `solve(x)`, which overwrites the right side `x` with the solution.
  template <class Solve>
  void measure_in_place(const Method& method, int least, const Solve& solve) const {
    record(method, time(least, [&] { refill(); }, [&] { solve(work); }), work);
  }
};

}  // namespace paper
