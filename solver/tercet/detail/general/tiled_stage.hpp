#pragma once

#include <tercet/detail/general/host_runs.hpp>
#include <tercet/detail/general/stage.hpp>
#include <tercet/detail/general/team_runs.hpp>
#include <tercet/detail/launch.hpp>

#include <algorithm>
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
  using Single = Scheme<Plain<Scalar>>;

 public:
  TiledStage(const Exec& exec, const Batch& batch, Index rooms = 0)
      : exec_(exec),
        runs_(exec, batch),
        tiles_(runs_.tiling().tiles),
        lines_(batch.lines()),
        knots_(allocate<Knot<Single>>("tercet::knots", exec,
                                      std::max<Index>(rooms, tiles_ > 1 ? 1 : 0) * tiles_ * lines_)) {}

  void queue(const StageJob<Scalar>& job) override {
    if (tiles_ == 1) {
      runs_.queue_tiles(exec_, job, Phase::whole, nullptr);
      return;
    }
    const Index step = step_for(Runs::crown_span);
    climb(job, knots_.data(), step);
    runs_.queue_crown(exec_, job, Phase::whole, knots_.data(), step);
    descend(job.passed(), knots_.data(), step);
  }

  void summarise(const StageJob<Scalar>& job, Index room, void* summaries) override {
    climb(job, knots_in(room), step_for(1));
    for_each("tercet::summaries", exec_, lines_, 1024,
             Export{knots_in(room), static_cast<typename Single::Summary*>(summaries)});
  }

  void finish(const StageJob<Scalar>& job, Index room, const void* carries) override {
    for_each("tercet::carries", exec_, lines_, 1024,
             Import{knots_in(room), static_cast<const typename Single::Carry*>(carries)});
    descend(job, knots_in(room), step_for(1));
  }

  [[nodiscard]] std::size_t bytes() const override { return runs_.bytes() + bytes_of(knots_); }

  struct Export {
    const Knot<Single>* roots;
    typename Single::Summary* summaries;

    KOKKOS_FUNCTION void operator()(Index slot) const { summaries[slot] = roots[slot].summary; }
  };

  struct Import {
    Knot<Single>* roots;
    const typename Single::Carry* carries;

    KOKKOS_FUNCTION void operator()(Index slot) const {
      roots[slot].cut.carry = carries[2 * slot];
      roots[slot].cut.end = carries[(2 * slot) + 1];
    }
  };

 private:
  Knot<Single>* knots_in(Index room) const { return knots_.data() + (room * tiles_ * lines_); }

  /// The tiles in a node of the lowest visit to the crown that leaves at most `nodes` nodes.
  [[nodiscard]] Index step_for(Index nodes) const {
    Index step = 1;
    while (step * nodes < tiles_) step *= Runs::crown_span;
    return step;
  }

  /// Up to the nodes of `top` tiles.
  void climb(const StageJob<Scalar>& job, Knot<Single>* knots, Index top) const {
    runs_.queue_tiles(exec_, job, Phase::summarise, knots);
    for (Index step = 1; step < top; step *= Runs::crown_span)
      runs_.queue_crown(exec_, job, Phase::summarise, knots, step);
  }

  void descend(const StageJob<Scalar>& job, Knot<Single>* knots, Index top) const {
    for (Index step = top / Runs::crown_span; step > 0; step /= Runs::crown_span)
      runs_.queue_crown(exec_, job, Phase::finish, knots, step);
    runs_.queue_tiles(exec_, job, Phase::finish, knots);
  }

  Exec exec_;
  Runs runs_;
  Index tiles_;
  Index lines_;
  Buffer<Knot<Single>, Exec> knots_;
};

}  // namespace tercet::detail
