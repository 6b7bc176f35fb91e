#pragma once

#include <tercet/detail/engine/gpu/subtree_rows.hpp>
#include <tercet/detail/engine/gpu/team_tree.hpp>
#include <tercet/detail/engine/stage.hpp>
#include <tercet/detail/engine/tiling.hpp>
#include <tercet/detail/gpu_runtime.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/schemes/subtree.hpp>

namespace tercet::detail {

/// Takes a few tiles up their trees with one team, and if it `Finishes` them, down again. Each thread owns a
/// `Subtree`, and the first threads visit the nodes above.
template <class Scalar, class Scheme, bool Finishes>
struct TeamVariableKernel {
  StageJob<Scalar> job;
  LeafMover<Scalar> mover;
  VariableTiling tiling;
  Phase phase = Phase::whole;
  TreeNode<Scheme>* nodes = nullptr;
  TeamTrees team_trees;
  int ranks = 0;  ///< The groups of tiles. If there are fewer teams, each takes several.

  /// What one thread works on.
  struct Own {
    Index slot = 0;
    Index tile = 0;
    int rows = 0;  ///< Of the tile, or 0 if its line is not selected.
  };

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (job.is_idle()) return;
    SharedTree<Scheme> tree(team, team_trees);
    for (int rank = team.league_rank();;) {
      // Summaries run from the end, which leaves the rows that are finished first in the cache.
      solve(team, tree, locate(Finishes ? rank : ranks - 1 - rank, tree.column()));
      rank += team.league_size();
      if (rank >= ranks) return;
      team.team_barrier();
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void solve(const Team& team, SharedTree<Scheme>& tree, const Own& own) const {
    constexpr int subtree_rows = Subtree<Scheme>::rows;
    const int k = tree.leaf();
    const int count = lesser(own.rows - (k * subtree_rows), subtree_rows);
    const SubtreeRows<Scalar> source{job, mover, own.slot, (own.tile * tiling.tile_rows) + (k * subtree_rows),
                                     tiling.is_interleaved ? team.team_rank() : 0};
    tree.set_leaves((own.rows + subtree_rows - 1) / subtree_rows);
    const bool is_continued = Finishes && phase == Phase::finish;
    if (is_continued && tree.has_root()) {
      prefetch(&tiling.reduced_system(nodes, own.slot).at(own.tile).cut.carry);
      prefetch(&tiling.reduced_system(nodes, own.slot).at(own.tile + 1).cut.carry);
    }

    Subtree<Scheme> subtree;  // NOLINT(*-const-correctness): some keep their factors.
    if (count > 0) tree.nodes().at(k).summary = subtree.summarise(source, count);
    tree.climb(team);
    if constexpr (Finishes) {
      if (tree.has_root())
        tree.flag() = is_continued ? take_carries(own, tree) : job.close(own.slot, tree.nodes());
      tree.descend(team);
      if (count > 0 && tree.flag())
        subtree.finish(source, count, tree.nodes().carry(k), tree.nodes().carry(k + 1));
    } else if (tree.has_root()) {
      tiling.reduced_system(nodes, own.slot).at(own.tile).summary = tree.nodes().at(0).summary;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Own locate(int rank, int column) const {
    const Index item = (Index{rank} * team_trees.width) + column;
    Own own{item};
    if (tiling.lines == 1 || phase != Phase::whole) {
      const TilePlace place = tiling.locate(item);
      own = {place.slot, place.tile};
    }
    if (own.slot < tiling.lines && own.tile < tiling.tiles && job.task.selection.has(own.slot))
      own.rows = tiling.rows_of(own.tile);
    return own;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool take_carries(const Own& own, const SharedTree<Scheme>& tree) const {
    const auto reduced_system = tiling.reduced_system(nodes, own.slot);
    tree.nodes().set_ends(reduced_system.carry(own.tile), reduced_system.carry(own.tile + 1));
    return true;
  }
};

}  // namespace tercet::detail
