#pragma once

#include <tercet/detail/fold/access.hpp>
#include <tercet/detail/fold/chunking.hpp>
#include <tercet/detail/launch.hpp>
#include <tercet/detail/teams.hpp>

#include <cstddef>
#include <type_traits>

namespace tercet::detail {

/// The largest team, up to 256 threads, whose values fit in scratch memory on every GPU.
constexpr int team_size_for(std::size_t value_bytes) {
  int threads = 256;
  while (threads > 1 && threads * value_bytes > 32768) threads /= 2;
  return threads;
}

/// Whether a thread should load many items before it uses the first. With a large functor or a large total,
/// that would only add code.
template <class Read, class Value>
inline constexpr bool loads_ahead = false;

template <class T, class Rule, class Value>
inline constexpr bool loads_ahead<ReadStored<T, Rule>, Value> =
    sizeof(Rule) <= 64 && sizeof(Value) <= 32 && sizeof(ItemOf<ReadStored<T, Rule>>) <= 16 &&
    std::is_default_constructible_v<ItemOf<ReadStored<T, Rule>>>;

/// Folds and scans chunks on a GPU. `Chunking::width` threads share a chunk, so a team takes the same chunk
/// of one line or of several. Kokkos's own team reductions assume that the operation commutes, so this uses
/// scratch and barriers. See `queue.hpp` for the interface.
template <class Value, int Threads = team_size_for(sizeof(Value))>
struct TeamChunks {
  static_assert(Threads > 1, "tercet: expected a monoid whose values take at most 16 KiB");
  static constexpr int ordered_run = sizeof(Value) > 16 ? 1 : static_cast<int>(64 / sizeof(Value));

  static Chunking cut(const Grid& grid, bool in_any_order) {
    return cut_for_teams(grid, in_any_order, Threads, ordered_run);
  }

  template <class Exec, class Monoid, class Read, class Totals>
  static void fold(const Exec& exec, const Chunking& cut, const Monoid& monoid, const Read& read,
                   const Totals& sink) {
    // Left alone, the compiler saves registers by using each load before the next: a sum is then 3 to 10%
    // slower.
    constexpr int resident_teams = loads_ahead<Read, Value> ? 3 : 0;
    launch<resident_teams>("tercet::fold", exec, Fold<Monoid, Read, Totals>{cut, monoid, read, sink});
  }

  template <bool Inclusive, class Exec, class Monoid, class Read, class Write>
  static void scan(const Exec& exec, const Chunking& cut, const Monoid& monoid, const Read& read,
                   const Write& write, const Value* prefixes) {
    launch<0>("tercet::scan", exec, Scan<Inclusive, Monoid, Read, Write>{cut, monoid, read, write, prefixes});
  }

  /// What one thread does.
  struct Seat {
    Index slot;
    Index chunk;
    int part;       ///< Among the threads that share the chunk.
    int parts;      ///< How many of those have rows, which is the same for the whole team.
    Index begin;    ///< The thread's first row.
    int step;       ///< To its next.
    int count;      ///< Its rows. None if the line is beyond the last.
    Value* shared;  ///< A value for each part.

    // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): a chunk's rows fit in an int.
    KOKKOS_FUNCTION Index row(int k) const { return begin + Index{k * step}; }

    template <class Team>
    KOKKOS_FUNCTION static Seat of(const Team& team, const Chunking& cut) {
      const int lines = Threads / cut.width;
      const Index inner = cut.is_interleaved ? quotient(cut.lines + lines - 1, lines) : cut.chunks;
      const Index slow = quotient(team.league_rank(), inner);
      const Index fast = team.league_rank() - (slow * inner);
      const int thread = team.team_rank();
      const int line = cut.is_interleaved ? thread % lines : thread / cut.width;
      const int part = cut.is_interleaved ? thread / lines : thread % cut.width;

      const Index slot = ((cut.is_interleaved ? fast : slow) * lines) + line;
      const Index chunk = cut.is_interleaved ? slow : fast;
      const int rows = static_cast<int>(lesser(cut.chunk, cut.rows - (chunk * cut.chunk)));
      const int parts = cut.is_dealt ? lesser(rows, cut.width) : (rows + cut.run - 1) / cut.run;
      const int offset = cut.is_dealt ? part : part * cut.run;
      const int step = cut.is_dealt ? cut.width : 1;
      const int count =
          slot < cut.lines && part < parts ? lesser(cut.run, (rows - offset + step - 1) / step) : 0;
      void* scratch = team.team_shmem().get_shmem_aligned(std::size_t{scratch_bytes}, alignof(Value));
      return {slot,
              chunk,
              part,
              parts,
              (chunk * cut.chunk) + offset,
              step,
              count,
              static_cast<Value*>(scratch) + (line * cut.width)};
    }
  };

