/// \file
/// Reductions and scans beside the time to read their items, and on a GPU beside CUB.
#include <tercet/reduce.hpp>
#include <tercet/scan.hpp>

#include <cmath>

#include "read_limit.hpp"
#include "report.hpp"
#include "timing.hpp"

namespace bench {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Values = Kokkos::View<double*>;
constexpr bool is_host = tercet::detail::is_host<Exec>;
constexpr Index count = Index{1} << 26;
constexpr int iterations = is_host ? 15 : 201;

/// Scattered multiples of 2^-20 in [0, 1), whose sums are exact in any order.
struct Scatter {
  KOKKOS_FUNCTION double operator()(Index i) const {
    return static_cast<double>((i * 648'055) % (1 << 20)) * 0x1p-20;
  }
};

/// Each multiple comes equally often.
constexpr double exact_sum = 0.5 * count * (1 - 0x1p-20);

Values scattered() {
  const Values values(Kokkos::view_alloc(Kokkos::WithoutInitializing, "values"), count);
  Kokkos::parallel_for("bench::fill", count, KOKKOS_LAMBDA(Index i) { values(i) = Scatter{}(i); });
  return values;
}

/// Times `call`, which moves `words` for each item, in turn with the limit. Then asks `is_right`.
template <class Call, class Check>
void beside_the_limit(benchmark::State& state, const Values& values, double words, double target,
                      const Call& call, const Check& is_right) {
  const Exec exec;
  ReadLimit limit(values);
  Times times;
  call();
  for ([[maybe_unused]] auto iteration : state) {
    limit.measure(exec);
    state.SetIterationTime(times.measure(exec, 1, call));
  }
  if (!is_right()) {
    fail(state, "the result is wrong");
    return;
  }

  const double share = words * limit.median() / times.median();
  state.counters["GB/s"] = words * sizeof(double) * count / times.median() / 1e9;
  state.counters["limit_us"] = 1e6 * limit.median();
  state.counters["us"] = 1e6 * times.median();
  state.counters["share"] = share;
  Label label(ReadLimit::name);
  label.at_least("share", target, share);
  state.SetLabel(label.text());
}

double number(double result) { return result; }
double number(const tercet::Located<double>& result) { return result.value; }

template <class Monoid>
void reduce_line(benchmark::State& state, const Monoid& monoid, double expected, double target) {
  const Values values = scattered();
  double result = 0;
  beside_the_limit(
      state, values, 1, target, [&] { result = number(tercet::reduce(Exec(), values, monoid)); },
      [&] { return std::abs(result - expected) <= 1e-14 * expected; });
}

/// The arguments are the length of a row of the array, and the axis.
void reduce_axis(benchmark::State& state) {
  const Values values = scattered();
  const Kokkos::View<double**, Kokkos::LayoutRight> array(values.data(), count / state.range(0),
                                                          state.range(0));
  const tercet::Axis axis{static_cast<int>(state.range(1))};
  const Values sums("sums", array.extent(1 - axis.index));
  beside_the_limit(
      state, values, 1 + (static_cast<double>(sums.size()) / count), 0,
      [&] { tercet::reduce(Exec(), array, sums, axis); },
      [&] { return tercet::reduce(Exec(), sums) == exact_sum; });
}

void scan_axis(benchmark::State& state) {
  const Values values = scattered();
  const Kokkos::View<double**, Kokkos::LayoutRight> array(values.data(), count / state.range(0),
                                                          state.range(0));
  const Kokkos::View<double**, Kokkos::LayoutRight> out("out", array.extent(0), array.extent(1));
  const tercet::Axis axis{static_cast<int>(state.range(1))};
  const auto is_right = [&] {
    return exact_sum == (axis.index == 0
                             ? tercet::reduce(Exec(), Kokkos::subview(out, out.extent(0) - 1, Kokkos::ALL))
                             : tercet::reduce(Exec(), Kokkos::subview(out, Kokkos::ALL, out.extent(1) - 1)));
  };
  beside_the_limit(state, values, 2, 0, [&] { tercet::inclusive_scan(Exec(), array, out, axis); }, is_right);
}

void timed(benchmark::internal::Benchmark* cases) {
  cases->UseManualTime()->Iterations(iterations)->Unit(benchmark::kMicrosecond);
}

void shapes(benchmark::internal::Benchmark* cases) {
  timed(cases->ArgNames({"columns", "axis"})->ArgsProduct({{32, 8192}, {0, 1}}));
}

constexpr double largest = 1 - 0x1p-20;
const double exact_norm = std::sqrt(count * largest * (1 + largest) / 6);

BENCHMARK_CAPTURE(reduce_line, sum, tercet::Sum<double>{}, exact_sum, is_host ? 0.9 : 0.95)->Apply(timed);
BENCHMARK_CAPTURE(reduce_line, compensated, tercet::CompensatedSum<double>{}, exact_sum, 0.9)->Apply(timed);
BENCHMARK_CAPTURE(reduce_line, norm2, tercet::Norm2<double>{}, exact_norm, 0)->Apply(timed);
BENCHMARK_CAPTURE(reduce_line, max, tercet::Max<double>{}, largest, 0)->Apply(timed);
BENCHMARK_CAPTURE(reduce_line, max_loc, tercet::MaxLoc<double>{}, largest, 0)->Apply(timed);
BENCHMARK(reduce_axis)->Apply(shapes);
BENCHMARK(scan_axis)->Args({count, 1})->Apply(shapes);

}  // namespace
}  // namespace bench
