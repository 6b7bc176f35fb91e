#pragma once

#include <tercet/detail/general/stage.hpp>
#include <tercet/detail/general/team_tree.hpp>
#include <tercet/detail/general/tiling.hpp>
#include <tercet/detail/launch.hpp>

namespace tercet::detail {

/// Visits some levels above the tiles. The leaves of a team's trees are nodes of `step` tiles.
template <class Scalar, class Scheme>
struct TeamCrown {
  StageJob<Scalar> job;
  RunTiling tiling;
  Phase phase = Phase::whole;
  Knot<Scheme>* knots = nullptr;
  Grove grove;
  Index step = 0;
  Index nodes = 0;  ///< Of that size, in a line.

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    if (job.is_idle()) return;
    SharedTree<Scheme> tree(team, grove);
    const Index item = (Index{team.league_rank()} * grove.width) + tree.column();
    const Index group = quotient(item, tiling.lines);
    const Index slot = item - (group * tiling.lines);
    const Index first = group * grove.span;
    const auto leaves =
        static_cast<int>(job.task.selection.has(slot) ? lesser<Index>(nodes - first, grove.span) : 0);
    tree.set_leaves(leaves);
    const auto& near = tree.knots();
    const auto far = tiling.crown(knots, slot);
    const int leaf = tree.leaf();
    const Index tile = (first + leaf) * step;
    if (leaf < leaves) near.at(leaf) = far.at(tile);

    if (phase == Phase::finish) {
      if (tree.has_root()) near.at(0).cut.end = far.carry(tile + (grove.span * step));
      team.team_barrier();
    } else {
      tree.climb(team);
    }
    if (phase == Phase::summarise) {
      team.team_barrier();
      if (leaf < leaves) far.at(tile) = near.at(leaf);
      return;
    }

    if (phase == Phase::whole && tree.has_root()) {
      job.close(slot, near);
      far.set_ends(near.carry(0), near.carry(0));
    }
    tree.descend(team);
    // The first knot belongs to a higher level.
    if (leaf > 0 && leaf < leaves) far.at(tile).cut.carry = near.carry(leaf);
  }
};

}  // namespace tercet::detail
