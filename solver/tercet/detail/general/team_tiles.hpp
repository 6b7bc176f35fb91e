#pragma once

#include <tercet/detail/crown/team_tree.hpp>
#include <tercet/detail/general/run_mover.hpp>
#include <tercet/detail/general/stage.hpp>
#include <tercet/detail/general/tiling.hpp>
#include <tercet/detail/gpu_runtime.hpp>
#include <tercet/detail/launch.hpp>

namespace tercet::detail {

/// Takes a few tiles up their trees with one team, and if it `Finishes` them, down again. Each thread owns a
/// run, whose factors wait in its registers while the first threads visit the nodes above.
template <class Scalar, class Scheme, bool Finishes>
struct TeamRunTiles {
  using Value = Plain<Scalar>;
  using Carry = typename Scheme::Carry;

  StageJob<Scalar> job;
  RunMover<Scalar> mover;
  RunTiling tiling;
  Phase phase = Phase::whole;
  Knot<Scheme>* knots = nullptr;
  Grove grove;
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
    SharedTree<Scheme> tree(team, grove);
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
    const int run = tree.leaf();
    const Index first = (own.tile * tiling.tile_rows) + (run * run_size);
    const int count = lesser(own.rows - (run * run_size), int{run_size});
    tree.set_leaves(RunTiling::runs_in(own.rows));
    const bool is_continued = Finishes && phase == Phase::finish;
    if (is_continued && tree.has_root()) {
      prefetch(&tiling.crown(knots, own.slot).at(own.tile).cut.carry);
      prefetch(&tiling.crown(knots, own.slot).at(own.tile + 1).cut.carry);
    }

    typename Scheme::Factors factors TERCET_CLEARED_ON_HOST;
    if (count > 0) {
      Run<Value> rows =
          mover.load(job.matrix, own.slot, first, count, tiling.is_interleaved ? team.team_rank() : 0);
      tree.knots().at(run).summary = summarise(own.slot, first, count, rows, factors);
    }
    tree.climb(team);
    if constexpr (Finishes) {
      if (tree.has_root())
        tree.flag() = is_continued ? take_carries(own, tree) : job.close(own.slot, tree.knots());
      tree.descend(team);
      if (count > 0 && tree.flag())
        finish(own.slot, first, count, factors, tree.knots().carry(run), tree.knots().carry(run + 1));
    } else if (tree.has_root()) {
      tiling.crown(knots, own.slot).at(own.tile).summary = tree.knots().at(0).summary;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Own locate(int rank, int column) const {
    const Index item = (Index{rank} * grove.width) + column;
    Own own{item};
    if (tiling.lines == 1) {
      own = {0, item};
    } else if (phase != Phase::whole) {
      const Index period = tiling.is_interleaved ? tiling.lines : tiling.tiles;
      const Index slow = quotient(item, period);
      const Index fast = item - (slow * period);
      own = tiling.is_interleaved ? Own{fast, slow} : Own{slow, fast};
    }
    if (own.slot < tiling.lines && own.tile < tiling.tiles && job.task.selection.has(own.slot))
      own.rows = tiling.rows_of(own.tile);
    return own;
  }

  /// The rows that a line couples, counted from `first`.
  KOKKOS_FORCEINLINE_FUNCTION Span coupled(Index slot, Index first) const {
    return Span::of(job.matrix.coupled(slot), first, run_size);
  }

  /// Without corners, a short run is filled up with idle rows.
  KOKKOS_FUNCTION int eliminated(int count) const { return job.matrix.is_periodic ? count : run_size; }

  KOKKOS_FORCEINLINE_FUNCTION typename Scheme::Summary summarise(Index slot, Index first, int count,
                                                                 Run<Value>& rows,
                                                                 typename Scheme::Factors& factors) const {
    const Centres<Value> centres = job.matrix.template centres<Value>(slot);
    const Span span = coupled(slot, first);
    if (span.begin > 0 || span.end < run_size) {
      TERCET_UNROLL
      for (int k = 0; k < run_size; ++k) rows[k] = clipped(rows[k], k, span.begin, span.end, centres.shift);
    } else {
      if (span.begin == 0) rows[0].lower = Value{};
      if (span.end == run_size) rows[run_size - 1].upper = Value{};
    }
    const Centres<Value> resolved = resolve<Scheme>(centres, rows);
    if (eliminated(count) == run_size) return Scheme::summarise(rows, run_size, resolved, factors);
    return Scheme::summarise(rows, count, resolved, factors);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool take_carries(const Own& own, const SharedTree<Scheme>& tree) const {
    const auto crown = tiling.crown(knots, own.slot);
    tree.knots().set_ends(crown.carry(own.tile), crown.carry(own.tile + 1));
    return true;
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(Index slot, Index first, int count,
                                          const typename Scheme::Factors& factors, const Carry& before,
                                          const Carry& after) const {
    Fixed<Value, run_size> x;  // NOLINT(*-member-init): an output.
    Scheme::finish(factors, eliminated(count), before, after, x);
    const Extent extent = job.matrix.extent(slot);
    const Span span = Span::of(extent, first, run_size);
    mover.store(slot, first, span.begin, span.end, x);
    PartOf<Scalar> check = 0;
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) check += zero_if_finite(x[k]);
    if (check != 0) job.task.alarm.raise(slot);
  }
};

}  // namespace tercet::detail
