/// \file
/// One long line through a plan. Every iteration times the copy, the peer and Tercet one after another, so
/// that a busy machine slows all three; the counters are ratios of their medians.
#include "solve_bench.hpp"

#include <benchmark/benchmark.h>
#include <Kokkos_Random.hpp>
#include <tercet/tercet.hpp>

#include <optional>
#include <string>
#include <type_traits>

#include "copy.hpp"
#include "matrices.hpp"
#include "peers.hpp"
#include "report.hpp"
#include "timing.hpp"

namespace bench {
namespace {

/// What a case is meant to reach; 0 sets no target.
struct Targets {
  double most_copies = 0;
  double least_speedup = 0;
  double most_workspace_percent = 0;
};

struct Case {
  Named matrix;
  int rows;
  bool in_place;
  Targets targets;
};

template <class Exec, class Scalar, class Peer>
void run(benchmark::State& state, const Case& test) {
  using View = Kokkos::View<Scalar*, Exec>;
  constexpr bool has_peer = std::is_same_v<Scalar, double>;
  const Exec exec;
  const View b("b", test.rows);
  const View x("x", test.rows);
  Kokkos::fill_random(b, Kokkos::Random_XorShift64_Pool<Exec>(1), Scalar{-1}, Scalar{1});

  tercet::Plan plan(exec, toeplitz(test.matrix.entries), x);
  std::optional<Peer> peer;
  if (has_peer && peers_are_wanted()) peer.emplace(exec, test.matrix.entries, test.rows);

  const int repeats = repeats_for(test.rows);
  Copy<Exec, View> copy;
  Times ours;
  Times theirs;
  for ([[maybe_unused]] const auto iteration : state) {
    if constexpr (has_peer) {
      if (peer) {
        Kokkos::deep_copy(exec, x, b);
        theirs.measure(exec, repeats, [&] { peer->solve(x.data()); });
      }
    }
    copy.measure(exec, repeats, b, x);
    state.SetIterationTime(ours.measure(exec, repeats, [&] { plan.solve(test.in_place ? x : b, x); }));
  }
  if (const tercet::Status status = plan.status(); !status) {
    state.SkipWithError(to_string(status.cause));
    return;
  }

  const double copies = ours.median() / copy.median();
  const double workspace = 100.0 * static_cast<double>(plan.workspace_bytes()) / test.rows / sizeof(Scalar);
  state.counters["ns/row"] = ours.median() * 1e9 / test.rows;
  state.counters["copies"] = copies;
  state.counters["workspace%"] = workspace;
  Label label(to_string(plan.method()));
  label.at_most("copies", test.targets.most_copies, copies);
  if (peer) {
    const double speedup = theirs.median() / ours.median();
    state.counters[std::string("x_") + Peer::name] = speedup;
    label.at_least("speedup", test.targets.least_speedup, speedup);
  }
  label.at_most("workspace%", test.targets.most_workspace_percent, workspace);
  state.SetLabel(label.text());
}

template <class Exec, class Peer, class Scalar = double>
void add(const char* space, const Case& test) {
  const std::string name = std::string(space) + (std::is_same_v<Scalar, double> ? "/double/" : "/float/") +
                           test.matrix.name + "/" + std::to_string(test.rows) +
                           (test.in_place ? "/in_place" : "/out_of_place");
  register_case(name, test.rows > (1 << 20) ? 21 : 2001,
                [test](benchmark::State& state) { run<Exec, Scalar, Peer>(state, test); });
}

/// Lines far beyond the cache, with the targets for (1, 4, 1) out of place and in place, and for the paper's
/// matrix.
template <class Exec, class Peer>
void add_long_lines(const char* space, int rows, Targets apart, Targets in_place, Targets paper) {
  add<Exec, Peer>(space, {dominant, rows, false, apart});
  add<Exec, Peer>(space, {dominant, rows, true, in_place});
  add<Exec, Peer>(space, {poisson, rows, false, paper});
  add<Exec, Peer>(space, {poisson, rows, true, paper});
  add<Exec, Peer, float>(space, {dominant, rows, false, {}});
  add<Exec, Peer, float>(space, {poisson, rows, false, {}});
}

}  // namespace

void register_solves() {
  add_long_lines<Kokkos::DefaultHostExecutionSpace, Lapack>("host", 1 << 25, {1.25, 5, 5}, {1.25, 5, 5},
                                                            {1.9, 0, 5});
#ifdef KOKKOS_ENABLE_SERIAL
  for (const Named& matrix : {dominant, poisson}) {
    add<Kokkos::Serial, Lapack>("serial", {matrix, 1 << 14, false, {0, 4}});
    add<Kokkos::Serial, Lapack>("serial", {matrix, 100, false, {0, 1}});
  }
#endif
  add<Kokkos::DefaultHostExecutionSpace, Lapack>("host", {dominant, 100, false, {0, 1}});
#ifdef KOKKOS_ENABLE_CUDA
  add_long_lines<Kokkos::Cuda, Cusparse>("device", 1 << 26, {1.1, 14, 5}, {1.2, 14, 5}, {1.7, 0, 5});
  for (const Named& matrix : {dominant, poisson})
    add<Kokkos::Cuda, Cusparse>("device", {matrix, 1 << 14, false, {}});
#endif
}

}  // namespace bench
