#pragma once

#include <tercet/detail/general/host_runs.hpp>
#include <tercet/detail/general/stage.hpp>
#include <tercet/detail/general/team_runs.hpp>
#include <tercet/detail/launch.hpp>

#include <cstddef>
#include <type_traits>

namespace tercet::detail {

template <class Exec, class Scalar, template <class> class Scheme>
using RunsFor =
    std::conditional_t<is_host<Exec>, HostRuns<Exec, Scalar, Scheme>, TeamRuns<Exec, Scalar, Scheme>>;

/// Takes every line up and down its tree.
///
/// A line that is one tile costs five words per row. A longer one costs nine: its tiles are summarised, the
/// *crown* above them finds their carries, and each tile is eliminated again rather than stored.
template <class Exec, class Scalar, template <class> class Scheme, class Runs = RunsFor<Exec, Scalar, Scheme>>
class TiledStage final : public Stage<Scalar> {
 public:
  TiledStage(const Exec& exec, const Batch& batch)
      : exec_(exec),
        runs_(exec, batch),
        tiles_(runs_.tiling().tiles),
        knots_(allocate<Knot<Scheme<Plain<Scalar>>>>("tercet::knots", exec,
                                                     tiles_ > 1 ? tiles_ * batch.lines() : 0)) {}

  void queue(const StageJob<Scalar>& job) override {
    if (tiles_ == 1) {
      runs_.queue_tiles(exec_, job, Phase::whole, nullptr);
      return;
    }
    runs_.queue_tiles(exec_, job, Phase::summarise, knots_.data());
    Index step = 1;
    for (; step * Runs::crown_span < tiles_; step *= Runs::crown_span)
      runs_.queue_crown(exec_, job, Phase::summarise, knots_.data(), step);
    runs_.queue_crown(exec_, job, Phase::whole, knots_.data(), step);
    const StageJob<Scalar> passed = job.passed();
    while ((step /= Runs::crown_span) > 0)
      runs_.queue_crown(exec_, passed, Phase::finish, knots_.data(), step);
    runs_.queue_tiles(exec_, passed, Phase::finish, knots_.data());
  }

  [[nodiscard]] std::size_t bytes() const override { return runs_.bytes() + bytes_of(knots_); }

 private:
  Exec exec_;
  Runs runs_;
  Index tiles_;
  Buffer<Knot<Scheme<Plain<Scalar>>>, Exec> knots_;
};

}  // namespace tercet::detail
