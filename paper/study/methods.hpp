/// \file
/// Measures the copy, Tercet, the paper's algorithms and the host's peers on one right side.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "algorithms/divide_and_conquer.hpp"
#include "algorithms/sequential.hpp"
#include "host_peers.hpp"
#include "memory.hpp"
#include "trial.hpp"

namespace paper {

/// Tercet reads the right side twice and writes the solution once.
inline constexpr int tercet_words_per_row = 3;

/// The repeats for the two times that every other is divided by.
inline constexpr int yardstick_repeats = 5;

/// `memcpy` on every thread of a CPU, and `deep_copy` on a GPU.
template <class Exec, class T>
void copy_by_system(const Trial<Exec, T>& trial) {
  if constexpr (tercet::detail::is_host<Exec>) {
    const Index parts = trial.exec.concurrency();
    Kokkos::parallel_for("paper::memcpy", all_rows(trial.exec, parts), [&](Index part) {
      const Index begin = trial.n * part / parts;
      const Index end = trial.n * (part + 1) / parts;
      std::memcpy(trial.spare + begin, trial.work + begin, (end - begin) * sizeof(T));
    });
  } else {
    Kokkos::deep_copy(trial.exec, trial.line(trial.spare), trial.line(trial.work));
  }
}

/// The faster of a Kokkos loop and the system's copy.
template <class Exec, class T>
void measure_copy(const Trial<Exec, T>& trial) {
  const auto nothing = [] {};
  const Timing loop = trial.time(yardstick_repeats, nothing,
                                 [&] { copy_by_loop(trial.exec, trial.n, trial.work, trial.spare); });
  const Timing system = trial.time(yardstick_repeats, nothing, [&] { copy_by_system(trial); });
  trial.results->add(trial.what, {"copy", 2}, loop.seconds < system.seconds ? loop : system, -1);
}

/// In place, as the paper's algorithms are.
template <class Exec, class T>
void measure_tercet(const Trial<Exec, T>& trial) {
  tercet::Plan plan(trial.exec, matrix(), trial.line(trial.work));
  trial.measure_in_place({"Tercet", tercet_words_per_row, 0, trial.tolerance()},
                         trial.sweeps ? yardstick_repeats : 1, [&](T* x) { plan.solve(trial.line(x)); });
}

/// log2 of the chunk counts to try. Unless the user chose them, they lie around that of √n, rounded up, which
/// is always among them. A GPU's time is more sensitive to the count than a CPU's, and its runs are shorter.
template <class Exec, class T>
std::vector<int> log2_chunk_counts(const Trial<Exec, T>& trial, Summation summation) {
  if (!trial.options->chunks.empty()) return trial.options->chunks;
  const int root = (trial.what.log2_rows + 1) / 2;
  if (!trial.sweeps) return {root};
  if (trial.what.space == "device") return {root - 2, root - 1, root, root + 1, root + 2, root + 3, root + 4};
  if (summation == Summation::kahan) return {root - 6, root - 3, root};
  return {root - 6, root - 3, root, root + 3};
}

template <class Exec, class T>
void measure_variant(const Trial<Exec, T>& trial, const Variant& variant) {
  for (const int exponent : log2_chunk_counts(trial, variant.summation)) {
    const Index chunks = Index{1} << std::max(exponent, 0);
    if (chunks < tile_width || chunks > trial.n) continue;
    const DivideAndConquer<Exec, T> solver(trial.exec, variant, trial.n, chunks);
    const T* x = nullptr;
    const Timing timing = trial.time(
        1, [&] { solver.store(trial.b, trial.work); }, [&] { x = solver.solve(trial.work, trial.spare); });
    const Index terms = variant.summation == Summation::plain ? chunks + trial.n / chunks : 0;
    trial.record({name_of(variant), words_per_row(variant), chunks, trial.tolerance(terms)}, timing, x);
  }
}

/// What runs on any space. On the host, the CPU joins the ends in every variant.
template <class Exec, class T>
void measure_parallel(const Trial<Exec, T>& trial) {
  if (trial.sweeps) measure_copy(trial);
  measure_tercet(trial);
  for (const Summation summation : {Summation::plain, Summation::kahan}) {
    for (const Storage storage : {Storage::column_wise, Storage::row_wise, Storage::tiled}) {
      measure_variant(trial, {storage, summation, Join::in_space});
      if (trial.what.space == "device" && storage != Storage::column_wise) {
        measure_variant(trial, {storage, summation, Join::on_host});
      }
    }
  }
}

/// What runs on one thread of the host. `trial.spare` has room for two lines.
template <class Exec, class T>
void measure_sequential(const Trial<Exec, T>& trial) {
  for (const Summation summation : {Summation::plain, Summation::kahan}) {
    const Method method{"sequential" + name_of(summation), sequential_words_per_row, 0,
                        trial.tolerance(summation == Summation::plain ? trial.n : 0)};
    trial.measure_in_place(method, 1, [&](T* x) { solve_sequentially(x, trial.n, summation); });
  }

  const auto n = static_cast<int>(trial.n);
  trial.measure_in_place({"LAPACK pttrs"}, 1, factor_with_lapack(n, trial.spare));

  const std::string eigen = "Eigen SimplicialLDLT";
  if (trial.what.log2_rows > 24) {
    trial.results->skip(trial.what, eigen, "above 2^24 rows its factorisation takes too long");
  } else if (eigen_bytes_per_row * n > cli::available_memory()) {
    trial.results->skip(trial.what, eigen, "its factors do not fit in memory");
  } else {
    trial.measure_in_place({eigen}, 1, factor_with_eigen<T>(n));
  }
}

}  // namespace paper
