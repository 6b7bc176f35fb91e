/// \file
/// One problem of a sweep, solved by one thread from the guess to the estimate of its error.
#pragma once

#include <tercet/bvp/ends.hpp>
#include <tercet/bvp/options.hpp>
#include <tercet/detail/ode/functions.hpp>
#include <tercet/detail/ode/newton.hpp>
#include <tercet/detail/ode/rows.hpp>

#include <cmath>
#include <type_traits>

namespace tercet::detail::ode {

/// The problems of a sweep, and the threads that take them in turn.
struct Shift {
  Mesh grid;
  bool is_periodic{};
  int degree{};
  Index problems{};
  Lines<double> u;
  Line<tercet::bvp::Outcome> outcomes{};
  Index workers{};
  Lines<double> memory;  ///< `words` for each worker.

  [[nodiscard]] Index words() const {
    const Index rows = grid.intervals + 1;
    return (4 * unknowns_of(grid.intervals, degree)) +
           ((Responses::words(degree + 1) + System::words) * rows) + System::work_size(rows);
  }
};

/// `Work` has the `shift`, the `functions`, the `ends`, and the `basis` of degree P with the `next_basis`.
template <int P, class Work>
class LoneSolver {
  using Equation = decltype(Work::functions);
  static constexpr bool is_periodic = std::is_same_v<decltype(Work::ends), tercet::bvp::Periodic>;

 public:
  KOKKOS_FUNCTION LoneSolver(const Work& work, Index worker, Index which)
      : work_(work), which_(which), n_(work.shift.grid.intervals), count_(unknowns_of(n_, P)) {
    const Line<double> memory = work.shift.memory[worker];
    unknowns_ = memory;
    step_ = memory.from(count_);
    old_step_ = memory.from(2 * count_);
    saved_ = memory.from(3 * count_);
    system_ = System::in(memory.from(4 * count_), n_, is_periodic);
    spare_ = memory.from((4 * count_) + (System::words * (n_ + 1)));
    responses_ = {spare_.from(System::work_size(n_ + 1)).data, Responses::words(P + 1) * memory.stride,
                  memory.stride};
  }

  KOKKOS_FUNCTION tercet::bvp::Outcome solve() {
    const Line<double> u = work_.shift.u[which_];
    start_from(u);
    const Cause cause = find();
    tercet::bvp::Outcome outcome{cause, steps_, NAN};
    if (cause == Cause::ok) {
      outcome.error_estimate = estimate();
      // Near a resonance, and beside a layer that the grid misses, the numbers would mean nothing.
      if (!(outcome.error_estimate < too_coarse)) outcome.cause = Cause::node_limit;
    }
    for (Index i = 0; i <= n_; ++i) u[i] = outcome.cause == Cause::ok ? unknowns_[i * P] : NAN;
    return outcome;
  }

 private:
  KOKKOS_FUNCTION void start_from(Line<double> u) const {
    const auto guess = [&](Index i) { return u[is_periodic && i == n_ ? 0 : i]; };
    for (Index i = 0; i <= n_; ++i) unknowns_[i * P] = guess(i);
    for (Index i = 0; i < n_ && P == 2; ++i) unknowns_[(2 * i) + 1] = (guess(i) + guess(i + 1)) / 2;
    for (Index k = points_of(n_, P); k < count_; ++k) unknowns_[k] = 0;
  }

  KOKKOS_FUNCTION void copy(Line<double> to, Line<double> from) const {
    for (Index k = 0; k < count_; ++k) to[k] = from[k];
  }

  /// Newton's method, and if that fails, continuation.
  KOKKOS_FUNCTION Cause find() {
    constexpr double rough = 1e-3;
    constexpr double fine = 1e-13;
    copy(saved_, unknowns_);
    Continuation path;
    Goal goal{fine, Goal::steps_from_afar, false};
    for (int tries = 0; tries < 1000; ++tries) {
      const Cause cause = iterate(goal);
      if (tries == 0 && cause != Cause::not_converged) return cause;
      if (tries > 0) path.next(cause == Cause::ok);
      if (path.state() == Continuation::State::arrived) return Cause::ok;
      if (path.state() != Continuation::State::running) break;
      cause == Cause::ok ? copy(saved_, unknowns_) : copy(unknowns_, saved_);
      goal = {path.factor() == 1 ? fine : rough,
              path.has_started() ? Goal::steps_from_nearby : Goal::steps_from_afar, false, path.factor()};
    }
    return path.state() == Continuation::State::stalled ? Cause::no_solution : Cause::not_converged;
  }

  KOKKOS_FUNCTION Cause iterate(const Goal& goal) {
    Newton newton(goal);
    while (newton.state() == Newton::State::running) {
      ++steps_;
      const Status status = find_step(work_.basis, goal.diffusion);
      double size = status ? 0 : NAN;
      for (Index i = 0; i < n_ && status; ++i)
        size = worse(size, expand(system_, responses_, work_.basis.points, P, n_, i,
                                  {unknowns_.data, unknowns_.stride}, step_));
      const Newton::Move move = newton.next(size);
      if (newton.state() == Newton::State::failed) {
        if (newton.steps() > 1) return Cause::not_converged;
        return status.cause == Cause::singular ? Cause::singular : Cause::non_finite_value;
      }
      if (move.is_along_new) {
        const Line<double> taken = step_;
        step_ = old_step_;
        old_step_ = taken;
      }
      for (Index k = 0; k < count_; ++k) unknowns_[k] += move.factor * old_step_[k];
    }
    return Cause::ok;
  }

