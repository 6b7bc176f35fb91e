#pragma once

#include <tercet/detail/lines.hpp>
#include <tercet/detail/schemes/scheme.hpp>
#include <tercet/detail/schemes/tree.hpp>

namespace tercet::detail {

/// The rows [begin, end) of a tile or a leaf.
struct Span {
  int begin;
  int end;

  /// `extent` counted from `first`, and cut off one row beyond the ends of the `count` rows there.
  TERCET_FUNCTION static Span of(Extent extent, Index first, int count) {
    const auto near = [&](Index row) {
      if (row < first) return -1;
      return row - first > count ? count + 1 : static_cast<int>(row - first);
    };
    return {near(extent.begin), near(extent.end)};
  }
};

struct TilePlace {
  Index slot;
  Index tile;
};

/// How lines are cut into *tiles*, the nodes whose rows stay on chip between the ways up and down. Unless a
/// tile is the whole line, or that is folded across a CPU's vector, it has a power of two of leaves.
struct VariableTiling {
  Index lines = 0;
  Index rows = 0;
  int tile_rows = 0;
  Index tiles = 0;
  bool is_interleaved = false;

  VariableTiling() = default;
  TERCET_FUNCTION VariableTiling(Index all_lines, Index all_rows, Index rows_each, bool side_by_side)
      : lines(all_lines),
        rows(all_rows),
        tile_rows(static_cast<int>(rows_each < rows ? rows_each : rows)),
        tiles((rows + tile_rows - 1) / tile_rows),
        is_interleaved(side_by_side) {}

  TERCET_FUNCTION int rows_of(Index tile) const {
    return tile + 1 < tiles ? tile_rows : static_cast<int>(rows - (tile * tile_rows));
  }

  /// Numbers the tiles of all lines, so that neighbours in memory follow each other.
  TERCET_FUNCTION TilePlace locate(Index item) const {
    if (lines == 1) return {0, item};
    const Index period = is_interleaved ? lines : tiles;
    const Index slow = quotient(item, period);
    const Index fast = item - (slow * period);
    return is_interleaved ? TilePlace{fast, slow} : TilePlace{slow, fast};
  }

  TERCET_FUNCTION static int leaves_in(int count) { return (count + leaf_size - 1) / leaf_size; }

  /// The tree above the tiles of line `slot`, among the nodes of all lines.
  template <class Scheme>
  TERCET_FUNCTION auto reduced_system(TreeNode<Scheme>* nodes, Index slot) const {
    return ReductionTrees<Scheme>{nodes, lines, tiles}[slot];
  }
};

}  // namespace tercet::detail
