#include <tercet/detail/fold/chunking.hpp>
#include <tercet/detail/launch.hpp>

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

namespace tercet::detail {
namespace {

/// The items that one running total takes on a CPU, which bounds its rounding error.
constexpr Index host_run = 512;
/// In any order, a CPU keeps up to this many running totals for a chunk.
constexpr Index host_totals = 16;
/// A chunk is made longer only if a line still has this many.
constexpr Index host_chunks = 256;

/// In any order, a line has no more chunks than this, which bounds the workspace of generated items.
constexpr Index most_chunks = Index{1} << 22;

constexpr Index warp = 32;
/// A GPU's thread takes more items only if there are still this many teams, which fill an H100. Teams are
/// small only if their totals are large, and then scratch memory admits no more of them.
constexpr Index busy_teams = 1024;
/// Fewer stored items leave too few loads in flight.
constexpr Index shortest_stored_run = 8;
/// The most items of a team. For a sum, half of it is as fast, and twice it 1% slower.
constexpr Index most_items = 16384;
/// A line of up to this many chunks of stored items is made one, which saves a launch.
constexpr Index stretch = 4;

Index power_at_least(Index value) {
  Index power = 1;
  while (power < value) power *= 2;
  return power;
}

Chunking with_chunk(const Grid& grid, Index chunk) { return {grid, chunk, ceil_div(grid.rows, chunk)}; }

}  // namespace

Chunking cut_for_host(const Grid& grid, bool in_any_order) {
  const Index most = in_any_order && !grid.is_interleaved ? host_run * host_totals : host_run;
  const Index chunk = std::clamp(power_at_least(grid.rows / host_chunks), host_run, most);
  return with_chunk(grid, in_any_order ? std::max(chunk, power_at_least(grid.rows / most_chunks)) : chunk);
}

Chunking cut_for_teams(const Grid& grid, bool in_any_order, int threads, int ordered_run) {
  const Index shortest_run = grid.is_stored ? shortest_stored_run : 1;
  Index run = ordered_run;
  if (in_any_order) {
    const Index busy_run = power_at_least(grid.lines * grid.rows / (busy_teams * threads));
    run = std::clamp(busy_run, shortest_run, most_items / threads);
  }

  // The threads of a warp should read neighbours: lines if they are interleaved, and else rows.
  Index width = power_at_least(ceil_div(grid.rows, run));
  if (grid.is_interleaved) {
    width = std::min(width, std::max<Index>(threads / std::min(power_at_least(grid.lines), warp), 2));
  } else if (in_any_order) {
    width = std::max(width, std::min(power_at_least(ceil_div(grid.rows, shortest_run)), warp));
  }
  width = std::min<Index>(width, threads);

  const Index whole_run = std::max<Index>(ceil_div(grid.rows, width), 1);
  if (in_any_order && whole_run <= std::max(run, grid.is_stored ? stretch * shortest_run : 1))
    run = whole_run;
  if (in_any_order) run = std::max(run, whole_run / most_chunks);
  Chunking cut = with_chunk(grid, width * run);
  // Kokkos counts teams in an int, and the kernels so count the rows of a chunk.
  if (std::max(ceil_div(grid.lines, threads / width) * cut.chunks, 2 * cut.chunk) >
      std::numeric_limits<int>::max()) {
    throw std::length_error("tercet: " + std::to_string(grid.lines) + " lines of " +
                            std::to_string(grid.rows) +
                            " items are too many for one reduction or scan on a GPU");
  }
  cut.width = static_cast<int>(width);
  cut.run = static_cast<int>(run);
  cut.is_dealt = in_any_order;
  return cut;
}

}  // namespace tercet::detail