  /// The correction that the scheme of the next degree would make at the nodes.
  KOKKOS_FUNCTION double estimate() const {
    if (!find_step(work_.next_basis, 1)) return NAN;
    double size = 0;
    for (Index i = 0; i < system_.rows; ++i)
      size = worse(size, std::fabs(system_.x[i]) / (1 + std::fabs(unknowns_[i * P])));
    return size;
  }

  /// Leaves the changes at the nodes in `system_`.
  template <int Degree>
  KOKKOS_FUNCTION Status find_step(const Basis<Degree>& basis, double diffusion) const {
    Conditions conditions{{0.0, 0.0}};
    for (Index i = 0; i < n_; ++i)
      condense(basis, diffusion, Interval::of(work_.shift.grid, is_periodic, i), conditions);
    for (Index i = 0; i < system_.rows; ++i) system_.set(i, row_of(system_, responses_, conditions, i));
    return system_.solve(spare_);
  }

  /// u at the points of `basis` in interval `i`.
  template <int Degree>
  TERCET_FUNCTION void load(const Basis<Degree>& basis, Index i, typename Basis<Degree>::Values& u) const {
    u[0] = unknowns_[i * P];
    u[Degree] = unknowns_[(i + 1) * P];
    const double rise = u[Degree] - u[0];
    const double bubble = P == 2 ? (unknowns_[(i * P) + 1] - u[0]) - (rise / 2) : 0;
    for (int j = 1; j < Degree; ++j) {
      const double t = basis.points[j];
      u[j] = Degree == P ? unknowns_[(i * P) + j] : u[0] + (t * (rise + (4 * (1 - t) * bubble)));
    }
  }

  template <int Degree>
  TERCET_FUNCTION void condense(const Basis<Degree>& basis, double diffusion, const Interval& interval,
                                [[maybe_unused]] Conditions& conditions) const {
    using Values = typename Basis<Degree>::Values;
    Values u{};
    Values slope{};
    Values curvature{};
    Values differentiated{};
    load(basis, interval.number, u);
    basis.differentiate(basis.slope, u, 1 / interval.width, slope);
    const auto at = [&](int j, Array<Number, 3>& variables) {
      variables[by_u] = Number::variable(u[j], by_u);
      variables[by_slope] = Number::variable(slope[j], by_slope);
      variables[by_curvature] = Number::variable(diffusion * curvature[j], by_curvature);
    };

    Terms<Degree> terms;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below.
    terms.has_flux = Equation::has_flux;
    Array<Number, 3> variables;
    TERCET_UNROLL
    for (int j = 0; j <= Degree; ++j) {
      at(j, variables);
      terms.flux[j] = variables[by_slope];
      if constexpr (Equation::has_flux)
        terms.flux[j] = work_.functions.flux(interval.x(basis, j), variables, which_);
      differentiated[j] = Equation::has_flux ? terms.flux[j].value : u[j];
    }
    for (int side = 0; side < 2; ++side)
      terms.lifts[side] = unknowns_[points_of(n_, P) + (2 * interval.number) + side];
    curvatures_of(basis, interval.width, Equation::has_flux, differentiated, terms.lifts[0], terms.lifts[1],
                  curvature);
    TERCET_UNROLL
    for (int j = 0; j <= Degree; ++j) {
      // The polynomials of degree 1 do not bend, so the next degree is linearised about the u'' of their
      // lifts.
      const double bend = P == 1 && 0 < j && j < Degree ? (terms.lifts[0] + terms.lifts[1]) / 2 : 0;
      curvature[j] += bend;
      at(j, variables);
      terms.equation[j] = work_.functions.residual(interval.x(basis, j), variables, which_);
      if (bend != 0) terms.equation[j].value -= terms.equation[j].derivatives[by_curvature] * bend;
      terms.equation[j].derivatives[by_curvature] *= diffusion;
    }
    Condensation<Degree>(basis, interval, terms).store(responses_);

    if constexpr (!is_periodic) {
      const auto condition = [&](const auto& function, int j) {
        return Number(
            call(function, which_, Number::variable(u[j], by_u), Number::variable(slope[j], by_slope)));
      };
      if (interval.is_boundary[0]) conditions.at[0] = condition(work_.ends.left, 0);
      if (interval.is_boundary[1]) conditions.at[1] = condition(work_.ends.right, Degree);
    }
  }

  const Work& work_;
  Index which_;
  Index n_;
  Index count_;
  int steps_ = 0;
  Line<double> unknowns_{};
  Line<double> step_{};
  Line<double> old_step_{};
  Line<double> saved_{};
  Line<double> spare_{};
  System system_{};
  Responses responses_{};
};

}  // namespace tercet::detail::ode
