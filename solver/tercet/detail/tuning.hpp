/// \file
/// The sizes that measurements chose, on the machines of docs/performance.md.
#pragma once

namespace tercet::detail::tuning {

/// A CPU's tile. Half of this costs the tree join 8% more time; twice this gains nothing.
inline constexpr int host_tile_bytes = 16384;

/// The most tiles that a thread takes at a time, where it writes them past the caches. A quarter costs 4%
/// more time.
inline constexpr int streamed_tiles = 32;
/// It takes fewer if that leaves it fewer than this many turns, by which a `Hybrid` balances its threads.
inline constexpr int streamed_turns = 32;

/// Up to this many rows, the calling thread does a kernel's work rather than wake the others.
inline constexpr int host_inline_rows = 8192;

/// Up to this many rows, a CPU uses `ShortPass`. At this length it is 15 to 40% faster than a tile.
inline constexpr int short_rows = 192;

/// A CPU solves the tree of each line with plain numbers if the batch has up to `narrow_rows` real numbers,
/// and too few lines for a vector. Of lines that are one tile anyway, `narrow_lines` are enough.
inline constexpr int narrow_rows = 8192;
inline constexpr int narrow_lines = 4;
/// A row then takes this many times as long as in a full vector.
inline constexpr int narrow_cost = 4;

/// With variable coefficients, a few lines of up to this many rows are each folded across the lanes of a
/// vector.
inline constexpr int folded_rows = 4096;

/// A GPU's team is this many groups of this many threads.
inline constexpr int team_group = 16;

/// The rows that a GPU thread holds in registers. Half of this costs (1, 4, 1) 1.4% more time.
inline constexpr int thread_bytes = 128;

inline constexpr int team_tile_bytes = team_group * team_group * thread_bytes;

/// The teams that must fit on one multiprocessor, which limits their registers. Four is no faster.
inline constexpr int resident_teams = 3;

/// The bytes of a CPU thread's panel of lines whose rows are adjacent. It stays in the level 1 cache.
inline constexpr int contiguous_panel_bytes = 16384;

/// The bytes of each row in a panel of lines that lie side by side: a page, the reach of the hardware's
/// prefetcher.
inline constexpr int interleaved_row_bytes = 4096;

/// Rows at a multiple of this distance collide in the cache. Moving `gang_groups` groups of lanes at once
/// then saves 10 to 35%.
inline constexpr int colliding_bytes = 1024;
inline constexpr int gang_groups = 8;

/// The most lines in a panel.
inline constexpr int panel_lanes = interleaved_row_bytes / sizeof(float);

/// Up to this many bytes, a line is one tile on a CPU.
inline constexpr int interleaved_line_bytes = 524288;
inline constexpr int contiguous_line_bytes = 65536;
/// The same for adjacent rows, where tiles would have most of them read twice.
inline constexpr int reread_line_bytes = 262144;

/// A batch of up to this many bytes is taken to be in a CPU's level 2 cache.
inline constexpr int cached_bytes = 131072;

/// A larger panel of lines that lie side by side is read again from the cache or memory, rather than copied.
inline constexpr int kept_panel_bytes = 262144;

/// A CPU prefetches tiles of more than `band_above` rows in bands of `band_rows` rows.
inline constexpr int band_above = 1024;
inline constexpr int band_rows = 512;

/// Tiles have three levels, not two, if a summary then needs no more than this many of their 256 leaves.
inline constexpr int decay_for_large_tiles = 128;

/// A GPU's team for a tree has this many threads, each with a leaf, and more only for lines side by side.
inline constexpr int tree_threads = 256;

/// Such lines are whole in a team if it can fill this many sectors with them. The second figure is for rows
/// that straddle sectors: writing part of one costs a read.
inline constexpr int least_sectors = 2;
inline constexpr int least_straddled_sectors = 4;
/// A team grows until it fills this many of the latter. At 257 rows, 3 sectors take 1.9 copies and 11
/// take 1.4.
inline constexpr int straddled_sectors = 6;

/// The same where leaves of 16-byte scalars pass through scratch, of which Kokkos grants 47 kB.
inline constexpr int staged_wide_threads = 96;

/// A GPU's thread prefetches the leaf of the thread this many later, about half of those that run at once.
inline constexpr int threads_ahead = 49152;

/// With variable coefficients, a line of up to this many real rows is one tile on a CPU.
inline constexpr int contiguous_variable_line = 4096;
inline constexpr int interleaved_variable_line = 1024;

/// The rows of a tile of a longer line. Half or twice as many are no faster.
inline constexpr int contiguous_variable_tile = 512;
inline constexpr int interleaved_variable_tile = 128;

/// The right sides of a CPU thread's panel. Where lines lie side by side, the factors take five times as
/// much.
inline constexpr int contiguous_variable_panel_bytes = 65536;
inline constexpr int interleaved_variable_panel_bytes = 131072;
/// But it takes at least this much of each row. Half costs 1000 rows 13% more time.
inline constexpr int least_variable_row_bytes = 512;

/// A GPU's team for variable coefficients has this many threads, each with a leaf, unless a line needs more.
inline constexpr int variable_threads = 128;

/// What the nodes of such a team may take of its scratch, without the gaps between them.
inline constexpr int node_scratch_bytes = 40960;

/// Such a team takes lines side by side to fill this many sectors, if it can. Half of this costs 100 rows 7%
/// more time.
inline constexpr int line_sectors = 8;
/// The same for tiles of longer lines. Twice this costs 6% more time.
inline constexpr int tile_sectors = 4;

/// A thread with a leaf of a whole line prefetches that of the thread this many later. It saves 3 to 8%.
inline constexpr int leaves_ahead = 24576;

/// A GPU's thread takes a tile of this many rows through `Cramer`, if the batch has this many real numbers.
/// Twice the rows save 3% of the time, but outgrow the stack that a GPU reserves anyway.
inline constexpr int thread_tile_rows = 128;
inline constexpr int least_for_thread_tiles = 1 << 22;

/// The most teams for the lines that a first attempt has left.
inline constexpr int fallback_teams = 1980;

/// A CPU solves lines of up to this many rows by the Thomas algorithm, if this many lie at even steps.
inline constexpr int thomas_line_rows = 2048;
inline constexpr int thomas_lines = 8;

/// The bytes in each row of a panel for that. The state of so many lines stays in registers, and their chains
/// hide each other's latency.
inline constexpr int thomas_row_bytes = 256;

/// A batch that moves more bytes than this is prefetched, a panel ahead.
inline constexpr int thomas_cached_bytes = 1 << 23;

/// As `host_inline_rows`, counted in the values that the way forward keeps.
inline constexpr int thomas_inline_rows = 16384;

/// A matrix with variable coefficients is factored if this many lines share it, and its table has no more
/// rows than a cache can hold.
inline constexpr int factored_lines = 16;
inline constexpr int factored_rows = 65536;

/// The part of that table which a GPU's team has room for in scratch, beside its rows.
inline constexpr int scratch_table_bytes = 8192;

/// A GPU solves a batch of up to this many real numbers, with variable coefficients, in one launch.
inline constexpr int one_launch_rows = 1 << 18;

/// See `coalesces_lines`.
inline constexpr int few_lines = 32;
inline constexpr int uncut_rows = 256;

/// The longest real line that one team of a GPU holds.
inline constexpr int team_line_rows = 4096;

/// The unit in which a GPU moves memory.
inline constexpr int sector_bytes = 32;

/// If a line forgets a value within this many rows, the host summarises every chunk of a `Hybrid` by itself.
inline constexpr int short_decay_rows = 1024;

/// From this size on, a split saves more in one solve than the making of its solvers costs.
inline constexpr long long promising_split_bytes = 1LL << 33;
/// A `Hybrid` makes its chunks wider or longer than usual only as far as leaves this many to balance with.
inline constexpr int least_chunks = 16;
/// A chunk with fewer rows of each line would spend its time on summaries.
inline constexpr int least_chunk_rows = 256;

/// Lines are cut into segments until there are about this many.
inline constexpr int host_segments = 256;
inline constexpr int device_segments = 65536;

}  // namespace tercet::detail::tuning
