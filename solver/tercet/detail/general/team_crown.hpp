#pragma once

#include <tercet/detail/general/stage.hpp>
#include <tercet/detail/general/team_forest.hpp>
#include <tercet/detail/general/tiling.hpp>
#include <tercet/detail/launch.hpp>

namespace tercet::detail {

/// Visits some levels above the tiles. A team takes `span` nodes of `step` tiles each, for `width` lines.
template <class Scalar, class Scheme>
struct TeamCrown {
  StageJob<Scalar> job;
  RunTiling tiling;
  Phase phase = Phase::whole;
  Knot<Scheme>* knots = nullptr;
  Index step = 0;
  int span = 0;
  int width = 0;

  KOKKOS_FUNCTION Index nodes() const { return ceil_div(tiling.tiles, step); }
  KOKKOS_FUNCTION Index teams_across() const { return ceil_div(tiling.lines, width); }
  [[nodiscard]] int teams() const { return static_cast<int>(teams_across() * ceil_div(nodes(), span)); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (job.is_idle()) return;
    const Index group = quotient(team.league_rank(), teams_across());
    const int node = team.team_rank() / width;
    const int column = team.team_rank() - (node * width);
    const Index slot = ((team.league_rank() - (group * teams_across())) * width) + column;
    const auto count = static_cast<int>(lesser<Index>(nodes() - (group * span), span));
    const bool is_active = node < count && slot < tiling.lines && job.task.selection.has(slot);

    const TeamForest<Scheme> forest(scratch_of(team), width, count, team.team_rank());
    const auto near = forest.tree(column);
    const auto far = tiling.crown(knots, is_active ? slot : 0);
    const Index tile = ((group * span) + node) * step;
    if (is_active) near.at(node) = far.at(tile);

    if (phase == Phase::finish) {
      if (is_active && node == 0) near.at(0).cut.end = far.carry(tile + (span * step));
      team.team_barrier();
    } else {
      forest.climb(team);
      if (is_active && node == 0 && phase == Phase::whole) job.close(slot, near);
    }
    if (phase == Phase::summarise) {
      team.team_barrier();
    } else {
      forest.descend(team);
    }
    // On the way down, the first knot belongs to a higher level.
    if (is_active && (node > 0 || phase != Phase::finish)) far.at(tile) = near.at(node);
  }
};

}  // namespace tercet::detail