  template <class Monoid, class Read, class Totals>
  struct Fold {
    Chunking cut;
    Monoid monoid;
    Read read;
    Totals sink;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team) const {
      const Seat seat = Seat::of(team, cut);
      const bool has_line = seat.slot < cut.lines;
      if (seat.count > 0) seat.shared[seat.part] = own_total(seat);
      for (int step = 1; step < seat.parts; step *= 2) {
        team.team_barrier();
        const int left = 2 * step * seat.part;
        if (has_line && left + step < seat.parts) {
          seat.shared[left] = monoid(seat.shared[left], seat.shared[left + step]);
        }
      }
      if (has_line && seat.part == 0) sink(cut, seat.slot, seat.chunk, seat.shared[0]);
    }

    KOKKOS_FORCEINLINE_FUNCTION Value own_total(const Seat& seat) const {
      const auto line = read.line(seat.slot);
      Value total = monoid.identity();
      int k = 0;
      if constexpr (loads_ahead<Read, Value>) {
        take<sizeof(ItemOf<Read>) <= 8 ? 16 : 8>(seat, line, k, total);
        take<4>(seat, line, k, total);
      }
      for (; k < seat.count; ++k) append(seat, k, read(line, seat.row(k)), total);
      return total;
    }

    /// Appends the items from the `k`th on, `Loads` at a time, while there are that many.
    template <int Loads>
    KOKKOS_FORCEINLINE_FUNCTION void take(const Seat& seat, const HandleOf<Read>& line, int& k,
                                          Value& total) const {
      for (; k + Loads <= seat.count; k += Loads) {
        Kokkos::Array<ItemOf<Read>, Loads> items;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        TERCET_UNROLL
        for (int j = 0; j < Loads; ++j) items[j] = read(line, seat.row(k + j));
        TERCET_UNROLL
        for (int j = 0; j < Loads; ++j) append(seat, k + j, items[j], total);
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void append(const Seat& seat, int k, const ItemOf<Read>& item,
                                            Value& total) const {
      if (k == 0) {
        total = lift(monoid, item, cut.first + seat.row(k));
      } else {
        absorb(monoid, total, item, cut.first + seat.row(k));
      }
    }
  };

  template <bool Inclusive, class Monoid, class Read, class Write>
  struct Scan {
    Chunking cut;
    Monoid monoid;
    Read read;
    Write write;
    const Value* prefixes;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team) const {
      const Seat seat = Seat::of(team, cut);
      const Index slot = lesser(seat.slot, cut.lines - 1);
      const auto from = read.line(slot);

      Kokkos::Array<Value, ordered_run> local;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      local[0] =
          seat.count > 0 ? lift(monoid, read(from, seat.begin), cut.first + seat.begin) : monoid.identity();
      for (int k = 1; k < ordered_run; ++k) {
        local[k] = local[k - 1];
        if (k < seat.count) absorb(monoid, local[k], read(from, seat.begin + k), cut.first + seat.begin + k);
      }

      // Each round, the upper half of every block takes in the total of the lower half. A round reads only
      // lower halves and writes only upper ones, so one barrier is enough.
      Value running = local[ordered_run - 1];
      seat.shared[seat.part] = running;
      team.team_barrier();
      for (int half = 1; half < seat.parts; half *= 2) {
        if ((seat.part & half) != 0) {
          running = monoid(seat.shared[(seat.part & -half) - 1], running);
          seat.shared[seat.part] = running;
        }
        team.team_barrier();
      }
      if (seat.count == 0) return;

      const Value before = seat.part == 0 ? monoid.identity() : seat.shared[seat.part - 1];
      const auto to = write.line(slot);
      const auto put = [&](int k, const Value& total) {
        write(to, seat.begin + k,
              seat.chunk == 0 ? total : monoid(prefixes[cut.total_at(slot, seat.chunk - 1)], total));
      };
      for (int k = 0; k < ordered_run; ++k) {
        if (k >= seat.count) break;
        const int last = Inclusive ? k : k - 1;
        if (last == ordered_run - 1) {
          put(k, running);
        } else {
          put(k, last < 0 ? before : monoid(before, local[last]));
        }
      }
    }
  };

 private:
  static constexpr std::size_t scratch_bytes = Threads * sizeof(Value);

  template <int ResidentTeams, class Exec, class Kernel>
  static void launch(const char* label, const Exec& exec, const Kernel& kernel) {
    const Chunking& cut = kernel.cut;
    const Index teams = ceil_div(cut.lines, Threads / cut.width) * cut.chunks;
    launch_teams<Threads, ResidentTeams>(label, exec, {teams, Threads, scratch_bytes + alignof(Value)},
                                         kernel);
  }
};

}  // namespace tercet::detail
