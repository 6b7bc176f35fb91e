/// \file
/// How a line is cut into chunks, and where they are stored.
#pragma once

#include <Kokkos_Macros.hpp>
#include <tercet/index.hpp>

#include <stdexcept>
#include <string>

#include "variant.hpp"

namespace paper {

using tercet::Index;

/// The three storages differ only in how many chunks lie side by side: one, all, or those of a tile.
struct Chunks {
  Index count;
  Index rows;   ///< Of each chunk.
  Index width;  ///< The chunks that lie side by side, and so the step from one row of a chunk to the next.

  /// Where a walk over `chunk` starts: at its first row if `direction` is 1, and at its last if it is -1.
  [[nodiscard]] KOKKOS_FUNCTION Index start(Index chunk, int direction) const {
    const Index lane = chunk % width;
    return (chunk - lane) * rows + lane + (direction > 0 ? 0 : (rows - 1) * width);
  }
};

/// Throws std::invalid_argument unless `n` rows make `count` equal chunks, and those make whole tiles.
inline Chunks cut(Index n, Index count, Storage storage) {
  if (n < 1 || count < 1 || n % count != 0) {
    throw std::invalid_argument("paper: " + std::to_string(n) + " rows do not make " + std::to_string(count) +
                                " equal chunks of a row or more");
  }
  if (storage == Storage::column_wise) return {count, n / count, 1};
  if (storage == Storage::row_wise) return {count, n / count, count};
  if (count % tile_width != 0) {
    throw std::invalid_argument("paper: tiled storage needs a multiple of " + std::to_string(tile_width) +
                                " chunks, not " + std::to_string(count));
  }
  return {count, n / count, tile_width};
}

}  // namespace paper
