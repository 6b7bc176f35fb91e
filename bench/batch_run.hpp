/// \file
/// Times one batch, out of place. Every iteration times the peers, the copy and Tercet one after another, so
/// that a busy machine slows them all; the counters are ratios of their medians.
#pragma once

#include <benchmark/benchmark.h>
#include <tercet/tercet.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "batch_peers.hpp"
#include "copy.hpp"
#include "grid.hpp"
#include "matrices.hpp"
#include "peers.hpp"
#include "report.hpp"
#include "residual.hpp"
#include "timing.hpp"

namespace bench {

using tercet::detail::is_host;

struct BatchCase {
  Grid grid;
  double most_copies = 0;  ///< 0 sets no target.
  tercet::Options options{};
  std::optional<Symmetric> peers_matrix{};  // NOLINT(readability-redundant-member-init): -Wextra wants it
  double most_workspace_percent = 0;
};

/// A number of rows far beyond the cache.
template <class Exec>
inline constexpr Index many_rows = Index{1} << (is_host<Exec> ? 25 : 26);

/// "1000" for one line, "cube256/axis0" for a field.
inline std::string name_of(const Grid& grid) {
  const std::string rows = std::to_string(grid.rows());
  return grid.rank == 1 ? rows : "cube" + rows + "/axis" + std::to_string(grid.axis);
}

template <class Exec>
int iterations_for(const BatchCase& test) {
  if (test.grid.size() < (1 << 20)) return 201;
  if (!is_host<Exec>) return 15;
  return test.grid.size() > many_rows<Exec> || test.options.method == tercet::Method::pivoting ? 7 : 11;
}

/// Registers `run(state, test, arguments...)`. The arguments outlive Kokkos, so they must hold no Views.
template <class Exec, class Run, class... Arguments>
void add(const std::string& name, const BatchCase& test, Run run, const Arguments&... arguments) {
  register_case((is_host<Exec> ? "host/" : "device/") + name, iterations_for<Exec>(test),
                [=](benchmark::State& state) { run(state, test, arguments...); });
}

/// The peers of a case.
template <class Exec>
struct Rivals {
  using View = Flat<Exec, double>;

  BatchPeers peers;
  /// Throws unless a peer has found the solution x for b.
  std::function<void(const BatchPeer::Facts&, const View& b, const View& x)> check;
};

template <class Exec>
Rivals<Exec> rivals_of(const BatchCase& test) {
  if (!test.peers_matrix || !peers_are_wanted()) return {};
  const Symmetric matrix = *test.peers_matrix;
  return {make_peers(Exec(), matrix, test.grid), [matrix](const auto& peer, const auto& b, const auto& x) {
            expect_solution<double>(peer.name, Exec(), toeplitz(matrix), peer.layout, b, x);
          }};
}

/// The arrays of a case, and the times measured on them.
template <class Exec, class Real>
class Race {
 public:
  using View = Flat<Exec, Real>;

  /// `words` is the number of real numbers in a scalar.
  Race(const Grid& grid, Index words, Rivals<Exec> rivals = {})
      : grid_(grid),
        b_(noise<Real>(exec_, words * grid_.size(), -1, 1)),
        x_(allocate<Real>(exec_, words * grid_.size())),
        rivals_(std::move(rivals)),
        theirs_(rivals_.peers.size()) {}

  const Exec& exec() const { return exec_; }
  const View& b() const { return b_; }
  const View& x() const { return x_; }

  /// Runs all the iterations. `operation` comes last in each, so its result is left in x.
  void run(benchmark::State& state, const std::function<void()>& operation) {
    const int repeats = repeats_for(grid_.size());
    for ([[maybe_unused]] const auto iteration : state) {
      if constexpr (std::is_same_v<Real, double>) {
        for (std::size_t k = 0; k < theirs_.size(); ++k) time_peer(*rivals_.peers[k], theirs_[k]);
      }
      copy_.measure(exec_, repeats, b_, x_);
      state.SetIterationTime(ours_.measure(exec_, repeats, operation));
    }
    state.counters["ns/row"] = ours_.median() * 1e9 / static_cast<double>(grid_.size());
    state.counters["copies"] = copies();
  }

  double copies() { return ours_.median() / copy_.median(); }

