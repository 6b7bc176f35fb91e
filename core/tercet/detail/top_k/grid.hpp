/// \file
/// How the work on a batch of lines is dealt to threads.
#pragma once

#include <tercet/detail/launch.hpp>
#include <tercet/detail/lines.hpp>
#include <tercet/detail/teams.hpp>
#include <tercet/detail/top_k/task.hpp>

namespace tercet::detail::top {

/// Numbers `per_line` cells of each line, so that neighbouring numbers are neighbours in memory.
struct Grid {
  Index lines = 0;
  Index per_line = 0;
  bool is_interleaved = false;

  struct Cell {
    Index line;
    Index column;
  };

  [[nodiscard]] Index size() const { return lines * per_line; }

  KOKKOS_FUNCTION Cell operator[](Index number) const {
    const Index inner = is_interleaved ? lines : per_line;
    const Index slow = quotient(number, inner);
    const Index fast = number - (slow * inner);
    return is_interleaved ? Cell{fast, slow} : Cell{slow, fast};
  }
};

/// The most lanes that Kokkos gives a thread on every GPU.
inline constexpr int most_lanes = 32;

/// The loads that a lane has in flight. A GPU needs that many to reach its bandwidth.
inline constexpr int loads_in_flight = 8;

/// Calls `use` with the values `lane`, `lane` + `lanes` and so on of the first `count` of a line.
template <class T, class Use>
TERCET_FUNCTION void read_share(Line<const T> line, int count, int lane, int lanes, const Use& use) {
  const Index jump = lanes * line.stride;
  Index at = lane * line.stride;
  int left = count - lane;
  for (; left > (loads_in_flight - 1) * lanes; left -= loads_in_flight * lanes) {
    Kokkos::Array<T, loads_in_flight> values TERCET_CLEARED_ON_HOST;
    TERCET_UNROLL
    for (int j = 0; j < loads_in_flight; ++j, at += jump) values[j] = line.data[at];
    TERCET_UNROLL
    for (int j = 0; j < loads_in_flight; ++j) use(values[j]);
  }
  for (; left > 0; left -= lanes, at += jump) use(line.data[at]);
}

/// The lanes of a GPU's warp that work on one cell.
template <class Team>
struct Group {
  const Team& team;
  int lanes;
  bool is_idle;  ///< It still joins in, since SYCL exchanges values across the whole warp.

  /// Joins `part(lane)` of all lanes with a reducer of Kokkos, and calls `finish` with the total once.
  template <class Reducer, class Part, class Finish>
  KOKKOS_FUNCTION void reduce(const Part& part, const Finish& finish) const {
    typename Reducer::value_type total{};
    const Reducer reducer(total);
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, lanes),
        [&](int lane, typename Reducer::value_type& partial) {
          if (!is_idle) reducer.join(partial, part(lane));
        },
        reducer);
    if (!is_idle) Kokkos::single(Kokkos::PerThread(team), [&] { finish(total); });
  }
};

template <class Kernel>
struct InGroups {
  Kernel kernel;
  Grid grid;
  Index cells = 0;
  int lanes = 1;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index number = (Index{team.league_rank()} * team.team_size()) + team.team_rank();
    kernel(grid[lesser(number, cells - 1)], Group<Team>{team, lanes, number >= cells});
  }
};

/// Queues `kernel(cell, group)` for every cell on a GPU. `lanes` is a power of two.
template <class Exec, class Kernel>
void for_each_in_groups(const Exec& exec, const Grid& grid, int lanes, const Kernel& kernel) {
  constexpr int threads = 256;
  const int groups = threads / lanes;
  // Without a bound on the teams, the compiler saves registers by issuing the loads of `read_share` singly.
  launch_teams<threads, 4>(label, exec, {ceil_div(grid.size(), groups), groups, 0, lanes},
                           InGroups<Kernel>{kernel, grid, grid.size(), lanes});
}

template <class Kernel>
struct InCells {
  Kernel kernel;
  Grid grid;

  KOKKOS_FUNCTION void operator()(Index number) const { kernel(grid[number]); }
};

/// Queues `kernel(cell)` for every cell. The calling thread does up to `inline_count` itself on a host.
template <class Exec, class Kernel>
void for_each_cell(const Exec& exec, const Grid& grid, Index inline_count, const Kernel& kernel) {
  for_each(label, exec, grid.size(), inline_count, InCells<Kernel>{kernel, grid});
}

/// The greatest power of two that is at most `value`, within two others.
constexpr Index power_of_two_within(Index value, Index least, Index most) {
  Index power = least;
  while (power < most && 2 * power <= value) power *= 2;
  return power;
}

}  // namespace tercet::detail::top
