#pragma once

#include <tercet/detail/general/stage.hpp>
#include <tercet/detail/general/team_forest.hpp>
#include <tercet/detail/general/tiling.hpp>
#include <tercet/detail/launch.hpp>

#include <algorithm>

namespace tercet::detail {

/// Takes one tile of `width` lines up and down its tree with one team.
///
/// Each thread owns a run, whose factors wait in its registers while the first threads visit the nodes above.
/// Where lines lie side by side, a thread moves its own run. Elsewhere the threads of a line take its rows by
/// turns, and trade them through scratch, so that both ways coalesce.
template <class Scalar, class Scheme>
struct TeamRunTiles {
  using Real = PartOf<Scalar>;
  using Value = Plain<Scalar>;
  using Values = Fixed<Value, run_size>;

  /// What the root of a tile tells its runs. In scratch, these come before the knots.
  struct alignas(16) Top {
    typename Scheme::Carry before;
    typename Scheme::Carry after;
    bool is_solved;
  };

  /// The gap after each run puts both ways of walking the stage on distinct banks.
  static constexpr int pitch = run_size + 1;

  StageJob<Scalar> job;
  Strip<Real> b;
  RunTiling tiling;
  Phase phase = Phase::whole;
  Knot<Scheme>* knots = nullptr;
  int width = 0;
  int runs = 0;         ///< Of a full tile.
  int teams_ahead = 0;  ///< How far a team prefetches.
  int teams_across = 0;

  KOKKOS_FUNCTION int threads() const { return width * runs; }
  [[nodiscard]] int teams() const { return static_cast<int>(teams_across * tiling.tiles); }

  /// While rows move, their stage lies over the knots.
  [[nodiscard]] int scratch_bytes() const {
    return (width * int{sizeof(Top)}) +
           std::max(TeamForest<Scheme>::bytes(threads()), 16 + (threads() * pitch * int{sizeof(Value)}));
  }

  /// What one thread works on.
  struct Own {
    Index first_slot;  ///< Of the team.
    Index tile;
    int column;  ///< Which of the team's lines.
    int run;
    int rows;  ///< Of the tile, or 0 if the line is not selected.

    KOKKOS_FUNCTION Index slot() const { return first_slot + column; }
  };

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (job.is_idle()) return;
    const int thread = team.team_rank();
    const Own own = locate(team, 0);
    auto* tops = reinterpret_cast<Top*>(scratch_of(team));
    auto* stage = reinterpret_cast<Value*>(tops + width);
    const TeamForest<Scheme> forest(reinterpret_cast<char*>(stage), width,
                                    RunTiling::runs_in(tiling.rows_of(own.tile)), thread);
    const bool has_root = thread < width && is_selected(own.first_slot + thread);

    Fixed<Values, 4> strips{{load(own, job.matrix.lower), load(own, job.matrix.centre),
                             load(own, job.matrix.upper), load_plain(own, b)}};
    if (has_root && phase == Phase::finish) {
      const auto crown = tiling.crown(knots, own.first_slot + thread);
      tops[thread] = {crown.carry(own.tile), crown.carry(own.tile + 1), true};
    }
    if (teams_ahead > 0) fetch(locate(team, teams_ahead));
    if (!tiling.is_interleaved) {
      TERCET_UNROLL
      for (int k = 0; k < 4; ++k) gather(team, own, strips[k], stage);
    }

    const int count = lesser(own.rows - (own.run * run_size), int{run_size});
    typename Scheme::Factors factors;  // NOLINT(*-member-init): an output.
    if (count > 0) forest.tree(own.column).at(own.run).summary = summarise(own, strips, count, factors);
    forest.climb(team);
    if (has_root) visit_root(own.first_slot + thread, own.tile, forest.tree(thread), tops[thread]);
    if (phase == Phase::summarise) return;
    forest.descend(team);

    const bool is_solved = own.rows > 0 && tops[own.column].is_solved;
    Values x{};
    if (is_solved && count > 0) {
      const auto tree = forest.tree(own.column);
      Scheme::finish(factors, count, tree.carry(own.run), tree.carry(own.run + 1), x);
    }
    if (!tiling.is_interleaved) scatter(team, own, x, stage);
    if (is_solved) store(own, x);
  }

  KOKKOS_FUNCTION bool is_selected(Index slot) const {
    return slot < tiling.lines && job.task.selection.has(slot);
  }

