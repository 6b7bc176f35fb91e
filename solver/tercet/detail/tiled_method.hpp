/// \file
/// Summarise, join, finish: the parallel method for a line that constant factors can solve.
///
/// A `Join` finds the two values that cross every cut between tiles. `Tiles` is the pair of kernels for a
/// kind of hardware: `summarise` takes the weighted sums that a join asks for, and `finish` sweeps each tile
/// forward and backward on chip, reading and writing each row once.
#pragma once

#include <tercet/detail/factors.hpp>
#include <tercet/detail/guard.hpp>
#include <tercet/detail/halo_join.hpp>
#include <tercet/detail/method.hpp>
#include <tercet/detail/scan_join.hpp>
#include <tercet/detail/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>

namespace tercet::detail {

template <class Exec, class Scalar, class Tiles, class Join>
class TiledMethod final : public Method<Scalar> {
 public:
  /// `halo` is the rows that a `HaloJoin` reads on each side of a cut, and 0 for a `ScanJoin`.
  TiledMethod(const Exec& exec, const Factors& factors, Index n, int halo)
      : exec_(exec),
        tiling_(Tiling::of_line(n, Tiles::size, std::max(halo, 1))),
        tiles_(exec, factors),
        join_(exec, factors, tiling_),
        tables_(exec, factors, tiling_, halo),
        carries_(allocate<Carry<Scalar>>("tercet::carries", exec, tiling_.count + 1)),
        guard_(exec),
        job_{{},
             {},
             n,
             static_cast<Scalar>(factors.scale),
             static_cast<Scalar>(factors.unscale),
             tiling_,
             tables_.weights(),
             carries_.data(),
             guard_.flag()} {}

  void solve(Line<const Scalar> b, Line<Scalar> x) override {
    job_.b = b;
    job_.x = x;
    join_.queue(exec_, tiles_, job_);
    if (job_.n > 2) tiles_.finish(exec_, job_);
    guard_.spoil_if_raised(exec_, x, job_.n);
  }

  Status status() const override { return guard_.status(exec_); }

  [[nodiscard]] std::size_t workspace_bytes() const override {
    return tiles_.bytes() + join_.bytes() + tables_.bytes() + bytes_of(carries_) + guard_.bytes();
  }

 private:
  Exec exec_;
  Tiling tiling_;
  Tiles tiles_;
  Join join_;
  WeightTables<Exec, Scalar> tables_;
  Buffer<Carry<Scalar>, Exec> carries_;
  FiniteGuard<Exec, Scalar> guard_;
  Job<Scalar> job_;
};

/// The tiled method with the cheaper join that `factors` allow.
template <class Scalar, class Tiles, class Exec>
std::unique_ptr<Method<Scalar>> make_tiled_method(const Exec& exec, const Factors& factors, Index n) {
  constexpr int granule = 16;  // Halos are whole vectors.
  const double decay = decay_rows(factors, std::numeric_limits<Scalar>::epsilon());
  const Index longest_halo = std::min<Index>(Tiles::size / 2, n - 2) / granule * granule;
  if (decay <= static_cast<double>(longest_halo)) {
    const auto halo = static_cast<int>(ceil_div(static_cast<Index>(decay), granule) * granule);
    return std::make_unique<TiledMethod<Exec, Scalar, Tiles, HaloJoin<Exec, Scalar, Tiles>>>(exec, factors, n,
                                                                                             halo);
  }
  return std::make_unique<TiledMethod<Exec, Scalar, Tiles, ScanJoin<Exec, Scalar, Tiles>>>(exec, factors, n,
                                                                                           0);
}

}  // namespace tercet::detail
