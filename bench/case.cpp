#include "case.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>

#include "report.hpp"

namespace bench {
namespace {

/// How much more each row may cost at ten times the size, and still count as linear.
constexpr double most_growth = 1.25;

/// Peers with one name, such as one solver on one thread and on all, count as the fastest of them.
void report_peers(benchmark::State& state, Label& label, const Targets& targets, const Outcome& outcome) {
  std::vector<Outcome::Peer> peers = outcome.peers;
  std::sort(peers.begin(), peers.end(), [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
  std::map<std::string, double> speedups;
  for (const Outcome::Peer& peer : peers) {
    for (const std::string& name : {peer.name, peer.family, std::string("fastest")})
      speedups.emplace(name, peer.seconds / outcome.seconds);
  }
  for (const auto& [name, speedup] : speedups) {
    state.counters["x_" + name] = speedup;
    const auto target = targets.least_speedups.find(name);
    if (target != targets.least_speedups.end()) label.at_least("x_" + name, target->second, speedup);
  }
  if (!peers.empty()) label.note("fastest " + peers.front().name);
  for (const std::string& absence : outcome.absences) label.note("without " + absence);
  for (const std::string& peer : outcome.wrong_peers) {
    label.note("WRONG " + peer);
    ++failures();
  }
}

void report(benchmark::State& state, const Case& test, const Outcome& outcome) {
  const Targets& targets = test.targets;
  const double copies = outcome.seconds / outcome.copy_seconds;
  state.counters["ns/row"] = outcome.seconds * 1e9 / static_cast<double>(test.grid.size());
  state.counters["copies"] = copies;
  state.counters["rounds"] = static_cast<double>(outcome.rounds);
  Label label;
  if (outcome.method != nullptr) {
    label.note(outcome.method);
    state.counters["workspace%"] = outcome.workspace_percent;
  }
  label.at_most("copies", targets.most_copies, copies);
  label.at_most("goal copies", targets.goal_copies, copies);
  label.at_most("workspace%", targets.most_workspace_percent, outcome.workspace_percent);
  if (outcome.growth.time > 0) {
    label.at_most("time_growth", most_growth, state.counters["time_growth"] = outcome.growth.time);
    label.at_most("workspace_growth", most_growth,
                  state.counters["workspace_growth"] = outcome.growth.workspace);
  }
  state.counters["residual"] = outcome.backward_error;
  report_peers(state, label, targets, outcome);
  state.SetLabel(label.text());
}

}  // namespace

void add_case(const std::string& name, const Case& test, const std::function<Outcome(const Case&)>& run) {
  // The race chooses its own number of rounds, and its median is reported as the one iteration.
  register_case(name, 1, [test, run](benchmark::State& state) {
    const Outcome outcome = run(test);
    for ([[maybe_unused]] const auto iteration : state) state.SetIterationTime(outcome.seconds);
    report(state, test, outcome);
  });
}

std::string name_of(const Grid& grid) {
  const std::string rows = std::to_string(grid.rows());
  return grid.rank == 1 ? rows : "cube" + rows + "/axis" + std::to_string(grid.axis);
}

}  // namespace bench
