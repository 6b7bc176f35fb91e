#pragma once

#include <tercet/detail/fold.hpp>
#include <tercet/detail/sweeps/ends.hpp>
#include <tercet/detail/sweeps/factors.hpp>
#include <tercet/detail/sweeps/open_ends.hpp>
#include <tercet/detail/sweeps/segment.hpp>
#include <tercet/detail/sweeps/tiles.hpp>

#include <cstddef>

namespace tercet::detail {

/// Finds the carries when a sweep decays slowly or not at all. Reads the whole right side once, for two sums
/// per tile, and joins those in double-double with two scans:
///
/// 1. Left to right, over segments. Each tile learns its incoming z as a function of z[0], and the last
///    prefix is the whole interior, from which the end rows give z[0] and x[n-1].
/// 2. Right to left, over the backward sweeps, which are now known. Each tile learns x at its first row.
template <class Exec, class Scalar, class Tiles>
class ScanJoin {
 public:
  ScanJoin(const Exec& exec, const Factors& factors, const Tiling& tiling, Index rooms)
      : sums_(allocate<Sums<Scalar>>("tercet::sums", exec, rooms * tiling.count)),
        incoming_(allocate<Affine>("tercet::incoming", exec, rooms * tiling.count)),
        starts_(allocate<Starts>("tercet::starts", exec, rooms)),
        forward_work_(allocate<Segment>("tercet::scan", exec, scan_workspace<ForwardChunks>(tiling.count))),
        backward_work_(allocate<Affine>("tercet::scan", exec, scan_workspace<BackwardChunks>(tiling.count))),
        state_{{homogeneous_segment(factors.alpha, factors.beta, tiling.rows(0)),
                homogeneous_segment(factors.alpha, factors.beta, tiling.size),
                homogeneous_segment(factors.alpha, factors.beta, tiling.rows(tiling.count - 1))},
               {factors.first, factors.last, factors.beta},
               sums_.data(),
               incoming_.data(),
               starts_.data()},
        open_(factors.beta, homogeneous_segment(factors.alpha, factors.beta, tiling.end - 1)) {}

  void queue(const Exec& exec, const Tiles& tiles, const Job<Scalar>& job) const {
    summarise(exec, tiles, job, 0, nullptr);
    finish(exec, tiles, job, 0, nullptr);
  }

  /// The first scan. `piece` is null for a whole line.
  void summarise(const Exec& exec, const Tiles& tiles, const Job<Scalar>& job, Index room,
                 PieceSums* piece) const {
    const Index count = job.tiling.count;
    tiles.summarise(exec, count, OfTile{job, sums_.data() + (room * count)});
    const Forward forward{job, state_.in(room, count), piece};
    queue_scan<ForwardChunks, true>(exec, count, Concatenate{}, forward, forward, forward_work_.data());
  }

  /// The second.
  void finish(const Exec& exec, const Tiles& /*tiles*/, const Job<Scalar>& job, Index room,
              const PieceEnds* given) const {
    const Index count = job.tiling.count;
    const Backward backward{job, state_.in(room, count)};
    if (given != nullptr) for_each("tercet::starts", exec, 1, 1, Start{open_, given, backward.state});
    queue_scan<BackwardChunks, true>(exec, count, Chain{}, backward, backward, backward_work_.data());
  }

  [[nodiscard]] std::size_t bytes() const {
    return bytes_of(sums_, incoming_, starts_, forward_work_, backward_work_);
  }

  struct OfTile {
    Job<Scalar> job;
    Sums<Scalar>* sums;

    KOKKOS_FUNCTION Windows<Scalar> windows(Index tile) const {
      const Index begin = job.tiling.begin(tile);
      return {begin, begin, job.weights.of(job.tiling, tile)};
    }
    KOKKOS_FUNCTION void store(Index tile, Sums<Scalar> tile_sums) const { sums[tile] = tile_sums; }
  };

  struct State {
    PerShape<Segment> shapes;
    Ends<Scalar> ends;
    const Sums<Scalar>* sums = nullptr;
    /// From z[0] to the z before each tile but the first, whose place holds a piece's whole backward sweep.
    Affine* incoming = nullptr;
    Starts* starts = nullptr;

    [[nodiscard]] State in(Index room, Index tiles) const {
      return {shapes, ends, sums + (room * tiles), incoming + (room * tiles), starts + room};
    }

    KOKKOS_FUNCTION Segment segment(const Tiling& tiling, Index tile) const {
      Segment result = shapes.of(tiling, tile);
      result.forward.offset = Wide{sums[tile].forward};
      result.backward.offset = Wide{sums[tile].backward};
      return result;
    }
    KOKKOS_FUNCTION Wide z_before(Index tile) const {
      return tile == 0 ? starts->z_first : incoming[tile](starts->z_first);
    }
  };

  /// Reads and writes the first scan.
  struct Forward {
    Job<Scalar> job;
    State state;
    PieceSums* piece = nullptr;

    KOKKOS_FUNCTION Segment operator()(Index tile) const { return state.segment(job.tiling, tile); }

    KOKKOS_FUNCTION void operator()(Index tile, const Segment& prefix) const {
      if (tile + 1 < job.tiling.count) {
        state.incoming[tile + 1] = prefix.forward;
        return;
      }
      if (piece != nullptr) {
        state.incoming[0] = prefix.backward;
        *piece = {job.b[0], job.b[job.n - 1], prefix.forward.offset, prefix.backward.offset};
        return;
      }
      const Ends<Scalar>& ends = state.ends;
      *state.starts = ends.starts(ends.first.remainder(job.b[0], prefix.backward.offset),
                                  ends.last.remainder(job.b[job.n - 1], prefix.forward.offset));
    }
  };

  struct Start {
    OpenEnds open;
    const PieceEnds* given = nullptr;
    State state;

    KOKKOS_FUNCTION void operator()(Index /*item*/) const {
      *state.starts = open.starts(*given, state.incoming[0].offset);
    }
  };

  /// Reads and writes the second scan, whose item 0 is the last tile.
  struct Backward {
    Job<Scalar> job;
    State state;

    KOKKOS_FUNCTION Affine operator()(Index item) const {
      const Index tile = job.tiling.count - 1 - item;
      const Segment segment = state.segment(job.tiling, tile);
      return {segment.backward.gain, segment.backward.offset + segment.turn * state.z_before(tile)};
    }

    KOKKOS_FUNCTION void operator()(Index item, const Affine& suffix) const {
      const Index tile = job.tiling.count - 1 - item;
      const Wide z = state.z_before(tile);
      const Wide x = suffix(state.starts->x_last);
      if (tile > 0) {
        job.carries[tile] = {static_cast<Scalar>(z.high), static_cast<Scalar>(x.high)};
        return;
      }
      state.ends.write_last(job, state.starts->x_last);
      state.ends.write_first(job, z, x);
    }
  };

 private:
  using ForwardChunks = typename Tiles::template Chunks<Segment>;
  using BackwardChunks = typename Tiles::template Chunks<Affine>;

  Buffer<Sums<Scalar>, Exec> sums_;
  Buffer<Affine, Exec> incoming_;
  Buffer<Starts, Exec> starts_;
  Buffer<Segment, Exec> forward_work_;
  Buffer<Affine, Exec> backward_work_;
  State state_;
  OpenEnds open_;
};

}  // namespace tercet::detail
