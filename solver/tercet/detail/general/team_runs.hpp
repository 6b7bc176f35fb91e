#pragma once

#include <tercet/detail/general/team_crown.hpp>
#include <tercet/detail/general/team_tiles.hpp>
#include <tercet/detail/tuning.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>

namespace tercet::detail {

inline int knob(const char* name, int usual) {  // KNOB
  const char* text = std::getenv(name);
  return text != nullptr ? std::atoi(text) : usual;
}

/// The most threads whose knots fit in a team's scratch, and whose runs in a multiprocessor's registers.
template <class Scheme>
constexpr int most_run_threads() {
  const int by_registers = sizeof(typename Scheme::Factors) <= 200 ? 512 : 256;
  return sizeof(Knot<Scheme>) > 150 ? 128 : by_registers;
}

/// Runs a scheme on a GPU, with the interface of `HostRuns`. A team has at most `Threads` threads, a power of
/// two.
template <class Exec, class Scalar, template <class> class SchemeOf,
          int Threads = most_run_threads<SchemeOf<Plain<Scalar>>>()>
class TeamRuns {
  using Scheme = SchemeOf<Plain<Scalar>>;

 public:
  static constexpr int crown_span = Threads < 256 ? Threads : 256;

  TeamRuns(const Exec& /*exec*/, const Batch& batch) {
    const bool is_interleaved = batch.is_interleaved() && batch.lines() >= sector_lines;
    const int usual = std::min(Threads, knob("K_THREADS", tuning::run_threads));
    const int most = std::min(Threads, knob("K_MOST", 512));
    // Lines side by side must fill the sectors that they move.
    const int least_width = is_interleaved ? std::min(knob("K_WIDTH", 2) * sector_lines, Threads / 2) : 1;
    const bool fits = ceil_div(batch.rows(), run_size) * least_width <= most;
    const int tile_width = is_interleaved ? std::min(knob("K_TWIDTH", 4) * sector_lines, usual / 2) : 1;
    tiling_ = {batch.lines(), batch.rows(), fits ? batch.rows() : Index{usual / tile_width} * run_size,
               is_interleaved};
    runs_ = RunTiling::runs_in(tiling_.tile_rows);
    width_ = tiling_.tiles > 1 ? tile_width : std::max(usual / runs_ / least_width, 1) * least_width;
    ahead_ = knob("K_AHEAD", 0) / (width_ * runs_);
  }

  [[nodiscard]] const RunTiling& tiling() const { return tiling_; }
  [[nodiscard]] static std::size_t bytes() { return 0; }

  void queue_tiles(const Exec& exec, const StageJob<Scalar>& job, Phase phase, Knot<Scheme>* knots) const {
    const TeamRunTiles<Scalar, Scheme> kernel{job,
                                              strip_of(job.task.b),
                                              tiling_,
                                              phase,
                                              knots,
                                              width_,
                                              runs_,
                                              ahead_,
                                              static_cast<int>(ceil_div(tiling_.lines, width_))};
    launch("tercet::runs", exec, kernel, kernel.threads(), kernel.scratch_bytes());
  }

  void queue_crown(const Exec& exec, const StageJob<Scalar>& job, Phase phase, Knot<Scheme>* knots,
                   Index step) const {
    const auto span = static_cast<int>(std::min<Index>(ceil_div(tiling_.tiles, step), Index{crown_span}));
    const auto width = static_cast<int>(std::min<Index>(crown_span / span, tiling_.lines));
    launch("tercet::crown", exec, TeamCrown<Scalar, Scheme>{job, tiling_, phase, knots, step, span, width},
           span * width, TeamForest<Scheme>::bytes(span * width));
  }

 private:
  static constexpr int sector_lines = tuning::sector_bytes / sizeof(Scalar);

  template <class Kernel>
  static void launch(const char* label, const Exec& exec, const Kernel& kernel, int threads, int bytes) {
#ifdef K_BOUNDS
    using Bounds = Kokkos::LaunchBounds<K_BOUNDS, 1>;
#else
    using Bounds = Kokkos::LaunchBounds<Threads == 256 ? 384 : Threads, 1>;
#endif
    Kokkos::TeamPolicy<Exec, Bounds> policy(exec, kernel.teams(), threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(bytes));
    Kokkos::parallel_for(label, policy, kernel);
  }

  RunTiling tiling_;
  int runs_ = 0;
  int width_ = 0;
  int ahead_ = 0;
};

}  // namespace tercet::detail