  /// The work of this thread's counterpart in the team that comes `later` after its own.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Own locate(const Team& team, int later) const {
    unsigned rank = team.league_rank() + later;
    if (rank >= static_cast<unsigned>(team.league_size())) return {0, 0, 0, 0, 0};
    // Summaries run from the end, which leaves the rows that are finished first in the cache.
    if (phase == Phase::summarise) rank = team.league_size() - 1 - rank;
    const auto thread = static_cast<unsigned>(team.team_rank());
    const unsigned rank_period = tiling.is_interleaved ? teams_across : static_cast<int>(tiling.tiles);
    const unsigned thread_period = tiling.is_interleaved ? width : runs;
    const auto slow = static_cast<int>(thread / thread_period);
    const auto fast = static_cast<int>(thread % thread_period);
    Own own = tiling.is_interleaved
                  ? Own{Index{rank % rank_period} * width, rank / rank_period, fast, slow, 0}
                  : Own{Index{rank / rank_period} * width, rank % rank_period, slow, fast, 0};
    if (is_selected(own.slot())) own.rows = tiling.rows_of(own.tile);
    return own;
  }

  /// A thread moves the rows first_moved, first_moved + moved_step, ... of its tile.
  KOKKOS_FUNCTION int first_moved(const Own& own) const {
    return tiling.is_interleaved ? own.run * run_size : own.run;
  }
  KOKKOS_FUNCTION int moved_step() const { return tiling.is_interleaved ? 1 : runs; }

  KOKKOS_FORCEINLINE_FUNCTION Values load_plain(const Own& own, const Strip<Real>& strip) const {
    const int first = first_moved(own);
    const Real* from = &strip.reals[own.slot()][(own.tile * tiling.tile_rows) + first];
    Values values;  // NOLINT(*-member-init): filled below.
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k, from += moved_step() * strip.reals.stride)
      values[k] = first + (k * moved_step()) < own.rows ? strip.template read<Value>(from) : Value{};
    return values;
  }

  KOKKOS_FORCEINLINE_FUNCTION Values load(const Own& own, const Strip<Real>& strip) const {
    if (job.matrix.is_plain(strip)) return load_plain(own, strip);
    const Line<const Real> line = strip.reals[own.slot()];
    Values values;  // NOLINT(*-member-init): filled below.
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) {
      const int row = first_moved(own) + (k * moved_step());
      const Index place = job.matrix.place_of(strip, (own.tile * tiling.tile_rows) + row);
      values[k] = row < own.rows ? strip.template read<Value>(&line[place]) : Value{};
    }
    return values;
  }

  /// A team has no load in flight while it is in its tree. This keeps the memory busy.
  KOKKOS_FORCEINLINE_FUNCTION void fetch(const Own& later) const {
    const int turn = tiling.is_interleaved ? later.column % run_size : 0;
    const int row = (later.run * run_size) + turn;
    if (row >= later.rows || job.matrix.special != 0) return;
    const auto fetch_from = [&](const Strip<Real>& strip) {
      prefetch(&strip.reals[later.slot() - turn][(later.tile * tiling.tile_rows) + row]);
    };
    fetch_from(job.matrix.lower);
    fetch_from(job.matrix.centre);
    fetch_from(job.matrix.upper);
    fetch_from(b);
  }

  KOKKOS_FUNCTION int staged(const Own& own, int k) const {
    const int row = own.run + (k * runs);
    return (own.column * runs * pitch) + row + (row / run_size);
  }

  /// Trades the rows that this thread has loaded for its own run.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void gather(const Team& team, const Own& own, Values& values,
                                          Value* stage) const {
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) stage[staged(own, k)] = values[k];
    team.team_barrier();
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) values[k] = stage[(team.team_rank() * pitch) + k];
    team.team_barrier();
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void scatter(const Team& team, const Own& own, Values& values,
                                           Value* stage) const {
    team.team_barrier();
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) stage[(team.team_rank() * pitch) + k] = values[k];
    team.team_barrier();
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) values[k] = stage[staged(own, k)];
  }

  /// The rows that the line couples, counted from the start of the tile.
  KOKKOS_FORCEINLINE_FUNCTION Span coupled(const Own& own) const {
    return tiling.within(job.matrix.coupled(own.slot()), own.tile);
  }

  KOKKOS_FORCEINLINE_FUNCTION typename Scheme::Summary summarise(const Own& own,
                                                                 const Fixed<Values, 4>& strips, int count,
                                                                 typename Scheme::Factors& factors) const {
    const Centres<Value> centres = job.matrix.template centres<Value>(own.slot());
    const Span span = coupled(own);
    const int first = own.run * run_size;
    Run<Value> rows;  // NOLINT(*-member-init): filled below.
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k) rows[k] = {strips[0][k], strips[1][k], strips[2][k], strips[3][k]};
    if (first <= span.begin || first + run_size >= span.end) {
      TERCET_UNROLL
      for (int k = 0; k < run_size; ++k)
        rows[k] = clipped(rows[k], first + k, span.begin, span.end, centres.shift);
    }
    return Scheme::summarise(rows, count, centres, factors);
  }

  template <class Tree>
  KOKKOS_FORCEINLINE_FUNCTION void visit_root(Index slot, Index tile, const Tree& tree, Top& top) const {
    if (phase == Phase::summarise) {
      tiling.crown(knots, slot).at(tile).summary = tree.at(0).summary;
    } else if (phase == Phase::whole) {
      top.is_solved = job.close(slot, tree);
    } else {
      tree.set_ends(top.before, top.after);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Own& own, const Values& x) const {
    const Span span = coupled(own);
    const int end = lesser(span.end, own.rows);
    const int first = first_moved(own);
    Scalar* to = &job.task.x[own.slot()][(own.tile * tiling.tile_rows) + first];
    Real check = 0;
    TERCET_UNROLL
    for (int k = 0; k < run_size; ++k, to += moved_step() * job.task.x.stride) {
      const int row = first + (k * moved_step());
      if (row < span.begin || row >= end) continue;
      *to = converted<Scalar>(x[k]);
      check += zero_if_finite(x[k]);
    }
    if (check != 0) job.task.alarm.raise(own.slot());
  }
};

}  // namespace tercet::detail
