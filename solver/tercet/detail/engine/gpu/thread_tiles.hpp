/// \file
/// `Cramer` on a GPU, for a batch so large that each thread can have a tile of its own. A team's tree leaves
/// most threads idle at each join, and a line of many tiles climbs it twice. This takes 40% less time, and
/// eight times the workspace.
#pragma once

#include <tercet/detail/engine/gpu/team_variable_tiles.hpp>

#include <algorithm>
#include <cstddef>

namespace tercet::detail {

/// Takes each tile up, or if it `Finishes` them, down.
template <class Scalar, bool Finishes>
struct ThreadTilesKernel {
  using Tile = CramerSubtree<Plain<Scalar>, tuning::thread_tile_rows / leaf_size>;

  StageJob<Scalar> job;
  LeafMover<Scalar> mover;
  VariableTiling tiling;
  TreeNode<Cramer<Plain<Scalar>>>* nodes = nullptr;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (job.is_idle()) return;
    const Index threads = Index{team.league_size()} * team.team_size();
    const Index first = (Index{team.league_rank()} * team.team_size()) + team.team_rank();
    for (Index item = first; item < tiling.lines * tiling.tiles; item += threads) {
      const auto [slot, tile] = tiling.locate(item);
      if (!job.has(slot)) continue;
      const SubtreeRows<Scalar> source{job, mover, slot, tile * tiling.tile_rows, 0};
      const auto tree = tiling.reduced_system(nodes, slot);
      if constexpr (Finishes) {
        Tile::finish(source, tiling.rows_of(tile), tree.carry(tile), tree.carry(tile + 1));
      } else {
        tree.at(tile).summary = Tile::summarise(source, tiling.rows_of(tile));
      }
    }
  }
};

/// With the interface of `TeamVariableTiles`.
template <class Exec, class Scalar>
class ThreadTiles {
  using TeamTiles = TeamVariableTiles<Exec, Scalar, Cramer>;
  using Node = TreeNode<Cramer<Plain<Scalar>>>;

 public:
  using Visitor = typename TeamTiles::Visitor;

  /// Whether there are tiles enough to fill a GPU, of lines that a team would have to cut too.
  static bool suits(const Exec& exec, const Batch& batch) {
    return batch.shape().size() * parts_of<Scalar> >= tuning::least_for_thread_tiles &&
           batch.rows() > tuning::thread_tile_rows && TeamTiles(exec, batch).tiling().tiles > 1;
  }

  ThreadTiles(const Exec& /*exec*/, const Batch& batch)
      : tiling_(batch.lines(), batch.rows(), tuning::thread_tile_rows,
                coalesces_lines(batch, tuning::sector_bytes / sizeof(Scalar))) {}

  [[nodiscard]] const VariableTiling& tiling() const { return tiling_; }
  static bool fills_failed_lines() { return false; }
  [[nodiscard]] static std::size_t bytes() { return 0; }
  static bool queue_on_chip(const Exec& /*exec*/, const StageJob<Scalar>& /*job*/) { return false; }

  void queue(const Exec& exec, const StageJob<Scalar>& job, Phase phase, Node* nodes) const {
    if (phase == Phase::summarise) {
      queue_tiles<false>(exec, job, nodes);
    } else {
      queue_tiles<true>(exec, job, nodes);
    }
  }

 private:
  template <bool Finishes>
  void queue_tiles(const Exec& exec, const StageJob<Scalar>& job, Node* nodes) const {
    constexpr int threads = 64;
    // Real summaries gain 4% with two thirds of the registers. The way down loses 9%.
    constexpr int resident_teams = Finishes || parts_of<Scalar> == 2 ? 1 : 6;
    const Index all = ceil_div(tiling_.lines * tiling_.tiles, threads);
    const Index teams = job.is_fallback ? std::min<Index>(all, tuning::fallback_teams) : all;
    const LeafMover<Scalar> mover(job.matrix, job.task.b, job.task.x, 0);
    launch_teams<threads, resident_teams>("tercet::thread_tiles", exec, {teams, threads},
                                          ThreadTilesKernel<Scalar, Finishes>{job, mover, tiling_, nodes});
  }

  VariableTiling tiling_;
};

}  // namespace tercet::detail
