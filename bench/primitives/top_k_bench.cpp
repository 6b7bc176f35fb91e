// Top-k beside a sum of the same array and, on a CPU, beside std::partial_sort. torch_top_k.py adds a GPU's
// peer. Every answer is checked.
#include <tercet/reduce.hpp>
#include <tercet/top_k.hpp>

#include "report.hpp"
#include "timing.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <type_traits>
#include <vector>

namespace bench {
namespace {

using tercet::Index;
using Exec = Kokkos::DefaultExecutionSpace;
using Host = Kokkos::DefaultHostExecutionSpace;
constexpr bool on_cpu = tercet::detail::is_host<Exec>;

enum class Data : std::uint8_t { random, ascending, equal };

struct Fill {
  double* items;
  Data data;

  KOKKOS_FUNCTION void operator()(Index i) const {
    auto bits = static_cast<std::uint64_t>(i + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    const double ordered = data == Data::ascending ? static_cast<double>(i) : 1.0;
    items[i] = data == Data::random ? static_cast<double>(bits >> 11U) * 0x1p-53 : ordered;
  }
};

/// The k best of each of some rows.
template <class Layout>
struct Problem {
  Kokkos::View<double**, Layout, Exec> items;
  Kokkos::View<double**, Layout, Exec> values;
  Kokkos::View<Index**, Layout, Exec> indices;

  Problem(Index rows, Index n, Index k, Data data)
      : items("items", rows, n), values("values", rows, k), indices("indices", rows, k) {
    Kokkos::parallel_for(Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>>(0, rows * n),
                         Fill{items.data(), data});
  }

  void solve() const { tercet::top_k(Exec(), items, values, indices, tercet::Axis{1}); }

  /// Whether each row's results are items, strictly in order, and no other item comes before the last.
  [[nodiscard]] bool is_solved() const {
    const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), items);
    const auto value = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), values);
    const auto index = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), indices);
    const auto n = static_cast<Index>(x.extent(1));
    const auto k = static_cast<Index>(value.extent(1));
    for (std::size_t row = 0; row < x.extent(0); ++row) {
      const auto precedes = [&](double item, Index i, Index place) {
        return item > value(row, place) || (item == value(row, place) && i < index(row, place));
      };
      for (Index j = 0; j < k; ++j) {
        if (index(row, j) < 0 || index(row, j) >= n || x(row, index(row, j)) != value(row, j)) return false;
        if (j > 0 && !precedes(value(row, j - 1), index(row, j - 1), j)) return false;
      }
      Index before_last = 0;
      for (Index i = 0; i < n; ++i) before_last += precedes(x(row, i), i, k - 1) ? 1 : 0;
      if (before_last != k - 1) return false;
    }
    return true;
  }
};

/// std::partial_sort in its fastest form: on bare values, with no indices and no rule for NaN, in place on a
/// copy whose making is not timed. Each of `threads` takes whole rows, or a part of the only one.
class PartialSort {
 public:
  template <class Layout>
  explicit PartialSort(const Problem<Layout>& problem)
      : items_(problem.items.data()),
        rows_(static_cast<Index>(problem.items.extent(0))),
        n_(static_cast<Index>(problem.items.extent(1))),
        k_(static_cast<Index>(problem.values.extent(1))),
        copy_(rows_ * n_) {}

  /// The median seconds of a few runs.
  double seconds(Index threads) {
    Times times;
    for (int run = 0; run < 3 && (run == 0 || times.median() < 0.5); ++run) {
      std::copy_n(items_, copy_.size(), copy_.begin());
      times.measure(Host(), 1, [&] { sort(threads); });
    }
    return times.median();
  }

  [[nodiscard]] bool agrees_with(const double* values) const {
    for (Index row = 0; row < rows_; ++row) {
      if (!std::equal(values + (row * k_), values + ((row + 1) * k_), &copy_[row * n_])) return false;
    }
    return true;
  }

 private:
  void sort(Index threads) {
    double* const x = copy_.data();
    const auto front = [k = k_](double* begin, double* end) {
      std::partial_sort(begin, begin + k, end, std::greater<>());
    };
    const auto part = [&](Index count, Index thread) { return count * thread / threads; };
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, threads).set_chunk_size(1), [&](Index thread) {
      if (rows_ == 1) {
        front(x + part(n_, thread), x + part(n_, thread + 1));
        return;
      }
      for (Index row = part(rows_, thread); row < part(rows_, thread + 1); ++row) {
        front(x + (row * n_), x + ((row + 1) * n_));
      }
    });
    Host().fence();
    if (rows_ > 1 || threads == 1) return;
    for (Index thread = 1; thread < threads; ++thread)
      std::copy_n(x + part(n_, thread), k_, x + (thread * k_));
    front(x, x + (threads * k_));
  }

  const double* items_;
  Index rows_;
  Index n_;
  Index k_;
  std::vector<double> copy_;
};

