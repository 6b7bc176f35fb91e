/// \file
/// The sizes that measurements chose, on the machines of docs/performance.md.
#pragma once

namespace tercet::detail::tuning {

/// A CPU's tile. Half of this costs the scan join 8% more time; twice this gains nothing.
inline constexpr int host_tile_bytes = 16384;

/// Up to this many rows, the calling thread does a kernel's work rather than wake the others.
inline constexpr int host_inline_rows = 8192;

/// Up to this many rows, a CPU uses `ShortMethod`. At this length it is 15 to 40% faster than a tile.
inline constexpr int short_rows = 192;

/// A GPU's team is this many groups of this many threads.
inline constexpr int team_group = 16;

/// The rows that a GPU thread holds in registers. Half of this costs (1, 4, 1) 1.4% more time.
inline constexpr int thread_bytes = 128;

inline constexpr int team_tile_bytes = team_group * team_group * thread_bytes;

/// The teams that must fit on one multiprocessor, which limits their registers. Four is no faster.
inline constexpr int resident_teams = 3;

}  // namespace tercet::detail::tuning
