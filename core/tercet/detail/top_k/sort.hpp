/// \file
/// Brings the k best entries of each line of a table to its front, in order. This is a merge sort whose runs
/// are cut off after k entries, so it takes time in proportion to count * log(k).
#pragma once

#include <tercet/detail/top_k/grid.hpp>
#include <tercet/detail/top_k/keys.hpp>
#include <tercet/detail/top_k/quicksort.hpp>

#include <algorithm>
#include <utility>

namespace tercet::detail::top {

/// A table whose lines of `count` entries are cut into runs of `length` entries, and room for another.
template <class Key>
struct Runs {
  Table<Key> table;
  Table<Key> spare;
  Index lines = 0;
  Index k = 0;
  Index count = 0;
  Index length = 0;

  /// How many entries of the run that starts at `begin` matter.
  [[nodiscard]] KOKKOS_FUNCTION Index kept(Index begin) const {
    return begin < count ? lesser(lesser(k, length), count - begin) : 0;
  }
};

/// Sorts runs into the spare table on a GPU. An entry's place is the number of those that beat it.
template <class Key>
struct CountPlaces {
  Runs<Key> runs;  ///< Their length is a power of two.

  template <class Team>
  KOKKOS_FUNCTION void operator()(Grid::Cell cell, const Group<Team>& group) const {
    const Index begin = cell.column & -runs.length;
    const int count = static_cast<int>(lesser(runs.length, runs.count - begin));
    const Entry<Key>* run = runs.table[cell.line] + begin;
    const Entry<Key> entry = run[cell.column - begin];
    group.template reduce<Kokkos::Sum<int>>(
        [&](int lane) {
          int better = 0;
          read_share<Entry<Key>>({run, 1}, count, lane, group.lanes,
                                 [&](Entry<Key> other) { better += other.beats(entry) ? 1 : 0; });
          return better;
        },
        [&](int place) {
          if (place < runs.k) runs.spare[cell.line][begin + place] = entry;
        });
  }
};

/// Merges pairs of runs into the spare table. Each cell is a segment of a result, and finds by bisection
/// where it starts in the two runs.
template <class Key>
struct MergePairs {
  Runs<Key> runs;
  Index segment;
  Index segments;  ///< Of each result.

  KOKKOS_FUNCTION void operator()(Grid::Cell cell) const {
    const Index pair = quotient(cell.column, segments);
    const Index begin = 2 * pair * runs.length;
    const Index left_count = runs.kept(begin);
    const Index right_count = runs.kept(begin + runs.length);
    const Entry<Key>* left = runs.table[cell.line] + begin;
    const Entry<Key>* right = right_count > 0 ? left + runs.length : left;
    Index place = (cell.column - (pair * segments)) * segment;
    const Index end = lesser(place + segment, lesser(runs.k, left_count + right_count));
    if (place >= end) return;

    Index l = place - lesser(place, right_count);
    for (Index most = lesser(place, left_count); l < most;) {
      const Index middle = (l + most) / 2;
      if (left[middle].beats(right[place - 1 - middle])) {
        l = middle + 1;
      } else {
        most = middle;
      }
    }

    Entry<Key>* out = runs.spare[cell.line] + begin;
    for (; place < end; ++place) {
      const Index r = place - l;
      const bool is_left = r == right_count || (l < left_count && left[l].beats(right[r]));
      out[place] = left[is_left ? l : runs.length + r];
      l += is_left ? 1 : 0;
    }
  }
};

/// Merges sorted runs until one is left. A thread writes `segment` entries at a time.
template <class Exec, class Key>
void queue_merges(const Exec& exec, Runs<Key>& runs, Index segment) {
  for (; runs.length < runs.count; runs.length *= 2) {
    const Index segments = ceil_div(std::min(runs.k, 2 * runs.length), segment);
    const Grid grid{runs.lines, ceil_div(runs.count, 2 * runs.length) * segments};
    for_each_cell(exec, grid, 1, MergePairs<Key>{runs, segment, segments});
    std::swap(runs.table, runs.spare);
  }
}

/// Brings the k best of each line to the front of `runs.table`, which may change places with `runs.spare`.
template <class Exec, class Key>
void queue_best(const Exec& exec, Runs<Key>& runs, bool /*in_order*/) {
  // Counting is quadratic, but this many comparisons take no longer than the launch of a merge.
  constexpr Index free_comparisons = Index{1} << 24;
  constexpr Index comparisons_per_lane = 64;
  const Grid grid{runs.lines, runs.count};
  runs.length = power_of_two_within(free_comparisons / grid.size(), comparisons_per_lane, 4096);
  const Index lanes = power_of_two_within(runs.length / comparisons_per_lane, 1, most_lanes);
  for_each_in_groups(exec, grid, static_cast<int>(lanes), CountPlaces<Key>{runs});
  std::swap(runs.table, runs.spare);
  queue_merges(exec, runs, 4);
}

/// A CPU first selects the k best in linear time, and then sorts only those, if they are needed `in_order`.
template <class Key>
void queue_best(const HostQueue& host, Runs<Key>& runs, bool in_order) {
  constexpr Index grain = 2048;
  const Index k = runs.k;
  runs.length = std::max(grain, ceil_div(k, ceil_div(host.concurrency(), runs.lines)));
  const bool is_one_run = in_order && k <= runs.length;
  if (is_one_run || k < runs.count) {
    host.run(label, runs.lines, ceil_div(grain, runs.count),
             [&](Index line) { sort_places(runs.table[line], runs.count, {is_one_run ? 0 : k - 1, k}); });
  }
  if (is_one_run || !in_order) return;

  runs.count = k;
  const Grid grid{runs.lines, ceil_div(k, runs.length)};
  host.run(label, grid.size(), 1, [&](Index number) {
    const Grid::Cell cell = grid[number];
    const Index begin = cell.column * runs.length;
    sort_places(runs.table[cell.line] + begin, runs.kept(begin), {0, k});
  });
  queue_merges(host, runs, grain);
}

}  // namespace tercet::detail::top
