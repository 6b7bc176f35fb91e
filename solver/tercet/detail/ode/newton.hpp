/// \file
/// The decisions of Newton's method and of continuation, for the host and for a thread of a sweep alike. Free
/// of Kokkos.
#pragma once

#include <tercet/detail/portable.hpp>

#include <cmath>
#include <cstdint>

namespace tercet::detail::ode {

struct Goal {
  double tolerance;  ///< For the size of a step, which is the largest |change| / (1 + |u|).
  int most_steps;
  bool is_linear;
  double diffusion = 1;  ///< The factor on u''.
  double noise = 1e-7;   ///< Steps below this that stop shrinking are rounding errors.

  /// From a guess, and from the solution of a problem nearby.
  static constexpr int steps_from_afar = 50;
  static constexpr int steps_from_nearby = 10;
};

/// Damping. A move stands if the next step is shorter than the last, or if it was short enough to have
/// followed the path that infinitely short steps would take. So the guess decides which solution is found.
class Newton {
 public:
  enum class State : std::uint8_t { running, converged, failed };

  /// What to add to the unknowns: a multiple of the new step, which is then the old one, or else of the old.
  struct Move {
    double factor;
    bool is_along_new;
  };

  TERCET_FUNCTION explicit Newton(const Goal& goal) : goal_(goal) {}

  TERCET_FUNCTION State state() const { return state_; }
  TERCET_FUNCTION int steps() const { return steps_; }

  /// Given the size of the step from the present unknowns, which is NaN if there is none.
  TERCET_FUNCTION Move next(double size) {
    const bool is_first = steps_++ == 0;
    if (steps_ >= goal_.most_steps) state_ = State::failed;
    const bool stands = size <= (1 - (damping_ / 2)) * last_ || damping_ * (size + last_) <= near;
    if (is_first ? !(size < INFINITY) : !stands) {
      if (is_first || goal_.is_linear) state_ = State::failed;
      const double taken = damping_;
      damping_ /= 3;
      return {damping_ - taken, false};
    }
    if (has_converged(size, is_first)) state_ = State::converged;
    last_ = size;
    damping_ = goal_.is_linear || state_ == State::converged
                   ? 1
                   : std::fmin(std::fmin(1.0, far / size), std::fmax(3 * damping_, near / 3 / size));
    return {damping_, true};
  }

 private:
  static constexpr double near = 0.5;
  static constexpr double far = 10;  ///< The longest move.

  TERCET_FUNCTION bool has_converged(double size, bool is_first) const {
    if (size <= goal_.tolerance) return true;
    if (is_first || damping_ < 1) return false;
    const double rate = size / std::fmin(last_, 1.0);
    return size * rate <= goal_.tolerance || (rate >= 0.9 && size <= goal_.noise);
  }

  Goal goal_;
  State state_ = State::running;
  int steps_ = 0;
  double last_ = 0;
  double damping_ = 1;
};

/// Chooses the factors on u'' of a series of problems. A large one thickens every layer and weakens every
/// source, so no parameter of the equation need be known. It then falls to 1, as fast as Newton's method
/// allows.
class Continuation {
 public:
  enum class State : std::uint8_t {
    running,
    arrived,
    stalled,    ///< The steps have shrunk to nothing, as they do where a branch of solutions turns back.
    unstarted,  ///< No factor was large enough.
  };

  TERCET_FUNCTION State state() const { return state_; }
  /// The factor to try next, and the last that succeeded.
  TERCET_FUNCTION double factor() const { return std::exp(level_); }
  TERCET_FUNCTION double reached() const { return std::exp(reached_); }
  TERCET_FUNCTION bool has_started() const { return reached_ >= 0; }

  /// Goes on after a stall, with far shorter steps.
  TERCET_FUNCTION void persevere() {
    state_ = State::running;
    shortest_stride_ = 1e-9;
  }

  /// Given how the problem with `factor()` went.
  TERCET_FUNCTION void next(bool was_solved) {
    if (was_solved) {
      if (level_ == 0) state_ = State::arrived;
      reached_ = level_;
      if (!has_just_failed_) stride_ = std::fmin(1.5 * stride_, longest_stride);
    } else if (has_started()) {
      stride_ = (reached_ - level_) / 3;
      if (stride_ < shortest_stride_) state_ = State::stalled;
    } else {
      level_ *= 2;
      if (level_ > highest_level) state_ = State::unstarted;
      return;
    }
    has_just_failed_ = !was_solved;
    level_ = std::fmax(0.0, reached_ - stride_);
  }

 private:
  // All are logarithms of factors.

  static constexpr double longest_stride = 4;
  static constexpr double highest_level = 70;
  double shortest_stride_ = 1e-4;
  double level_ = 2;
  double reached_ = -1;
  double stride_ = 1;
  bool has_just_failed_ = false;
  State state_ = State::running;
};

}  // namespace tercet::detail::ode