  /// Adds the speedup over each peer, and judges that over each rival.
  void report_peers(benchmark::State& state, Label& label) {
    std::map<std::string, double> targets;
    for (std::size_t k = 0; k < theirs_.size(); ++k) {
      const BatchPeer::Facts& facts = rivals_.peers[k]->facts();
      const double speedup = theirs_[k].median() / ours_.median();
      state.counters["x_" + facts.name] = speedup;
      const bool is_first = targets.emplace("x_" + facts.rival, facts.least_speedup).second;
      double& least = state.counters["x_" + facts.rival].value;
      least = is_first ? speedup : std::min(least, speedup);
    }
    for (const auto& [name, target] : targets) label.at_least(name, target, state.counters[name].value);
  }

 private:
  /// Checks the peer's first answer. A peer that takes over a second runs only three times.
  void time_peer(BatchPeer& peer, Times& times) {
    if (times.count() >= 3 && times.median() > 1) return;
    Copy<Exec, View>::by_system(exec_, b_, x_);
    peer.restore();
    times.measure(exec_, 1, [&] { peer.solve(x_.data()); });
    if (times.count() == 1) rivals_.check(peer.facts(), b_, x_);
  }

  Exec exec_;
  Grid grid_;
  View b_;
  View x_;
  Rivals<Exec> rivals_;
  std::vector<Times> theirs_;
  Copy<Exec, View> copy_;
  Times ours_;
};

template <class Problem>
inline constexpr bool is_recurrence = false;
template <class T>
inline constexpr bool is_recurrence<tercet::Recurrence<T>> = true;
template <class View>
inline constexpr bool is_recurrence<tercet::VariableRecurrence<View>> = true;

/// Times a plan for a matrix or a recurrence. Throws if a solve fails, or if that of a matrix is wrong.
template <class Exec, class Scalar, class Problem>
void run_against(benchmark::State& state, const BatchCase& test, const Problem& problem,
                 Rivals<Exec> rivals) {
  using Real = tercet::detail::Real<Scalar>;
  const Grid& grid = test.grid;
  Race<Exec, Real> race(grid, tercet::detail::is_complex<Scalar> ? 2 : 1, std::move(rivals));
  const Exec& exec = race.exec();
  if constexpr (!is_recurrence<Problem>) {
    if (test.options.zero_mean) {  // Only a right side in the range of a singular matrix leaves no residual.
      multiply<Scalar>(exec, problem, grid, race.b(), race.x());
      Kokkos::deep_copy(exec, race.b(), race.x());
    }
  }

  const auto make_plan = [&](const auto& shape) {
    return tercet::Plan<Exec, Scalar>(exec, problem, shape, tercet::Axis{grid.axis}, test.options);
  };
  auto plan = with_shape<Exec, Scalar>(grid, make_plan, race.x());
  const auto solve = [&](const auto& b, const auto& x) { plan.solve(b, x); };
  race.run(state, [&] { with_shape<Exec, Scalar>(grid, solve, race.b(), race.x()); });
  if (const tercet::Status status = plan.status(); !status) throw std::runtime_error(to_string(status));
  if constexpr (!is_recurrence<Problem>)
    expect_solution<Scalar>("Tercet", exec, problem, grid, race.b(), race.x());

  const double workspace =
      100.0 * static_cast<double>(plan.workspace_bytes()) / static_cast<double>(grid.size() * sizeof(Scalar));
  state.counters["workspace%"] = workspace;
  Label label(to_string(plan.method()));
  label.at_most("copies", test.most_copies, race.copies());
  race.report_peers(state, label);
  label.at_most("workspace%", test.most_workspace_percent, workspace);
  state.SetLabel(label.text());
}

template <class Exec, class Scalar, class Problem>
void run_solve(benchmark::State& state, const BatchCase& test, const Problem& problem) {
  run_against<Exec, Scalar>(state, test, problem, rivals_of<Exec>(test));
}

/// Times `tercet::apply`, which has no plan: its set-up counts.
template <class Exec, class Matrix>
void run_apply(benchmark::State& state, const BatchCase& test, const Matrix& matrix) {
  Race<Exec, double> race(test.grid, 1);
  race.run(state, [&] { multiply<double>(race.exec(), matrix, test.grid, race.b(), race.x()); });
}

}  // namespace bench
