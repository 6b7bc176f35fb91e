/// \file
/// The sizes that measurements chose. docs/performance.md describes the machines.
#pragma once

namespace tercet::detail::tuning {

inline constexpr int host_tile_bytes = 16384;

inline constexpr int host_inline_rows = 8192;

inline constexpr int short_rows = 192;

inline constexpr int team_group = 16;

inline constexpr int thread_bytes = 128;
inline constexpr int team_tile_bytes = team_group * team_group * thread_bytes;

inline constexpr int resident_teams = 3;

}  // namespace tercet::detail::tuning