/// 0 is no target.
struct Targets {
  double sums = 0;          ///< On a GPU, at most.
  double one_thread = 0;    ///< The least speed-up over std::partial_sort as it comes,
  double same_threads = 0;  ///< and over one on each of our threads.
};

/// Times `run(flat)` and a sum in turns, where `flat` holds all `items`. Returns the median seconds of `run`.
template <class Items, class Run>
double race_a_sum(benchmark::State& state, const Items& items, const Run& run) {
  const Kokkos::View<const double*, Exec> flat(items.data(), items.size());
  const auto sum = [&] { benchmark::DoNotOptimize(tercet::reduce(Exec(), flat, tercet::Sum<double>{})); };
  run(flat);
  sum();

  Times ours;
  Times sums;
  for ([[maybe_unused]] const auto iteration : state) {
    sums.measure(Exec(), 1, sum);
    state.SetIterationTime(ours.measure(Exec(), 1, [&] { run(flat); }));
  }
  state.counters["median_us"] = 1e6 * ours.median();
  state.counters["sums"] = ours.median() / sums.median();
  return ours.median();
}

template <class Layout>
void measure(benchmark::State& state, Data data, const Targets& targets) {
  const Problem<Layout> problem(state.range(0), state.range(1), state.range(2), data);
  [[maybe_unused]] const double seconds =
      race_a_sum(state, problem.items, [&](const auto& /*flat*/) { problem.solve(); });
  if (!problem.is_solved()) {
    fail(state, "wrong answer");
    return;
  }

  Label label;
  label.at_most("sums", on_cpu ? 0 : targets.sums, state.counters["sums"]);
  if constexpr (on_cpu && std::is_same_v<Layout, Kokkos::LayoutRight>) {
    PartialSort peer(problem);
    const auto race = [&](const std::string& name, Index threads, double target) {
      const double speed_up = peer.seconds(threads) / seconds;
      if (!peer.agrees_with(problem.values.data())) fail(state, "std::partial_sort disagrees");
      state.counters[name] = speed_up;
      label.at_least(name, target, speed_up);
    };
    if (targets.one_thread > 0) race("x_partial_sort", 1, targets.one_thread);
    // Beyond this, a heap is no longer the peer to beat.
    if (state.range(2) <= 10000) race("x_same_threads", Host().concurrency(), targets.same_threads);
  }
  state.SetLabel(label.text());
}

void top_k(benchmark::State& state, Data data, const Targets& targets) {
  measure<Kokkos::LayoutRight>(state, data, targets);
}

void top_k_layout_left(benchmark::State& state) { measure<Kokkos::LayoutLeft>(state, Data::random, {}); }

/// The monoid, whose answer is checked against that of `top_k`.
void top_k_accumulator(benchmark::State& state) {
  using Best = tercet::TopK<10>;
  const Problem<Kokkos::LayoutRight> problem(1, state.range(1), state.range(2), Data::random);
  problem.solve();
  const auto indices = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), problem.indices);
  Best best;
  race_a_sum(state, problem.items,
             [&](const auto& flat) { best = tercet::reduce(Exec(), flat, Best::Monoid{}); });
  for (int place = 0; place < 10; ++place) {
    if (best.index(place) != indices(0, place)) {
      fail(state, "wrong answer");
      return;
    }
  }
}

void timed(benchmark::internal::Benchmark* cases) {
  cases->ArgNames({"rows", "n", "k"})->UseManualTime()->Unit(benchmark::kMicrosecond);
  cases->Iterations(on_cpu ? 7 : 21);
}

constexpr Index huge = Index{1} << 26;
constexpr Index million = 1000000;

// NOLINTBEGIN(cert-err58-cpp, bugprone-throwing-static-initialization): how Google Benchmark registers.
BENCHMARK_CAPTURE(top_k, random, Data::random, {1.5, 2, 0})->Apply(timed)->Args({1, huge, 100});
BENCHMARK_CAPTURE(top_k, ascending, Data::ascending, {0, 2, 0})->Apply(timed)->Args({1, huge, 100});
BENCHMARK_CAPTURE(top_k, equal, Data::equal, {})->Apply(timed)->Args({1, huge, 100});
BENCHMARK_CAPTURE(top_k, random, Data::random, {0, 0, 3})->Apply(timed)->Args({million, 40, 10});
BENCHMARK(top_k_layout_left)->Apply(timed)->Args({million, 40, 10})->Args({10000, 4000, 10});
BENCHMARK(top_k_accumulator)->Apply(timed)->Args({1, huge, 10});
BENCHMARK_CAPTURE(top_k, range, Data::random, {})
    ->Apply(timed)
    ->ArgsProduct({{1}, {huge}, {1, 1000, 10000, million}})
    ->Args({1, 4 * million, 4 * million})
    ->Args({1, 10000, 100})
    ->Args({million, 40, 40})
    ->ArgsProduct({{100000}, {400}, {10, 50}})
    ->ArgsProduct({{10000}, {4000}, {10, 100}});
// NOLINTEND(cert-err58-cpp, bugprone-throwing-static-initialization)

}  // namespace
}  // namespace bench
