#pragma once

#include <tercet/detail/launch.hpp>

#include <cstddef>

namespace tercet::detail {

/// The largest team, up to 256 threads, whose values fit in scratch memory on every GPU.
constexpr int team_size_for(std::size_t value_bytes) {
  int threads = 256;
  while (threads > 1 && threads * value_bytes > 32768) threads /= 2;
  return threads;
}

/// Folds and scans chunks on a GPU: a team takes a chunk, and each of its threads a few neighbouring items.
/// Kokkos's own team reductions assume that the operation commutes, so this uses scratch and barriers.
/// See `fold.hpp` for the interface.
template <class Value, int Threads = team_size_for(sizeof(Value))>
struct TeamChunks {
  static_assert(Threads > 1, "tercet: expected a monoid whose values take at most 16 KiB");
  static constexpr int per_thread = sizeof(Value) > 16 ? 1 : static_cast<int>(64 / sizeof(Value));
  static constexpr Index size = Index{Threads} * per_thread;

  template <class Exec, class Monoid, class Read>
  static void fold(const Exec& exec, Index n, const Monoid& monoid, const Read& read, Value* totals) {
    launch("tercet::fold", exec, n, Fold<Monoid, Read>{n, monoid, read, totals});
  }

  template <bool Inclusive, class Exec, class Monoid, class Read, class Write>
  static void scan(const Exec& exec, Index n, const Monoid& monoid, const Read& read, const Write& write,
                   const Value* prefixes) {
    launch("tercet::scan", exec, n, Scan<Inclusive, Monoid, Read, Write>{n, monoid, read, write, prefixes});
  }

  template <class Monoid, class Read>
  struct Fold {
    Index n;
    Monoid monoid;
    Read read;
    Value* totals;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team) const {
      const int thread = team.team_rank();
      const int active = active_threads(team, n);
      const Index begin = first_item(team);
      Value* shared = scratch(team);
      if (thread < active) {
        Value total = read(begin);
        for (int k = 1; k < per_thread; ++k) {
          if (begin + k < n) total = monoid(total, read(begin + k));
        }
        shared[thread] = total;
      }
      for (int step = 1; step < active; step *= 2) {
        team.team_barrier();
        const int left = 2 * step * thread;
        if (left + step < active) shared[left] = monoid(shared[left], shared[left + step]);
      }
      if (thread == 0) totals[team.league_rank()] = shared[0];
    }
  };

  template <bool Inclusive, class Monoid, class Read, class Write>
  struct Scan {
    Index n;
    Monoid monoid;
    Read read;
    Write write;
    const Value* prefixes;

    template <class Team>
    KOKKOS_FUNCTION void operator()(const Team& team) const {
      const int thread = team.team_rank();
      const int active = active_threads(team, n);
      const Index begin = first_item(team);
      Value* shared = scratch(team);

      Kokkos::Array<Value, per_thread> local;
      local[0] = begin < n ? read(begin) : monoid.identity();
      for (int k = 1; k < per_thread; ++k) {
        local[k] = begin + k < n ? monoid(local[k - 1], read(begin + k)) : local[k - 1];
      }

      // Each round, the upper half of every block takes in the total of the lower half. A round reads only
      // lower halves and writes only upper ones, so one barrier is enough.
      Value running = local[per_thread - 1];
      shared[thread] = running;
      team.team_barrier();
      for (int half = 1; half < active; half *= 2) {
        if ((thread & half) != 0) {
          running = monoid(shared[(thread & -half) - 1], running);
          shared[thread] = running;
        }
        team.team_barrier();
      }
      if (thread >= active) return;

      Value before = thread == 0 ? monoid.identity() : shared[thread - 1];
      const auto with_prefix = [&](const Value& value) -> Value {
        return team.league_rank() == 0 ? value : monoid(prefixes[team.league_rank() - 1], value);
      };
      for (int k = 0; k < per_thread; ++k) {
        if (begin + k >= n) break;
        const int last = Inclusive ? k : k - 1;
        if (last == per_thread - 1) {
          write(begin + k, with_prefix(running));
        } else {
          write(begin + k, with_prefix(last < 0 ? before : monoid(before, local[last])));
        }
      }
    }
  };

 private:
  static constexpr std::size_t scratch_bytes = Threads * sizeof(Value);

  template <class Exec, class Kernel>
  static void launch(const char* label, const Exec& exec, Index n, const Kernel& kernel) {
    Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Threads>> policy(exec, static_cast<int>(ceil_div(n, size)),
                                                                   Threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes + alignof(Value)));
    Kokkos::parallel_for(label, policy, kernel);
  }

  template <class Team>
  KOKKOS_FUNCTION static Value* scratch(const Team& team) {
    return static_cast<Value*>(
        team.team_shmem().get_shmem_aligned(std::size_t{scratch_bytes}, alignof(Value)));
  }

  template <class Team>
  KOKKOS_FUNCTION static Index first_item(const Team& team) {
    return (team.league_rank() * size) + (Index{team.team_rank()} * per_thread);
  }

  /// How many threads of the team have an item.
  template <class Team>
  KOKKOS_FUNCTION static int active_threads(const Team& team, Index n) {
    return static_cast<int>(ceil_div(lesser(size, n - (team.league_rank() * size)), per_thread));
  }
};

}  // namespace tercet::detail
