/// \file
/// Launching kernels of teams, so that they fit every GPU. tests/solver/device_limits_test.cpp holds each
/// launch to the limits of those that Kokkos supports.
#pragma once

#include <tercet/detail/compat.hpp>
#include <tercet/index.hpp>

#include <cstddef>
#include <limits>

namespace tercet::detail {

struct TeamLaunch {
  Index teams = 0;
  int threads = 0;  ///< Of a team.
  std::size_t scratch_bytes = 0;
  int lanes = 1;  ///< Of a thread.
};

/// Compiled for the GPU's execution space.
template <class Device>
int device_team_limit(const Device& device);

/// The most threads that `exec` gives a team, whatever its kernel. Every GPU gives 256. Where tests run the
/// kernels on a CPU, they choose the sizes.
template <class Exec>
int team_limit([[maybe_unused]] const Exec& exec) {
  if constexpr (is_host<Exec>) {
    return std::numeric_limits<int>::max();
  } else {
    return device_team_limit(exec);
  }
}

/// Queues `kernel`, compiled so that `ResidentTeams` teams of `MostThreads` threads have registers on one
/// multiprocessor; 0 leaves that to the compiler. With CUDA, Kokkos refuses the launch unless the
/// multiprocessor has the scratch of that many teams too. So a kernel with much scratch names one team, of as
/// many threads as should have registers.
template <int MostThreads, int ResidentTeams, class Exec, class Kernel>
void launch_teams(const char* label, const Exec& exec, const TeamLaunch& launch, const Kernel& kernel) {
  if constexpr (!is_host<Exec>) require_own_kokkos("GPU");
  Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<MostThreads, ResidentTeams>> policy(
      exec, static_cast<int>(launch.teams), launch.threads, launch.lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(launch.scratch_bytes)));
  Kokkos::parallel_for(label, policy, kernel);
}

}  // namespace tercet::detail
