#pragma once

#include <tercet/detail/sweeps/tiles.hpp>

namespace tercet::detail {

/// `Sums` as Kokkos's vector reductions want them.
template <class Scalar>
struct LaneSums {
  Scalar forward = 0;
  Scalar backward = 0;

  KOKKOS_FUNCTION LaneSums& operator+=(const LaneSums& other) {
    forward += other.forward;
    backward += other.backward;
    return *this;
  }
};

/// Takes the weighted sums of one request with the vector lanes of one thread. Reads one word per row.
template <class Scalar, class Request>
struct TeamSummarise {
  static constexpr int lanes = 32;
  /// Rows that a lane loads at once. Summing them apart also keeps the sum from drifting.
  static constexpr int batch = 64 / sizeof(Scalar);

  Request request;
  Index count;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    // Last tile first: the finish starts from the first tile, and finds it still in cache.
    const Index item = count - 1 - ((Index{team.league_rank()} * team.team_size()) + team.team_rank());
    // A thread without an item still joins in, since SYCL exchanges values across the whole warp.
    const bool is_idle = item < 0;
    const Windows<Scalar> windows = request.windows(is_idle ? 0 : item);
    const Line<const Scalar> b = request.job.b;
    LaneSums<Scalar> sums;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, lanes),
        [&](int lane, LaneSums<Scalar>& total) {
          if (is_idle) return;
          total += b.stride == 1 ? sum_lane({b.data, 1}, windows, lane) : sum_lane(b, windows, lane);
        },
        sums);
    if (is_idle) return;
    Kokkos::single(Kokkos::PerThread(team), [&] { request.store(item, {sums.forward, sums.backward}); });
  }

  KOKKOS_FORCEINLINE_FUNCTION LaneSums<Scalar> sum_lane(Line<const Scalar> b, const Windows<Scalar>& windows,
                                                        int lane) const {
    const Line<const Scalar> forward = b.from(windows.forward_begin);
    const Line<const Scalar> backward = b.from(windows.backward_begin);
    const Weights<Scalar>& weights = windows.weights;
    const Scalar scale = request.job.scale;
    const auto term = [&](int row) -> LaneSums<Scalar> {
      return {weights.forward[row] * (scale * forward[row]), weights.backward[row] * (scale * backward[row])};
    };

    LaneSums<Scalar> total;
    int row = lane;
    for (; row + ((batch - 1) * lanes) < weights.rows; row += batch * lanes) {
      LaneSums<Scalar> part = term(row);
      for (int k = 1; k < batch; ++k) part += term(row + (k * lanes));
      total += part;
    }
    for (; row < weights.rows; row += lanes) total += term(row);
    return total;
  }
};

}  // namespace tercet::detail

template <class Scalar>
struct Kokkos::reduction_identity<tercet::detail::LaneSums<Scalar>> {
  KOKKOS_FUNCTION static tercet::detail::LaneSums<Scalar> sum() { return {}; }
};
