/// \file
/// How lines are cut into the chunks that one kernel folds or scans. A cut depends on the shape alone, never
/// on the number of threads, and so do the bits of a result.
#pragma once

#include <tercet/detail/portable.hpp>
#include <tercet/index.hpp>

namespace tercet::detail {

/// The items of a fold.
struct Grid {
  Index lines = 1;
  Index rows = 0;
  bool is_interleaved = false;  ///< As in `Batch`.
  bool is_stored = false;       ///< If not, they are computed, and may be costly.
  Index first = 0;              ///< The position of row 0 in the whole line.
};

struct Chunking : Grid {
  Index chunk = 0;   ///< Its rows.
  Index chunks = 0;  ///< In each line.

  int width = 1;          ///< On a GPU, the threads that share a chunk: a power of two.
  int run = 1;            ///< The rows of each.
  bool is_dealt = false;  ///< Whether they take the rows in turn, rather than neighbouring ones each.

  /// The totals of the chunks, which lie as the items do.
  [[nodiscard]] Grid totals() const { return {lines, chunks, is_interleaved, true}; }

  TERCET_FUNCTION Index total_at(Index slot, Index number) const {
    return is_interleaved ? (number * lines) + slot : (slot * chunks) + number;
  }
};

Chunking cut_for_host(const Grid& grid, bool in_any_order);

/// For teams of `threads`. In order, each thread has `ordered_run` rows.
Chunking cut_for_teams(const Grid& grid, bool in_any_order, int threads, int ordered_run);

}  // namespace tercet::detail
