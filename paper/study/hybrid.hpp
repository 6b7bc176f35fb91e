/// \file
/// Measures tercet::Hybrid beside each of its sides alone, for a right side in pinned host memory.
#pragma once

#include <tercet/hybrid.hpp>

#include <string>

#include "machine.hpp"
#include "trial.hpp"

namespace paper {

/// `trial.work` is pinned. Every time includes the transfers.
template <class T>
void measure_hybrid(const Trial<Host, T>& trial) {
  const auto x = trial.line(trial.work);
  const auto measure = [&](const char* name, const auto& space, int first_solves) {
    tercet::Plan plan(space, matrix(), x);
    for (int k = 0; k < first_solves; ++k) {
      trial.refill();
      trial.exec.fence();
      plan.solve(x);
    }
    const Timing timing = trial.time(5, [&] { trial.refill(); }, [&] { plan.solve(x); });
    const Index percent = 100 * plan.report().device.values / trial.n;
    trial.record({name, 0, 0, trial.tolerance()}, timing, trial.work,
                 "the device took " + std::to_string(percent) + "% of the last solve");
  };

  tercet::HybridOptions all_on_device;
  all_on_device.device_share = 1;
  measure("host alone", trial.exec, 0);
  measure("device alone", tercet::Hybrid(trial.exec, Device(), all_on_device), 1);
  // A plan takes some solves to learn whether a split pays.
  measure("split", tercet::Hybrid(trial.exec, Device()), 12);
}

}  // namespace paper
