/// \file
/// The passes, shaped for a GPU: a thread for each chunk. A space of the host can run them too, slowly.
#pragma once

#include <tercet/detail/compat.hpp>

#include "chunks.hpp"
#include "steps.hpp"

namespace paper {

template <class Exec>
struct GpuPasses {
  using Teams = Kokkos::TeamPolicy<Exec>;
  using Team = typename Teams::member_type;

  static constexpr int team_size = tercet::detail::is_host<Exec> ? 1 : 256;
  /// The loads that a thread has in flight. With 2^14 chunks of doubles they come to 4 MiB, which is more
  /// than an H100's memory delivers within its latency.
  static constexpr int batch = 32;

  /// Applies `Step` along every chunk. A sum writes its total to `ends`; a carry is read from there.
  template <class Step, class T>
  static void walk_chunks(const Exec& exec, Chunks chunks, int direction, T* x, T* ends) {
    // Chunks are few, so small blocks are needed to give some to every multiprocessor.
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<Index>, Kokkos::LaunchBounds<64, 1>>;
    Kokkos::parallel_for(
        "paper::walk_chunks", Policy(exec, 0, chunks.count), KOKKOS_LAMBDA(Index chunk) {
          T total = Step::sums ? T{0} : ends[chunk];
          T excess = 0;
          walk<Step, batch>(x + chunks.start(chunk, direction), direction * chunks.width, chunks.rows, total,
                            excess);
          if (Step::sums) ends[chunk] = total;
        });
  }

  /// Adds its carry to each chunk of column-wise storage. No order is needed, so a team shares the chunk and
  /// its accesses coalesce.
  template <class T>
  static void add_to_columns(const Exec& exec, Chunks chunks, T* x, const T* carries) {
    Kokkos::parallel_for(
        "paper::add_to_columns", Teams(exec, static_cast<int>(chunks.count), team_size),
        KOKKOS_LAMBDA(const Team& team) {
          const Index rank = team.team_rank();
          T carry = carries[team.league_rank()];
          T unused = 0;
          walk<AddCarry, 8>(x + team.league_rank() * chunks.rows + rank, team_size,
                            (chunks.rows - rank + team_size - 1) / team_size, carry, unused);
        });
  }

  /// Replaces the ends by their running sums. One thread sums, from scratch that its team fills and empties.
  template <class Sum, class T>
  static void join(const Exec& exec, Index count, int direction, T* ends) {
    constexpr Index piece = 2048;
    T* const first = direction > 0 ? ends : ends + count - 1;
    Kokkos::parallel_for(
        "paper::join", Teams(exec, 1, team_size).set_scratch_size(0, Kokkos::PerTeam(piece * sizeof(T))),
        KOKKOS_LAMBDA(const Team& team) {
          auto* const held = static_cast<T*>(team.team_scratch(0).get_shmem(piece * sizeof(T)));
          T total = 0;
          T excess = 0;
          for (Index done = 0; done < count; done += piece) {
            const Index size = count - done < piece ? count - done : piece;
            for (Index k = team.team_rank(); k < size; k += team_size)
              held[k] = first[(done + k) * direction];
            team.team_barrier();
            if (team.team_rank() == 0) walk<Sum, batch>(held, 1, size, total, excess);
            team.team_barrier();
            for (Index k = team.team_rank(); k < size; k += team_size)
              first[(done + k) * direction] = held[k];
          }
        });
  }

  /// Transposes `matrices` consecutive row-major matrices of `height` by `width`. A team turns a square in
  /// scratch, so that both its loads and its stores coalesce.
  template <class T>
  static void transpose(const Exec& exec, Index matrices, Index height, Index width, const T* from, T* to) {
    constexpr int side = 32;
    constexpr int pitch = side + 1;  // A column then lies in different banks.
    constexpr int each = side * side / team_size;
    constexpr std::size_t bytes = sizeof(T) * side * pitch;
    const auto down = static_cast<int>((height + side - 1) / side);
    const auto across = static_cast<int>((width + side - 1) / side);
    const int squares = static_cast<int>(matrices) * down * across;
    Kokkos::parallel_for(
        "paper::transpose", Teams(exec, squares, team_size).set_scratch_size(0, Kokkos::PerTeam(bytes)),
        KOKKOS_LAMBDA(const Team& team) {
          auto* const held = static_cast<T*>(team.team_scratch(0).get_shmem(bytes));
          const int square = team.league_rank();
          const Index base = square / (down * across) * height * width;
          const Index top = Index{square / across % down} * side;
          const Index left = Index{square % across} * side;
          Kokkos::Array<T, each> values{};
          for (int m = 0; m < each; ++m) {
            const int cell = m * team_size + team.team_rank();
            const Index row = top + cell / side;
            const Index column = left + cell % side;
            if (row < height && column < width) values[m] = from[base + row * width + column];
          }
          for (int m = 0; m < each; ++m) {
            const int cell = m * team_size + team.team_rank();
            held[cell % side * pitch + cell / side] = values[m];
          }
          team.team_barrier();
          for (int m = 0; m < each; ++m) {
            const int cell = m * team_size + team.team_rank();
            const Index row = top + cell % side;
            const Index column = left + cell / side;
            if (row < height && column < width) {
              to[base + column * height + row] = held[cell / side * pitch + cell % side];
            }
          }
        });
  }
};

}  // namespace paper
